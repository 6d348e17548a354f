"""One policy at one table: it answers turns, closes hands, and knows when to get up."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace

from regretless.adapters.table import HandEnded, HandsMissed, Table, Turn
from regretless.bot.seat import Choice
from regretless.bot.session.controls import Controls, Limits
from regretless.bot.session.report import Report
from regretless.bot.session.thinker import Thinker
from regretless.games.cards import format_cards
from regretless.games.notation.betting import format_betting
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.support.errors import RegretlessError

log = logging.getLogger(__name__)

POLL = 0.1  # seconds between looks at the controls
_GOODBYE = 5.0  # seconds for a table to take its leave


class SeatedPolicy:
    def __init__(
        self,
        table: Table,
        thinker: Thinker,
        limits: Limits,
        controls: Controls,
        report: Report,
        on_result: Callable[[HandEnded | HandsMissed], None],
    ) -> None:
        self.table, self.thinker = table, thinker
        self._limits, self._controls, self._report = limits, controls, report
        self._on_result = on_result
        self.hands = 0
        self._notes: dict[tuple[int, int], DecisionNote] = {}  # by hand and step
        self._loading: asyncio.Task[None] | None = None
        self._waiting_since: float | None = None  # None while the move is ours
        self._has_acted = False

    async def run(self) -> str:
        """Play until there is a reason to leave, and return it."""
        playing = asyncio.create_task(self._play())
        try:
            while True:
                await asyncio.wait([playing], timeout=POLL)
                if reason := playing.result() if playing.done() else self._reason_to_break_off():
                    if error := self.table.unresolved_error:
                        raise RegretlessError(f"{error}, and no play followed before {reason}")
                    return reason
        finally:
            if self._loading is not None:
                self._loading.cancel()
            if playing.cancel():
                await asyncio.wait([playing], timeout=_GOODBYE)
            for ended in self.table.last_hands():
                self._close_hand(ended)

    def _reason_to_leave(self) -> str | None:
        played_enough = self.hands == self._limits.hands
        return self._controls.leaving or ("the hand limit" if played_enough else None)

    def _reason_to_break_off(self) -> str | None:
        now, controls, table = time.monotonic(), self._controls, self.table
        if controls.paused and not controls.leaving and self._waiting_since is not None:
            self._waiting_since = now
        silence = 0.0 if self._waiting_since is None else now - self._waiting_since
        in_hand = self._has_acted or table.in_hand
        if controls.leaving and (
            not in_hand or now >= controls.leave_by or silence > table.longest_wait
        ):
            return controls.leaving
        idle = self._limits.idle or table.default_idle
        return f"{idle:g} s of idleness" if idle and silence > idle else None

    async def _play(self) -> str:
        if (game := self.table.game) is not None:
            self._loading = asyncio.create_task(self.thinker.prepare(game))
            await self._loading
        self._waiting_since = time.monotonic()
        async with aclosing(self.table.events()) as events:
            async for event in events:
                self._waiting_since = None
                if isinstance(event, Turn):
                    await self._answer(event)
                else:
                    self._close_hand(event)
                    between_hands = isinstance(event, HandEnded) or not self.table.in_hand
                    if between_hands and (reason := self._reason_to_leave()):
                        return reason
                self._waiting_since = time.monotonic()
        return "the end of the match"

    async def _answer(self, turn: Turn) -> None:
        self._has_acted, view = True, turn.view
        choice = await self._choose(turn)
        self._report.add_choice(choice)
        step = len(view.betting.steps())
        self._notes[view.hand, step] = choice.note(step)
        if log.isEnabledFor(logging.DEBUG):
            _log_decision(turn, choice)
        await self._hold_while_paused(turn.deadline)
        await self.table.act(turn, choice.action)

    async def _hold_while_paused(self, deadline: float) -> None:
        """Folding while paused would burn a blind a hand at full speed, so stall instead."""
        while self._controls.paused and not self._controls.leaving:
            if time.monotonic() + 2 * POLL >= deadline:
                return
            await asyncio.sleep(POLL)

    async def _choose(self, turn: Turn) -> Choice:
        if self._loading is None:  # only the table could say what the game is
            self._loading = asyncio.create_task(self.thinker.prepare(turn.view.game))
        if not self._loading.done():
            started = time.monotonic()
            await asyncio.wait([self._loading], timeout=min((turn.deadline - started) / 2, 3600))
            if not self._loading.done():
                return self.thinker.fall_back(turn.view, "still loading", started)
        self._loading.result()
        return await self.thinker.choose(turn.view, turn.deadline)

    def _close_hand(self, result: HandEnded | HandsMissed) -> None:
        if isinstance(result, HandEnded):
            self.hands += 1
            result = HandEnded(self._with_notes(result.hand, result.position), result.position)
            self.thinker.observe(result.hand, result.position)
        self._notes, self._has_acted = {}, False
        self._on_result(result)

    def _with_notes(self, hand: HandRecord, position: int) -> HandRecord:
        # A table that timed us out may have ended the hand some other way than our notes expect.
        ours = [
            note
            for step, (before, _) in enumerate(hand.betting.steps())
            if before.actor == position and (note := self._notes.get((hand.number, step)))
        ]
        return replace(hand, notes=tuple(sorted([*hand.notes, *ours], key=lambda it: it.step)))


def _log_decision(turn: Turn, choice: Choice) -> None:
    view = turn.view
    details = {
        "hand": view.hand,
        "betting": format_betting(view.betting),
        "hole": format_cards(view.hole),
        "board": format_cards(view.board),
        "action": str(choice.action),
        "ms": round(1000 * choice.seconds, 2),
    }
    log.debug("decision", extra=details)
