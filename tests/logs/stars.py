"""Writes hands in the dialect of PokerStars, so that tests and benchmarks can have any number."""

from regretless.games.cards import format_cards
from regretless.games.notation.pictures import move_of
from regretless.games.rules.pots import contested_pot, least_results
from regretless.replays.formats.casino import nothing_to_decide

STREETS = ("FLOP", "TURN", "RIVER")


def dollars(cents):
    return f"${cents / 100:.2f}"


def stars_text(hand):
    """A no-limit hand, a chip being a cent."""
    game, names = hand.game, hand.names
    small, big = sorted(game.blinds)[-2:]
    lines = [
        f"PokerStars Hand #{hand.number}:  Hold'em No Limit ({dollars(small)}/{dollars(big)} USD)"
        " - 2024/05/01 9:30:00 ET",
        f"Table 'Vesta' {game.players}-max Seat #{game.players} is the button",
    ]
    for at, name in enumerate(names):
        lines.append(f"Seat {at + 1}: {name} ({dollars(game.stacks[at])} in chips)")
    for name, ante in zip(names, game.antes, strict=True):
        lines += [f"{name}: posts the ante {dollars(ante)}"] if ante else []
    for size, blind in (("small", small), ("big", big)):
        at = game.blinds.index(blind)
        lines.append(f"{names[at]}: posts {size} blind {dollars(min(blind, game.all_in[at]))}")
    lines += ["*** HOLE CARDS ***", f"Dealt to {names[0]} [{format_cards(hand.holes[0], ' ')}]"]
    return "\n".join([*lines, *play_lines(hand), *ending_lines(hand)]) + "\n\n\n"


def play_lines(hand):
    for street in range(hand.betting.round + 1):
        if street:
            parts = [hand.board[:3]] if street == 1 else [hand.board[: street + 1]]
            parts += [hand.board[street + 1 : street + 2]] if street > 1 else []
            cards = " ".join(f"[{format_cards(part, ' ')}]" for part in parts)
            yield f"*** {STREETS[street - 1]} *** {cards}"
        for before, action in hand.betting.steps():
            if before.round == street and not nothing_to_decide(before):
                verb, amount, all_in = move_of(before, action)
                by = f"{dollars(action.to - before.top)} to " if verb == "raise" else ""
                size = f" {by}{dollars(amount)}" if amount else ""
                yield f"{hand.names[before.actor]}: {verb}s{size}{' and is all-in' * all_in}"


def ending_lines(hand):
    betting, least = hand.betting, least_results(hand.betting)
    if betting.showdown:
        yield "*** SHOW DOWN ***"
        for at in betting.unfolded:
            yield f"{hand.names[at]}: shows [{format_cards(hand.holes[at], ' ')}]"
    for name, net, floor in zip(hand.names, hand.net, least, strict=True):
        if net > floor:
            yield f"{name} collected {dollars(net - floor)} from pot"
    yield "*** SUMMARY ***"
    yield f"Total pot {dollars(contested_pot(betting))} | Rake {dollars(hand.rake)}"
