"""The pauses that let people follow a hand. Programs playing each other get none."""

import asyncio
import time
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
        self._impatient: set[Guest] = set()
        self._changed = asyncio.Event()

    async def before_action(self, actor: Player, contenders: list[Player], asked: float) -> None:
        """Hold back a program's action, though only briefly once every person has folded."""
        if not actor.person:
            hurried = self._seating.people() and not any(player.person for player in contenders)
            await _sleep(asked + self._pace() * (_HURRIED if hurried else 1) - time.monotonic())

    async def during_run_out(self) -> None:
        await _sleep(self._pace() * _RUN_OUT)

    def hand_is_over(self) -> None:
        self._impatient.clear()

    async def after_hand(self, hand: HandRecord) -> None:
        """Leave the result up for a while, or until every person has asked for the next hand."""
        seconds = self._pace() * (_AFTER_SHOWDOWN if hand.betting.showdown else _AFTER_FOLD)
        if not (self._screen.viewers and self._seating.people()):
            await _sleep(seconds)
        elif seconds or self._settings.study:
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    self._settings.clock if self._settings.study else seconds
                ):
                    await self._until_all_are_ready()

    def ask_for_next_hand(self, guest: Guest) -> None:
        self._impatient.add(guest)
        self.reconsider()

    def reconsider(self) -> None:
        self._changed.set()

    async def _until_all_are_ready(self) -> None:
        # One who is reloading the page still counts, so that the result is there afterwards.
        guests = self._seating.guests
        while any(it.person and not (it.sitting_out or it in self._impatient) for it in guests()):
            self._changed.clear()
            await self._changed.wait()

    def _pace(self) -> float:
        """A spectator slows our own bots down, but never a guest's program."""
        if not self._screen.viewers:
            return 0.0
        programs = any(not guest.person for guest in self._seating.guests())
        return self._settings.pace if self._seating.people() or not programs else 0.0


async def _sleep(seconds: float) -> None:
    if seconds > 0:
        await asyncio.sleep(seconds)
