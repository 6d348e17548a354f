"""Writes hands as the sites do, so that tests and benchmarks can have any number."""

import csv
import io
import json

from regretless.games.cards import format_cards
from regretless.games.notation.pictures import move_of
from regretless.games.rules.pots import contested_pot, least_results
from regretless.replays.formats.assembler import nothing_to_decide
from regretless.replays.formats.ohh_writer import ohh_text
from regretless.replays.formats.parsing import OUR_FIELD

SUITS = str.maketrans({"c": "♣", "d": "♦", "h": "♥", "s": "♠", "T": "10"})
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


def gg_text(hand):
    """With the lines that make GGPoker's hands half as long again."""
    lines = stars_text(hand).rstrip().split("\n")
    lines[0] = lines[0].replace("PokerStars Hand #", "Poker Hand #RC").replace(" USD", "")[:-3]
    dealt = lines.index("*** HOLE CARDS ***") + 2
    lines[dealt:dealt] = [f"Dealt to {name} " for name in hand.names[1:]]
    lines[-1] += " | Jackpot $0 | Bingo $0 | Fortune $0 | Tax $0"
    for at, name in enumerate(hand.names):
        lines.append(f"Seat {at + 1}: {name} {'won' if hand.net[at] > 0 else 'folded'}")
    return "\n".join(lines) + "\n\n\n"


def plain_ohh_text(hand):
    """Without the field that only we read."""
    data = json.loads(ohh_text(hand))
    del data["ohh"][OUR_FIELD]
    return json.dumps(data, ensure_ascii=False) + "\n\n"


def pokernow_entries(hand):
    """The oldest first. The log is the first player's."""
    game, betting = hand.game, hand.betting
    players = [f'"{name} @ id{len(name)}x"' for name in hand.names]

    def cards(some):
        return format_cards(some, ", ").translate(SUITS)

    about = f"(id: h{hand.number})  (No Limit Texas Hold'em) (dealer: {players[-1]})"
    yield f"-- starting hand #{hand.number} {about} --"
    stacks = [f"#{at + 1} {who} ({game.stacks[at]})" for at, who in enumerate(players)]
    yield f"Player stacks: {' | '.join(stacks)}"
    yield from (
        f"{who} posts an ante of {it}" for who, it in zip(players, game.antes, strict=True) if it
    )
    for size, blind in zip(("small", "big"), sorted(game.blinds)[-2:], strict=True):
        at = game.blinds.index(blind)
        short = " and go all in" * (blind >= game.all_in[at])
        yield f"{players[at]} posts a {size} blind of {min(blind, game.all_in[at])}{short}"
    for street in range(betting.round + 1):
        if street:
            old = hand.board[: street + 1] if street > 1 else ()
            new = hand.board[len(old) : street + 2]
            yield f"{STREETS[street - 1].capitalize()}: {cards(old)} [{cards(new)}]"
        for before, action in betting.steps():
            if before.round == street and not nothing_to_decide(before):
                verb, amount, all_in = move_of(before, action)
                if verb == "call":
                    amount += before.put[before.actor] - before.round_base
                size = f"{' to' * (verb == 'raise')} {amount}" if amount else ""
                yield f"{players[before.actor]} {verb}s{size}{' and go all in' * all_in}"
    for at in betting.unfolded if betting.showdown else ():
        yield f"{players[at]} shows a {cards(hand.holes[at])}."
    for who, net, floor in zip(players, hand.net, least_results(betting), strict=True):
        if net > floor:
            yield f"{who} collected {net - floor} from pot"
    yield f"-- ending hand #{hand.number} --"


def pokernow_rows(entries):
    text = io.StringIO()
    rows = [[entry, "2024-05-01T09:30:00.000Z", 171455580000000] for entry in entries]
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def pokernow_text(hand):
    """The oldest first, so that hands can be joined like any other format's."""
    return pokernow_rows(pokernow_entries(hand))


def pokernow_download(entries):
    return "entry,at,order\n" + pokernow_rows([*entries][::-1])
