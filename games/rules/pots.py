"""What each player has paid, and the side pots."""

from collections.abc import Sequence
from typing import NamedTuple

from regretless.games.rules.betting import Betting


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
