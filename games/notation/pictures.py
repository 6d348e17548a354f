"""Hands in words and as plain text, as players tell them: amounts count from the street's start."""

from typing import NamedTuple

from regretless.games.cards import Cards, format_cards
from regretless.games.notation.json_hands import board_is_whole
from regretless.games.notation.reasons import RAREST_OPTION
from regretless.games.positions import position_names, street_name
from regretless.games.record import DecisionNote, HandRecord, Origin
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.rules.pots import contested_pot, least_results
from regretless.games.strength.evaluator import category_of, evaluate
from regretless.games.support.text import printable
from regretless.games.view import View

_CHIPS = Origin()
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}


class Move(NamedTuple):
    verb: str  # fold, check, call, bet or raise
    amount: int = 0  # what a call adds, or a bet's or raise's total for the street
    all_in: bool = False


def move_of(before: Betting, action: Action) -> Move:
    if action.kind == "f":
        return Move("fold")
    if action.kind == "c":
        owed = before.to_call
        return Move("call", owed, owed == before.behind(before.actor)) if owed else Move("check")
    verb = "raise" if before.top > before.round_base else "bet"
    return Move(verb, action.to - before.round_base, action.to == before.game.all_in[before.actor])


def format_money(chips: float, origin: Origin = _CHIPS, signed: bool = False) -> str:
    """
    >>> format_money(1250), format_money(-1250, Origin(currency="USD", chips_per_unit=100))
    ('1,250', '-$12.50')
    """
    figure = f"{abs(chips) / origin.chips_per_unit:,.2f}"
    if origin.chips_per_unit == 1:
        figure = figure.rstrip("0").rstrip(".")
    sign = "-" if chips < 0 else "+" if signed and chips else ""
    if origin.currency in _SYMBOLS:
        return f"{sign}{_SYMBOLS[origin.currency]}{figure}"
    return f"{sign}{figure} {printable(origin.currency)}".rstrip()


def stakes_of(game: Game, origin: Origin = _CHIPS) -> str:
    """
    >>> from regretless.games.rules.presets import HUNL
    >>> stakes_of(HUNL)
    "50/100 no-limit hold'em"
    """
    cards = "hold'em" if game.is_holdem else "poker"
    return f"{blinds_of(game, origin)} {'limit' if game.limit else 'no-limit'} {cards}"


def blinds_of(game: Game, origin: Origin = _CHIPS) -> str:
    blinds = sorted({*game.blinds} - {0}) or [game.min_bet or max(game.antes)]
    return "/".join(format_money(it, origin) for it in blinds)


def describe_action(
    before: Betting, action: Action, origin: Origin = _CHIPS, ending: str = "s"
) -> str:
    """Such as "raises to 300". With no `ending` it is a choice: "raise to 300"."""
    verb, amount, all_in = move_of(before, action)
    size = f"{' to' if verb == 'raise' else ''} {format_money(amount, origin)}" if amount else ""
    return f"{verb}{ending}{size}{all_in_words(before, origin) if all_in else ''}"


def all_in_words(before: Betting, origin: Origin) -> str:
    """At a capped table, the player to act may have more than can be bet."""
    capped = origin.stacks and origin.stacks[before.actor] > before.game.stacks[before.actor]
    return ", reaching the cap" if capped else ", all-in"


def street_bet(betting: Betting, position: int) -> int:
    """The chips in front of a player, not yet swept into the pot."""
    return max(betting.put[position] - betting.round_base, 0)


def made_hand(hand: HandRecord, position: int) -> str:
    """Such as "two pair", for each board, or nothing where the cards are not all known."""
    if not (hole := hand.holes[position]) or not board_is_whole(hand):
        return ""
    return " / ".join(category_of(evaluate(hole + it)) for it in (hand.board, *hand.other_boards))


def names_of(view: View) -> tuple[str, ...]:
    return view.names or position_names(view.game.players)


def picture_of_view(view: View, origin: Origin = _CHIPS) -> str:
    """The table as one seat sees it, a line for each player."""
    betting, game = view.betting, view.game
    last = {
        before.actor: describe_action(before, action, origin)
        for before, action in betting.steps()
        if before.round == betting.round or action.kind == "f"
    }
    rows = []
    for at, name in enumerate(names_of(view)):
        hidden = " ".join(["##"] * game.hole_cards) if at in betting.unfolded else ""
        cards = format_cards(view.hole, " ") if at == view.position and view.hole else hidden
        chips, unlimited = street_bet(betting, at), game.limit and game.stacks[at] > 10**9
        bet = f"bet {format_money(chips, origin)}" if chips else ""
        stack = "" if unlimited else format_money(betting.behind(at), origin)
        place = ("> " if at == betting.actor else "  ") + position_names(game.players)[at]
        rows.append([place, printable(name), cards, stack, bet, last.get(at, "")])
    return "\n".join([_street_line(betting, view.board, origin), *_aligned(rows, figures=3)])


def story_of_hand(hand: HandRecord) -> list[str]:
    """A finished hand in passages: the seats, each street, and the result."""
    return [_seats(hand), *_streets(hand), _result(hand)]


def _seats(hand: HandRecord) -> str:
    game, origin = hand.game, hand.origin
    facts = [
        f"Hand {hand.number}",
        stakes_of(game, origin),
        origin.table,
        origin.date.replace("T", " "),
    ]
    rows = []
    for at, name in enumerate(hand.names):
        posts = [(game.antes[at], "ante"), (game.blinds[at], "blind")]
        posted = ", ".join(f"{kind} {format_money(it, origin)}" for it, kind in posts if it)
        stack = "" if game.stacks[at] > 10**9 else format_money(hand.stacks[at], origin)
        place, cards = position_names(game.players)[at], format_cards(hand.holes[at], " ")
        rows.append([f"  {place}", printable(name), cards, stack, posted])
    return "\n".join([printable("  |  ".join(filter(None, facts))), *_aligned(rows, figures=3)])


def _streets(hand: HandRecord) -> list[str]:
    passages: list[str] = []
    notes = {note.step: note for note in hand.notes}
    for step, (before, action) in enumerate(hand.betting.steps()):
        if before.round == len(passages):
            passages.append(_street_line(before, hand.board, hand.origin))
        name = printable(hand.names[before.actor])
        passages[-1] += f"\n  {name} {describe_action(before, action, hand.origin)}"
        if step in notes:
            passages[-1] += f"  ({_explanation(notes[step], before, hand.origin)})"
    for street in range(max(len(passages), 1), hand.betting.round + 1):
        board = format_cards(hand.board[: hand.game.board_size[street]], " ")
        if hand.game.board_size[street] <= len(hand.board):
            passages.append(f"{street_name(hand.game, street).capitalize()}  [{board}]")
    return passages + [f"Run again  [{format_cards(it, ' ')}]" for it in hand.other_boards]


def _explanation(note: DecisionNote, before: Betting, origin: Origin) -> str:
    if note.fallback:
        return f"fallback: {printable(note.fallback)}"
    return "; ".join(
        f"{describe_action(before, action, origin, ending='')} {probability:.0%}"
        for action, probability in note.probabilities.items()
        if probability >= RAREST_OPTION
    )


def _street_line(betting: Betting, board: Cards, origin: Origin) -> str:
    shown = board[: betting.game.board_size[betting.round]]
    cards = f"  [{format_cards(shown, ' ')}]" if shown else ""
    street = street_name(betting.game, betting.round).capitalize()
    return f"{street}{cards}  pot {format_money(betting.pot, origin)}"


def _result(hand: HandRecord) -> str:
    betting, origin, least = hand.betting, hand.origin, least_results(hand.betting)
    rake = f", rake {format_money(hand.rake, origin)}" if hand.rake else ""
    bonus = f" and {format_money(hand.bonus, origin)} from the house" if hand.bonus else ""
    pot = f"pot {format_money(contested_pot(betting), origin)}{bonus}{rake}"
    rows = []
    for at, name in enumerate(hand.names):
        shown = ""
        if betting.showdown and at in betting.unfolded:
            cards, made = format_cards(hand.holes[at], " "), made_hand(hand, at)
            shown = (
                f"shows {cards}, {made}".rstrip(", ")
                if cards and at not in hand.mucked
                else "does not show"
            )
        shown += ", cashed out" * (at in hand.cashed_out)
        if hand.net[at] or least[at]:
            rows.append([f"  {printable(name)}", format_money(hand.net[at], origin, True), shown])
    heading = f"{'Showdown' if betting.showdown else 'Result'}  {pot}"
    return "\n".join([heading, *_aligned(rows, figures=1)])


def _aligned(rows: list[list[str]], figures: int) -> list[str]:
    """Columns flush left, but for the one that holds `figures`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if column == figures else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
            if width
        ).rstrip()
        for row in rows
    ]
