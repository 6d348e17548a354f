"""Who sits where, and who has the button."""

import time
from collections import deque
from collections.abc import Collection, Iterator
from itertools import count

from regretless.adapters.websocket.messages import Refusal
from regretless.adapters.websocket.requests import Hello
from regretless.bot.hosting.players import Guest, Player
from regretless.bot.hosting.settings import TableSettings
from regretless.games.positions import big_blind_position

_DEPARTED_KEPT = 32  # so that one who was cut off at the end can still fetch the last hand


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """
    >>> unused_name("Ada", ["ada", "ada-2"])
    'Ada-3'
    """
    folded = {name.casefold() for name in taken}
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in folded)


class Seating:
    def __init__(self, settings: TableSettings) -> None:
        self._settings = settings
        self.chairs: list[Player | None] = [None] * settings.seats
        self.departed = deque[Player](maxlen=_DEPARTED_KEPT)
        self.buy_in = max(settings.game.stacks)
        self._button = -1
        self._big_blind: Player | None = None  # of the last hand

    def __iter__(self) -> Iterator[Player]:
        return (player for player in self.chairs if player is not None)

    def guests(self) -> list[Guest]:
        return [player for player in self if isinstance(player, Guest)]

    def people(self) -> list[Guest]:
        """The guests who are at a screen and playing."""
        return [guest for guest in self.guests() if guest.person and guest.present]

    def everyone(self) -> list[Player]:
        """Those seated, then those who left lately."""
        return [*self, *self.departed]

    def open_chairs(self) -> list[int]:
        """Empty chairs first, then those whose holders have been away too long."""
        held_since = time.monotonic() - self._settings.hold
        idle = [it for it in self.guests() if not it.present and it.absent_since <= held_since]
        idle.sort(key=lambda guest: guest.absent_since)
        empty = [chair for chair, player in enumerate(self.chairs) if player is None]
        return empty + [guest.chair for guest in idle]

    def seat_guest(self, hello: Hello) -> Guest:
        chairs = self.open_chairs()
        if not chairs:
            raise Refusal("table_full", "every seat is taken")
        if (absentee := self.chairs[chairs[0]]) is not None:
            self.unseat(absentee, "your seat went to a newcomer while you were away")
        name = unused_name(hello.name, [player.name for player in self])
        self.chairs[chairs[0]] = guest = Guest(name, chairs[0], self.buy_in, hello)
        return guest

    def holder_of(self, token: str) -> Guest:
        guests = {it.token: it for it in self.everyone() if isinstance(it, Guest)}
        if token not in guests:
            raise Refusal("unknown_token", "no seat at this table has that token")
        return guests[token]

    def unseat(self, player: Player, reason: str, *, remember: bool = True) -> None:
        if self.chairs[player.chair] is not player:
            return
        self.chairs[player.chair] = None
        if remember:
            self.departed.append(player)
        if isinstance(player, Guest):
            player.dismiss(reason)

    def give_next_button(self, chair: int) -> None:
        self._button = chair - 1

    def move_button(self, players: list[Player]) -> list[Player]:
        """Pass the button on among `players`, and put them in order of position."""
        if len(players) == 2 and self._big_blind in players:  # nobody posts it twice running
            self.give_next_button(self._big_blind.chair)
        seats = len(self.chairs)
        self._button = min(players, key=lambda it: (it.chair - self._button - 1) % seats).chair
        order = sorted(players, key=lambda it: (it.chair - self._button - 1) % seats)
        self._big_blind = order[big_blind_position(len(order))]
        return order
