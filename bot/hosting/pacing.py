"""The pauses that let people follow a hand. Programs playing each other get none."""

import asyncio
import math
import time
from collections.abc import Sequence
from contextlib import suppress

from regretless.bot.hosting.players import Guest, Player
from regretless.bot.hosting.screen import Screen
from regretless.bot.hosting.seating import Seating
from regretless.bot.hosting.settings import TableSettings
from regretless.games.record import HandRecord

# In multiples of the table's pace.
_RUN_OUT, _AFTER_FOLD, _AFTER_SHOWDOWN, _HURRIED = 1.25, 2.0, 5.0, 0.35


class Pacing:
    def __init__(self, settings: TableSettings, seating: Seating, screen: Screen) -> None:
        self._settings, self._seating, self._screen = settings, seating, screen
        self._ready: set[Guest] = set()  # for the next hand
        self._changed = asyncio.Event()

    async def before_action(self, actor: Player, contenders: list[Player], asked: float) -> None:
        """Hold back a program's action, though only briefly once every person has folded."""
        if not actor.person:
            hurried = self._seating.people() and not any(player.person for player in contenders)
            await _sleep(asked + self._pace() * (_HURRIED if hurried else 1) - time.monotonic())

    async def during_run_out(self) -> None:
        await _sleep(self._pace() * _RUN_OUT)

    def hand_is_over(self) -> None:
        self._ready.clear()

    async def after_hand(self, hand: HandRecord, players: Sequence[Player]) -> None:
        """Leave the result up for a while, or until every person has asked for the next hand.

        A study table waits for them. It goes on only for others' sake, and then without them.
        """
        over = time.monotonic()
        seconds = self._pace() * (_AFTER_SHOWDOWN if hand.betting.showdown else _AFTER_FOLD)
        if not self._lingering(players):
            await _sleep(0 if self._ready else seconds)
        while lingering := self._lingering(players):
            studying = [it for it in lingering if self._settings.study and it.link is not None]
            others = self._screen.audience or any(
                it.present and it not in lingering for it in self._seating.guests()
            )
            limit = self._settings.clock if others else math.inf
            # One who is reloading the page still counts, so that the result is there afterwards.
            reloading = [it.absent_since + self._settings.grace - over for it in lingering]
            if not self._settings.study:
                limit = seconds
            elif not studying:
                limit = min(limit, max(reloading))
            if (left := over + limit - time.monotonic()) <= 0:
                for guest in studying:
                    guest.sit_out("is sat out, as the others were ready for the next hand")
                return
            await self.until_changed(left)

    def ask_for_next_hand(self, guest: Guest) -> None:
        self._ready.add(guest)
        self.reconsider()

    def reconsider(self) -> None:
        self._changed.set()

    async def until_changed(self, seconds: float = math.inf) -> None:
        self._changed.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(None if seconds == math.inf else seconds):
                await self._changed.wait()

    def _lingering(self, players: Sequence[Player]) -> list[Guest]:
        people = [it for it in self._seating.guests() if it.person and it in players]
        return [it for it in people if not (it.sitting_out or it in self._ready)]

    def _pace(self) -> float:
        """A spectator slows our own bots down, but never a guest's program.

        Nor is anyone kept waiting for the big blind by hands that only programs play.
        """
        if not self._screen.viewers:
            return 0.0
        people = self._seating.people()
        if any(not person.awaits_big_blind for person in people):
            return self._settings.pace
        programs = any(it.present and not it.person for it in self._seating.guests())
        return 0.0 if programs or (people and not self._screen.audience) else self._settings.pace


async def _sleep(seconds: float) -> None:
    if seconds > 0:
        await asyncio.sleep(seconds)
