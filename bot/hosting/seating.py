"""Who sits where, whose turn it is to post the blinds, and who finishes where."""

import time
from collections import deque
from collections.abc import Collection, Iterator
from itertools import count

from regretless.adapters.websocket.messages import Refusal
from regretless.adapters.websocket.requests import name_key
from regretless.bot.hosting.players import Account, Guest, Player
from regretless.bot.hosting.settings import TableSettings
from regretless.games.positions import big_blind_position

_DEPARTED_KEPT = 32  # so that one who was cut off at the end can still fetch the last hand


def names_like(wanted: str) -> Iterator[str]:
    return (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """
    >>> unused_name("Ada", ["ada", "ada-2"])
    'Ada-3'
    """
    keys = {*map(name_key, taken)}
    return next(name for name in names_like(wanted) if name_key(name) not in keys)


class Seating:
    def __init__(self, settings: TableSettings) -> None:
        self._settings = settings
        self.chairs: list[Player | None] = [None] * settings.seats
        self.departed = deque[Player](maxlen=_DEPARTED_KEPT)
        self.accounts: list[Account] = []  # of all who have played here, or sat lately
        self.buy_in = max(settings.game.stacks)
        self.contenders: list[Player] = []  # those still in a knockout, once it has begun
        self._first_button = 0
        self._big_blind: Player | None = None  # of the last hand

    def __iter__(self) -> Iterator[Player]:
        return (player for player in self.chairs if player is not None)

    def guests(self) -> list[Guest]:
        return [player for player in self if isinstance(player, Guest)]

    def people(self) -> list[Guest]:
        """The guests who are at a screen and playing."""
        return [guest for guest in self.guests() if guest.person and not guest.away]

    def everyone(self) -> list[Player]:
        """Those seated, then those who left lately."""
        return [*self, *self.departed]

    def open_chairs(self) -> list[int]:
        """Empty chairs first, then those whose holders have been away too long."""
        held_since = time.monotonic() - self._settings.hold
        idle = [it for it in self.guests() if it.away and it.absent_since <= held_since]
        idle.sort(key=lambda guest: guest.absent_since)
        empty = [chair for chair, player in enumerate(self.chairs) if player is None]
        return empty + [guest.chair for guest in idle]

    def name_is_free(self, name: str, owner: str | None) -> bool:
        """A name stays with its owner's account. One with no owner is for whoever next uses it."""
        taken = [it.name for it in self] + [it.name for it in self.accounts if it.owner != owner]
        return name_key(name) not in map(name_key, taken)

    def account_of(self, name: str, owner: str | None = None) -> Account:
        """Someone who comes back finds their stack and their result as they left them."""
        for account in self.accounts:
            if account.owner == owner and (owner or name_key(account.name) == name_key(name)):
                account.name = name
                return account
        lately = {player.account for player in self.everyone()}
        self.accounts = [it for it in self.accounts if it.hands or it in lately]
        self.accounts.append(Account(name, self.buy_in, owner))
        return self.accounts[-1]

    def free_chair(self, owner: str | None) -> int:
        if not (chairs := self.open_chairs()):
            away = any(guest.away for guest in self.guests())
            soon = f", wait {self._settings.hold:g} s for an absent player's seat" if away else ""
            raise Refusal("table_full", f"every seat is taken: watch{soon}, or try another table")
        theirs = [it.chair for it in self.departed if owner and it.account.owner == owner]
        chair = theirs[-1] if theirs and self.chairs[theirs[-1]] is None else chairs[0]
        if (absentee := self.chairs[chair]) is not None:
            self.unseat(absentee, "your seat went to a newcomer while you were away")
        return chair

    def seat(self, player: Player) -> None:
        self.chairs[player.chair] = player
        player.awaits_big_blind = self._big_blind is not None

    def holder_of(self, token: str) -> Guest:
        guests = {it.token: it for it in self.everyone() if isinstance(it, Guest)}
        if token not in guests:
            raise Refusal("unknown_token", "no seat at this table has that token")
        return guests[token]

    def unseat(self, player: Player, reason: str, *, remember: bool = True) -> None:
        if not self.is_seated(player):
            return
        self.chairs[player.chair] = None
        if remember:
            self.departed.append(player)
        if isinstance(player, Guest):
            player.dismiss(reason)

    def is_seated(self, player: Player) -> bool:
        return self.chairs[player.chair] is player

    def give_next_button(self, chair: int) -> None:
        """Before the first hand."""
        self._first_button = chair

    def move_blinds(self, ready: list[Player]) -> list[Player]:
        """Those of `ready` who are dealt in, by position. The big blind moves on by one of them.

        A newcomer, or someone whom a blind has passed, waits for it, unless that stops the game.
        """
        seats, last = len(self.chairs), self._big_blind

        def clockwise_from(chair: int, players: list[Player]) -> list[Player]:
            return sorted(players, key=lambda it: (it.chair - chair) % seats)

        if last is None:
            from_button = clockwise_from(self._first_button, ready)
            big_blind = from_button[1 + big_blind_position(len(ready))]
        else:
            onward = clockwise_from(last.chair + 1, ready)
            big_blind = next(it for it in onward if it.account is not last.account)
            for player in self:
                passed = (player.chair - last.chair) % seats < (
                    big_blind.chair - last.chair
                ) % seats
                player.awaits_big_blind |= passed and player not in ready
        dealt = [it for it in ready if it is big_blind or not it.awaits_big_blind]
        order = clockwise_from(big_blind.chair, dealt if len(dealt) > 1 else ready)
        for player in order:
            player.awaits_big_blind = False
        self._big_blind = big_blind
        return order if len(order) == 2 else [order[-1], *order[:-1]]

    def place_those_out(self, stacks_before: dict[Player, int]) -> list[Player]:
        """Give places to the broke, then to those who left, then to a winner. Worst first."""
        out = [it for it in self.contenders if not (it.stack and self.is_seated(it))]
        out.sort(key=lambda it: (it.stack, stacks_before.get(it, 0)))
        if len(left := [it for it in self.contenders if it not in out]) == 1:
            out += left
        for player in out:
            player.account.place = len(self.contenders)
            self.contenders.remove(player)
        return out

    def standings(self) -> list[Account]:
        """The best first. Those who have left stay in, so that the results add up to nothing."""
        seated = [player.account for player in self]
        listed = [it for it in self.accounts if it.hands or it in seated]
        return sorted(listed, key=lambda it: (it.place or 0, -it.net))
