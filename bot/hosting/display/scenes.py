"""The moments of a table that a screen can show, each from any seat or from the rail.

Every card here passes through `Hand.view` or `shown_to` on its way into a message.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from regretless.bot.hosting.display.insight import explain_decisions, shown_to
from regretless.bot.hosting.players.player import Player
from regretless.games.cards import CARD_NAMES
from regretless.games.hand import Hand
from regretless.games.notation.pictures import format_money, move_of
from regretless.games.positions import street_name
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.evaluator import category_of, evaluate
from regretless.replays.viewer.frames import final_frame, hand_frames, live_frame

_SAID = {"fold": "folds", "check": "checks", "call": "calls", "bet": "bets", "raise": "raises to"}


@dataclass(frozen=True, slots=True)
class Interval:
    """The table is waiting for players."""

    game: Game
    players: Sequence[Player] = ()

    def seen_from(self, position: int | None) -> dict[str, Any]:
        frame = {"seats": [], "caption": "", "big_blind": self.game.big_blind}
        return {"hand": None, "finished": False, "frame": frame, "history": []}


@dataclass(frozen=True, slots=True)
class LiveHand:
    players: Sequence[Player]  # by position
    hand: Hand
    asked: float  # when the clock started, on `time.monotonic`
    clock: float

    @property
    def game(self) -> Game:
        return self.hand.betting.game

    def seen_from(self, position: int | None) -> dict[str, Any]:
        view = self.hand.view(position or 0)
        if position is None:
            view = view._replace(hole=())
        frame = live_frame(view)
        left = round(max(self.asked + self.clock - time.monotonic(), 0), 2)
        frame["seats"][self.hand.actor]["clock"] = {"left": left, "total": self.clock}
        if view.hole and view.board and view.position in view.betting.unfolded:
            frame["seats"][view.position]["badge"] = category_of(evaluate(view.hole + view.board))
        history = _history(view.betting, view.names, [CARD_NAMES[card] for card in view.board])
        return {"hand": view.hand, "finished": False, "frame": frame, "history": history}


@dataclass(frozen=True, slots=True)
class Ending:
    """A hand whose betting is over."""

    players: Sequence[Player]
    hand: HandRecord
    studied: Sequence[int]  # the positions whose cards and reasons everyone gets
    beats_left: int = 0  # before the pot is pushed

    @property
    def game(self) -> Game:
        return self.hand.game

    def run_out(self) -> list["Ending"]:
        """What leads up to a showdown's result: the cards turned over, then each street to come."""
        betting = self.hand.betting
        last_bet_round = 0 if betting.previous is None else betting.previous.round
        beats = betting.round - last_bet_round + 1 if betting.showdown else 0
        return [replace(self, beats_left=left) for left in range(beats, 0, -1)]

    def seen_from(self, position: int | None) -> dict[str, Any]:
        finished = not self.beats_left
        hand = shown_to(position, self.hand, self.studied if finished else ())
        frame = final_frame(hand) if finished else hand_frames(hand)[-1 - self.beats_left]
        history = _history(hand.betting, hand.names, frame["board"])
        seen = {"hand": hand.number, "finished": finished, "frame": frame, "history": history}
        return seen | {"study": explain_decisions(hand)} if finished and self.studied else seen


Scene = Interval | LiveHand | Ending


def stakes_of(game: Game) -> str:
    """
    >>> from regretless.games.rules.presets import HUNL
    >>> stakes_of(HUNL)
    "50/100 no-limit hold'em"
    """
    blinds = "/".join(map(format_money, sorted({*game.blinds} - {0}) or [max(game.antes)]))
    cards = "hold'em" if game.is_holdem else "poker"
    return f"{blinds} {'limit' if game.limit else 'no-limit'} {cards}"


def _history(betting: Betting, names: Sequence[str], board: list[str]) -> list[dict[str, Any]]:
    """For each street that `board` reaches: its new cards, and [name, words, chips] by action."""
    game, sizes = betting.game, (0, *betting.game.board_size)
    streets: list[dict[str, Any]] = [
        {"name": street_name(game, at), "cards": board[sizes[at] : sizes[at + 1]], "actions": []}
        for at in range(betting.round + 1)
        if sizes[at + 1] <= len(board)
    ]
    for before, action in betting.steps():
        move = move_of(before, action)
        words = "is all-in for" if move.all_in else _SAID[move.verb]
        streets[before.round]["actions"].append([names[before.actor], words, move.amount or None])
    return streets
