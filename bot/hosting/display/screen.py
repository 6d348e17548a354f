"""What people and spectators are shown: one `state` message each, whenever anything changes."""

from typing import Any

from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import Message
from regretless.bot.hosting.display.insight import shown_to
from regretless.bot.hosting.display.scenes import Interval, Scene, stakes_of
from regretless.bot.hosting.players.guest import Guest
from regretless.bot.hosting.players.player import Player
from regretless.bot.hosting.players.seating import Seating
from regretless.bot.hosting.settings import TableSettings
from regretless.games.notation.json_hands import hand_to_json
from regretless.games.record import HandRecord
from regretless.games.rules.game import UNLIMITED_STACK


class Screen:
    def __init__(self, settings: TableSettings, seating: Seating) -> None:
        self._settings, self._seating = settings, seating
        self.viewers: dict[Link, Guest | None] = {}  # None for a spectator
        self.scene: Scene = Interval(settings.game)
        self.ended: str | None = None

    @property
    def spectators(self) -> list[Link]:
        return [link for link, guest in self.viewers.items() if guest is None]

    def show(self, scene: Scene) -> None:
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
            "seats": self._by_chair(state["frame"]["seats"]),
            "bottom": 0 if guest is None else guest.chair,
        }
        standings = sorted(self._seating, key=lambda player: -player.net)
        return state | {
            "type": "state",
            "stakes": stakes_of(scene.game),
            "standings": [{"name": it.name, "hands": it.hands, "net": it.net} for it in standings],
            "sitting_out": guest is not None and guest.sitting_out,
            "ended": self.ended or (guest and guest.farewell),
        }

    def _by_chair(self, by_position: list[dict[str, Any]]) -> list[dict[str, Any] | None]:
        """Players keep their chairs while their positions move round with the button."""
        chairs = [None if player is None else _waiting(player) for player in self._seating.chairs]
        for player, seat in zip(self.scene.players, by_position, strict=True):
            chairs[player.chair] = seat | {"away": not player.present}
        return chairs


def _waiting(player: Player) -> dict[str, Any]:
    stack = None if player.stack == UNLIMITED_STACK else player.stack
    return {"name": player.name, "stack": stack, "away": not player.present}
