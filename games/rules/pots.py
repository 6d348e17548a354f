"""Side pots and who wins them."""

from collections.abc import Sequence
from typing import NamedTuple

from regretless.games.cards import Cards
from regretless.games.rules.betting import Betting
from regretless.games.strength.evaluator import evaluate


class Pot(NamedTuple):
    chips: int
    contenders: tuple[int, ...]


def paid_in(betting: Betting) -> list[int]:
    """What each position has put in, antes included."""
    game = betting.game
    return [
        put + stack - all_in
        for put, stack, all_in in zip(betting.put, game.stacks, game.all_in, strict=True)
    ]


def least_results(betting: Betting) -> list[int]:
    """Each position's net result if it wins nothing: only an uncalled bet comes back."""
    results, put = [-chips for chips in paid_in(betting)], betting.put
    matched, most = sorted(put)[-2:]
    if put.index(most) in betting.unfolded:
        results[put.index(most)] += most - matched
    return results


def contested_pot(betting: Betting) -> int:
    """The pot of a finished hand, without an uncalled bet."""
    return -sum(least_results(betting))


def side_pots(betting: Betting) -> list[Pot]:
    """The main pot, then each side pot. An uncalled bet is a pot with one contender."""
    paid, antes = paid_in(betting), betting.game.antes
    # An ante that only some pay (the big blind, say) is dead money and buys no share of a side pot.
    stakes: Sequence[int] = paid if min(antes) == max(antes) else betting.put
    dead = sum(paid) - sum(stakes)
    levels = sorted({stakes[at] for at in betting.unfolded})
    pots, taken = [], 0
    for level in levels:
        covered = dead + sum([min(stake, level) for stake in stakes])
        if level == levels[-1]:
            covered = sum(paid)
        contenders = tuple([at for at in betting.unfolded if stakes[at] >= level])
        pots.append(Pot(covered - taken, contenders))
        taken = covered
    return pots


def settle(betting: Betting, holes: Sequence[Cards], board: Cards) -> tuple[float, ...]:
    """Each position's net result from a finished hand. An unknown holding loses to any other."""
    net: list[float] = [-chips for chips in paid_in(betting)]
    if len(betting.unfolded) == 1:
        net[betting.unfolded[0]] -= sum(net)
        return tuple(net)
    strength = {at: evaluate(holes[at] + board) if holes[at] else 0 for at in betting.unfolded}
    prizes: dict[tuple[int, ...], int] = {}
    for chips, contenders in side_pots(betting):
        best = max([strength[at] for at in contenders])
        winners = tuple([at for at in contenders if strength[at] == best])
        prizes[winners] = prizes.get(winners, 0) + chips
    for winners, chips in prizes.items():
        share, odd_chips = divmod(chips, len(winners))
        for at in winners:
            net[at] += share
        if betting.game.rules == "casino":
            net[winners[0]] += odd_chips
        elif odd_chips:
            for at in winners:
                net[at] += odd_chips / len(winners)
    return tuple(net)
