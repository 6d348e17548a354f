"""ACPC `MATCHSTATE` messages, `STATE` log lines, and the cards field that they share."""

from collections.abc import Sequence
from typing import NamedTuple

from regretless.games.cards import Cards, format_cards, parse_cards
from regretless.games.notation.betting import format_betting, parse_betting
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import check_cards
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.games.view import View


class MatchState(NamedTuple):
    position: int
    hand: int
    betting: Betting
    holes: tuple[Cards, ...]  # empty where hidden
    board: Cards

    def view(self, names: tuple[str, ...] = ()) -> View:
        hole = self.holes[self.position]
        return View(self.betting, self.position, hole, self.board, self.hand, names)


def format_card_field(betting: Betting, holes: Sequence[Cards], board: Cards) -> str:
    sizes = betting.game.board_size
    streets = [board[sizes[street] : sizes[street + 1]] for street in range(betting.round)]
    return "/".join(["|".join(map(format_cards, holes)), *map(format_cards, streets)])


def parse_card_field(betting: Betting, text: str) -> tuple[tuple[Cards, ...], Cards]:
    """The hole cards by position and the board, checked against the game and the betting."""
    game = betting.game
    slots, *streets = text.split("/")
    try:
        holes = tuple([parse_cards(slot) for slot in slots.split("|")])
        if len(holes) != game.players:
            raise BadInput(f"it has {len(holes)} players, but the game has {game.players}")
        for hole in holes:
            if hole and len(hole) != game.hole_cards:
                raise BadInput(f"a player has {len(hole)} hole cards, not {game.hole_cards}")
        dealt = [parse_cards(street) for street in streets]
        found, wanted = [len(cards) for cards in dealt], game.board_cards[1 : betting.round + 1]
        if tuple(found) != wanted:
            raise BadInput(f"the betting calls for board cards {list(wanted)}, not {found}")
        board: Cards = sum(dealt, ())
        check_cards(game, sum(holes, board))
    except BadInput as error:
        raise BadInput(f"the cards field {quoted(text)} is wrong: {error}") from error
    return holes, board


def format_match_state(state: MatchState) -> str:
    cards = format_card_field(state.betting, state.holes, state.board)
    return f"MATCHSTATE:{state.position}:{state.hand}:{format_betting(state.betting)}:{cards}"


def parse_match_state(game: Game, line: str) -> MatchState:
    fields = line.strip().split(":")
    if len(fields) != 5 or fields[0] != "MATCHSTATE":
        raise BadInput(f"{quoted(line)} is not MATCHSTATE:position:hand:betting:cards")
    position, hand = _whole_number("position", fields[1]), _whole_number("hand", fields[2])
    if position >= game.players:
        raise BadInput(f"the position is {position}, but the game has {game.players} players")
    betting = parse_betting(game, fields[3])
    holes, board = parse_card_field(betting, fields[4])
    if not holes[position]:
        raise BadInput(f"the cards field {quoted(fields[4])} has none for position {position}")
    return MatchState(position, hand, betting, holes, board)


def format_chips(chips: float) -> str:
    """Six decimals at most, as the reference dealer writes them."""
    text = f"{chips:.6f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def format_state_line(hand: HandRecord) -> str:
    cards = format_card_field(hand.betting, hand.holes, hand.board)
    net, names = "|".join(map(format_chips, hand.net)), "|".join(hand.names)
    return f"STATE:{hand.number}:{format_betting(hand.betting)}:{cards}:{net}:{names}"


def format_score_line(totals: Sequence[float], names: Sequence[str]) -> str:
    return f"SCORE:{'|'.join(map(format_chips, totals))}:{'|'.join(names)}"


def _whole_number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise BadInput(f"the {name} field {quoted(text)} is not a whole number")
    return int(text)
