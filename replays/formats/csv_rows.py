"""CSV for spreadsheets: a row for each player in each hand."""

import csv
import io
from collections.abc import Iterable, Sequence

from regretless.games.cards import format_cards
from regretless.games.notation.betting import format_betting
from regretless.games.notation.states import format_chips
from regretless.games.positions import position_names
from regretless.games.record import HandRecord
from regretless.games.rules.pots import contested_pot, least_results
from regretless.games.strength.equity import adjusted_net
from regretless.games.support.text import printable
from regretless.replays.payouts import ruled_net

COLUMNS = (
    *("hand", "date", "table", "game", "stakes", "small_blind", "big_blind", "currency", "seats"),
    *("player", "position", "stack", "cards", "board", "actions", "showdown", "pot", "rake"),
    *("net", "net_bb", "all_in_adjusted_bb"),
)


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def hand_rows(hand: HandRecord) -> str:
    game, betting, origin = hand.game, hand.betting, hand.origin

    def money(chips: float) -> str:
        return format_chips(chips / origin.chips_per_unit)

    small, big = game.small_blind, game.big_blind
    stakes = f"{'FL' if game.limit else 'NL'} {money(small)}/{money(big)}"  # a bare 1/2 is a date
    kind = ("limit " if game.limit else "no-limit ") + ("hold'em" if game.is_holdem else "poker")
    about_hand = [hand.number, as_text(origin.date), as_text(origin.table), kind, stakes]
    about_hand += [money(small), money(big), as_text(origin.currency), game.players]
    board, actions, pot = format_cards(hand.board), format_betting(betting), contested_pot(betting)
    adjusted, rake = adjusted_net(hand), _rake_shares(hand)
    return csv_text(
        [
            *about_hand,
            *(as_text(name), position_names(game.players)[at], money(hand.stacks[at])),
            *(format_cards(hand.holes[at]), board, actions),
            int(betting.showdown and at in betting.unfolded),
            *(money(pot), money(rake[at]), money(hand.net[at])),
            *(format_chips(hand.net[at] / big), format_chips(round(adjusted[at] / big, 3))),
        ]
        for at, name in enumerate(hand.names)
    )


def under_columns(rows: str, _: object, place: int) -> str:
    return rows if place > 1 else csv_text([COLUMNS]) + rows


def _rake_shares(hand: HandRecord) -> list[float]:
    """The rake is borne by the winners, in proportion, so that the column adds up."""
    if not hand.rake:
        return [0] * hand.game.players
    ruled, least = ruled_net(hand), least_results(hand.betting)
    result = ruled if hand.cashed_out else hand.net
    won = [net - floor for net, floor in zip(result, least, strict=True)]
    return [hand.rake * chips / (sum(won) or 1) for chips in won]
