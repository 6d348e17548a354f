"""Reading the spot that a user asks about."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import TypedDict, Unpack

from regretless.bot.study.lines import (
    LineReader,
    in_big_blinds,
    pass_to_next_round,
    positions_in,
    seat_called,
    seats_by_name,
)
from regretless.games.cards import Cards, parse_cards
from regretless.games.notation.betting import parse_betting
from regretless.games.notation.gamefile import load_game
from regretless.games.notation.states import parse_match_state
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import check_cards
from regretless.games.rules.game import MAX_SEATS, Game
from regretless.games.rules.presets import SIX_MAX, holdem
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.games.view import View


class Table(TypedDict, total=False):
    """Amounts are in big blinds: one for everybody, or by position as in `BTN=40,BB=25`."""

    game: str | Game | None
    seats: int | None
    stack: float | None
    stacks: str
    ante: str | float


def game_of(line: str = "", **table: Unpack[Table]) -> Game:
    """With no game or seats given: heads-up, unless `line` names the seats of a fuller table."""
    if unknown := table.keys() - Table.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    game, seats, stack = table.get("game"), table.get("seats"), table.get("stack")
    if game is not None and seats is not None:
        raise BadInput("give --game or --seats, not both")
    named = positions_in(line)
    if game is None and seats is None and named - {"BTN", "BB"}:
        seats = 6 if named <= seats_by_name(6).keys() else 9
    if seats is not None:
        if not 2 <= seats <= MAX_SEATS:
            raise BadInput(f"--seats must be from 2 to {MAX_SEATS}, not {seats}")
        game = holdem(SIX_MAX.stacks[:1] * seats, 50, 100, rules=SIX_MAX.rules)
    game = load_game(game or "hunl", stack)
    stacks = _by_position("--stacks", table.get("stacks", ""), game, game.stacks)
    antes = _by_position("--ante", str(table.get("ante", "")), game, game.antes)
    return replace(game, stacks=stacks, antes=antes)


def _by_position(option: str, text: str, game: Game, usual: tuple[int, ...]) -> tuple[int, ...]:
    chips, items = list(usual), [it.strip() for it in text.split(",") if it.strip()]
    for item in items:
        name, _, amount = item.replace(":", "=").rpartition("=")
        try:
            if not name and item is not items[0]:
                raise BadInput("name the position, as in BTN=40")
            seats = seats_by_name(game.players)
            for at in [seat_called(name.strip(), seats)] if name else range(game.players):
                chips[at] = round(_big_blinds(amount) * game.big_blind)
        except BadInput as error:
            raise BadInput(f"{option}, in {quoted(item)}: {error}") from None
    return tuple(chips)


def _big_blinds(text: str) -> float:
    try:
        amount = float(text.lower().removesuffix("bb"))
    except ValueError:
        amount = math.nan
    if not 0 <= amount <= 1e6:
        raise BadInput(f"{quoted(text)} is not a number of big blinds up to 1,000,000")
    return amount


def spot_from_state(game: Game, line: str, opponent: str) -> View:
    """From a `MATCHSTATE` line in which it is the viewer's turn."""
    state = parse_match_state(game, line)
    _require_a_turn(state.betting)
    if state.betting.actor != state.position:
        raise BadInput(
            f"it is the turn of position {state.betting.actor}, "
            f"but the state is seen from position {state.position}"
        )
    return state.view(_names(state.betting, opponent))


def read_betting(game: Game, actions: str, line: str, has_board: bool) -> Betting:
    """From `actions` in ACPC notation, or `line` in words, with somebody still to act."""
    if line and actions:
        raise BadInput("give the betting as --line or as --actions, not both")
    if line:
        reader = LineReader(seats_by_name(game.players), in_big_blinds(game))
        betting = reader.play(Betting(game), line)
        if has_board and not betting.round:
            betting = pass_to_next_round(betting, 0)
    else:
        betting = parse_betting(game, "".join(actions.split()))
    _require_a_turn(betting)
    return betting


def read_board(text: str) -> Cards:
    return parse_cards(text.replace("/", ""))


def spot_from_parts(
    game: Game, hole: str, board: str, actions: str, opponent: str, line: str = ""
) -> View:
    """From the cards of whoever is to act."""
    ours, shared = parse_cards(hole), read_board(board)
    betting = read_betting(game, actions, line, bool(shared))
    if len(ours) != game.hole_cards:
        raise BadInput(f"--hole needs {game.hole_cards} cards, not {len(ours)}")
    if len(shared) != (wanted := game.board_size[betting.round]):
        raise BadInput(
            f"after the actions {quoted(line or actions, 200)} the board has {wanted} cards, "
            f"but --board gives {len(shared)}"
        )
    check_cards(game, ours + shared)
    return View(betting, betting.actor, ours, shared, 0, _names(betting, opponent))


def spot_from_log(hands: Iterable[HandRecord], number: int, step: int | None) -> View:
    """By default the last decision of the player whose log it is, or of any whose cards show."""
    found = [hand for hand in hands if hand.number == number]
    if len(found) != 1:
        raise BadInput(f"the log has {len(found) or 'no'} hands with the number {number}")
    [hand] = found
    views = [view for view, _ in hand.turns()]
    if not views or not 0 <= (step or 0) < len(views):
        raise BadInput(f"hand {number} has {len(views)} decisions, counted by --step from 0")
    if step is not None:
        return views[step]
    return max(
        views[::-1], key=lambda it: (it.names[it.position] == hand.origin.hero, len(it.hole))
    )


def _require_a_turn(betting: Betting) -> None:
    if betting.finished:
        raise BadInput("the hand is over, so there is nothing to decide")


def _names(betting: Betting, opponent: str) -> tuple[str, ...]:
    """The named opponent is the last one to have acted and stayed in; the rest are strangers."""
    rivals = [at for at in betting.unfolded if at != betting.actor]
    rivals += [before.actor for before, _ in betting.steps() if before.actor in rivals]
    names = [f"position {at}" for at in range(betting.game.players)]
    names[betting.actor], names[rivals[-1]] = "you", opponent
    return tuple(names)
