"""What people and spectators are shown: one `state` message each, whenever anything changes.

Every card here passes through `Hand.view` or `shown_to` on its way into a message.
"""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import Message
from regretless.bot.hosting.players import Guest, Player
from regretless.bot.hosting.seating import Seating
from regretless.bot.hosting.settings import TableSettings, at_level_of
from regretless.bot.hosting.study import explain_decisions, shown_to
from regretless.games.cards import CARD_NAMES
from regretless.games.hand import Hand
from regretless.games.notation.json_hands import hand_to_json
from regretless.games.notation.pictures import blinds_of, move_of, stakes_of
from regretless.games.positions import street_name
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import UNLIMITED_STACK, Game
from regretless.games.strength.evaluator import category_of, evaluate
from regretless.replays.viewer.frames import final_frame, hand_frames, live_frame

_SAID = {"fold": "folds", "check": "checks", "call": "calls", "bet": "bets", "raise": "raises to"}
_NEWS_KEPT = 12


@dataclass(frozen=True, slots=True)
class Waiting:
    """The table is waiting for players."""

    game: Game
    words: str = ""  # what would get it going
    players: Sequence[Player] = ()

    def seen_from(self, position: int | None) -> dict[str, Any]:
        frame = {"seats": [], "caption": self.words, "big_blind": self.game.big_blind}
        return {"hand": None, "finished": False, "frame": frame, "history": []}


@dataclass(slots=True)
class LiveHand:
    players: Sequence[Player]  # by position
    hand: Hand
    clock: float

    @property
    def game(self) -> Game:
        return self.hand.betting.game

    def seen_from(self, position: int | None) -> dict[str, Any]:
        view = self.hand.view(position or 0)
        if position is None:
            view = view._replace(hole=())
        frame = live_frame(view)
        left = round(max(self.players[self.hand.actor].deadline - time.monotonic(), 0), 2)
        frame["seats"][self.hand.actor]["clock"] = {"left": left, "total": self.clock}
        if view.hole and view.board and view.position in view.betting.unfolded:
            frame["seats"][view.position]["badge"] = category_of(evaluate(view.hole + view.board))
        history = _history(view.betting, view.names, [CARD_NAMES[card] for card in view.board])
        return {"hand": view.hand, "finished": False, "frame": frame, "history": history}


@dataclass(frozen=True, slots=True)
class FinishedHand:
    """A hand whose betting is over."""

    players: Sequence[Player]
    hand: HandRecord
    studied: Sequence[int]  # the positions whose cards and reasons everyone gets
    beats_left: int = 0  # before the pot is pushed

    @property
    def game(self) -> Game:
        return self.hand.game

    def run_out(self) -> list["FinishedHand"]:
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
        return (
            seen | {"study": explain_decisions(hand, self.studied)}
            if finished and self.studied
            else seen
        )


Scene = Waiting | LiveHand | FinishedHand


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


class Screen:
    def __init__(self, settings: TableSettings, seating: Seating) -> None:
        self._settings, self._seating = settings, seating
        self.viewers: dict[Link, Guest | None] = {}  # None for a spectator
        self.scene: Scene = Waiting(settings.game)
        self.ended: str | None = None
        self._number = -1  # of the latest hand to be dealt
        self._news = deque[Message](maxlen=_NEWS_KEPT)

    @property
    def spectators(self) -> list[Link]:
        return [link for link, guest in self.viewers.items() if guest is None]

    @property
    def audience(self) -> bool:
        """Whether anyone is watching who has no seat."""
        return any(guest is None or guest.farewell for guest in self.viewers.values())

    def announce(self, words: str) -> None:
        """It goes out with the next state."""
        self._news.append({"hand": self._number, "words": words})

    def show(self, scene: Scene) -> None:
        if isinstance(scene, LiveHand) and scene.hand.number != self._number:
            self._number = number = scene.hand.number
            rising = self._settings.blinds_up and number
            if rising and self._level(number) != self._level(number - 1):
                self.announce(f"The blinds are now {self._level(number)}")
        self.scene = scene
        self.refresh()

    def refresh(self) -> None:
        public: Message | None = None
        for link, guest in self.viewers.items():
            if guest is None:
                link.send(public := public or self._state(None))
            else:
                link.send(self._state(guest))

    def tell_spectators(self, hand: HandRecord, studied: list[int]) -> None:
        if links := self.spectators:
            public = hand_to_json(shown_to(None, hand, studied))
            for link in links:
                link.send({"type": "hand", "position": None, "hand": public})

    def _state(self, guest: Guest | None) -> Message:
        scene = self.scene
        position = scene.players.index(guest) if guest in scene.players else None
        state = scene.seen_from(position)
        state["frame"] |= {
            "seats": self._by_chair(state["frame"]["seats"], guest),
            "bottom": 0 if guest is None else guest.chair,
        }
        seated = [player.account for player in self._seating]
        standings = [
            {"name": it.name, "hands": it.hands, "net": it.net, "rebuys": it.rebuys}
            | {"place": it.place, "seated": it in seated}
            for it in self._seating.standings()
        ]
        return state | {
            "type": "state",
            "stakes": stakes_of(scene.game),
            "next_level": self._next_level(),
            "news": [it for it in self._news if it["hand"] >= self._number - 1],
            "standings": standings,
            "counts_chips": self._settings.counts_chips,
            "sitting_out": guest is not None and guest.sitting_out,
            "awaits_big_blind": guest is not None and guest.awaits_big_blind,
            "ended": self.ended or (guest and guest.farewell),
            "rematch": self._settings.knockout and self.ended is not None,
        }

    def _level(self, number: int) -> str:
        return blinds_of(at_level_of(self._settings, number, self._settings.game))

    def _next_level(self) -> Message | None:
        number, length = max(self._number, 0), self._settings.blinds_up
        if length is None or self.ended:
            return None
        left = length - number % length
        blinds = self._level(number + left)
        return None if blinds == self._level(number) else {"blinds": blinds, "hands": left}

    def _by_chair(
        self, by_position: list[dict[str, Any]], viewer: Guest | None
    ) -> list[dict[str, Any] | None]:
        """Players keep their chairs while their positions move round with the button.

        One who has left is shown while their hand is live, but never in the viewer's place.
        """
        chairs = [None if player is None else _waiting(player) for player in self._seating.chairs]
        for player, seat in zip(self.scene.players, by_position, strict=True):
            occupant = self._seating.chairs[player.chair]
            if occupant in (player, None) or not (occupant is viewer or seat["folded"]):
                chairs[player.chair] = seat | {"away": not player.present}
        return chairs


def _waiting(player: Player) -> dict[str, Any]:
    stack = None if player.stack == UNLIMITED_STACK else player.stack
    return {"name": player.name, "stack": stack, "away": not player.present}
