"""A seat's policy on a thread of its own, with a clock over it and an answer in reserve."""

import asyncio
import json
import logging
import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from regretless.bot.decisions import valid_decision
from regretless.bot.seat import Choice, Seat
from regretless.bot.session.worker import Worker
from regretless.games.policy import Context, Decision, Policy
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.support.errors import RegretlessError, blaming, describe_fault
from regretless.games.view import View
from regretless.policies.registry import load_policy

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Opponents = dict[str, dict[str, Any]]

PATIENCE = 2.0  # seconds allowed on top of twice the thinking budget
_WIND_DOWN = 0.25  # the share of the time, up to a second, between "answer now" and the cut-off
_GRACE = 0.5  # seconds for a late call to return before its thread is left behind
_HOUSEKEEPING = 10.0  # seconds for a call that no table is waiting on
_TICK = 0.1  # seconds between looks at the load

_busy: dict["Thinker", asyncio.Future[Any]] = {}  # who shares this process, and their last call


class Thinker:
    """Every call to the policy goes through here, in order, and none blocks the event loop."""

    def __init__(self, seat: Seat, patience: float = PATIENCE) -> None:
        self.seat, self._patience = seat, patience
        self._worker = Worker(f"policy {seat.name}")
        self._reserve: Policy | None = None
        self._caught_up: asyncio.Future[None] | None = None  # queued behind a late call
        self._learning: asyncio.Future[None] | None = None

    async def prepare(self, game: Game) -> None:
        """Let the policy load, however long that takes."""
        with blaming(self.seat.name, "prepare"):
            await self._run(lambda: self._load(game))

    async def choose(self, view: View, deadline: float = math.inf) -> Choice:
        """A legal action by `deadline`, which is on `time.monotonic`, whatever the policy does.

        When more policies are busy than there are cores, each gets that much less to think.
        """
        started, usual = time.monotonic(), self.seat.context
        if not await self._recover((deadline - started) / 4):
            return self.fall_back(view, "still stuck in earlier calls", started)
        await self.finish_learning((started + deadline) / 2)
        now = time.monotonic()
        allowed = max(min(deadline - now, self._allowance), 0)
        usable = allowed - min(_WIND_DOWN * allowed, 1.0)
        think = usual.think * min(_cores() / len({*_busy, self}), 1)
        context = Context(usual.rng, usual.seed, min(think, usable), now + usable)
        answer = self._submit(lambda: self._decide(view, context))
        try:
            if not await _in_time(answer, self._allowance, deadline):
                waited = time.monotonic() - now
                return self.fall_back(view, f"no answer within {waited:.2g} s", started)
            decision = answer.result()
        except Exception as error:
            return self.fall_back(view, describe_fault(error), started)
        finally:
            context.cancel.set()
            if answer.cancel():
                self._caught_up = self._worker.submit(lambda: None)
        self.seat.answers += 1
        return Choice(decision.draw(usual.rng), decision, time.monotonic() - started)

    def fall_back(self, view: View, reason: str, started: float) -> Choice:
        """Count a fallback, and play as the blueprint does where one fits."""
        action = self._reserve_action(view)
        return self.seat.fall_back(view, reason, time.monotonic() - started, action)

    def observe(self, hand: HandRecord, position: int) -> None:
        """Queue a finished hand for the policy, ahead of its next decision."""
        if not self._jammed:
            self._learning = self._submit(lambda: self.seat.observe(hand, position))

    async def finish_learning(self, deadline: float = math.inf) -> None:
        """Learning has an allowance of its own, so that it takes none of a decision's."""
        learning, self._learning = self._learning, None
        if learning is not None and not await _in_time(learning, self._allowance, deadline):
            _busy.pop(self, None)  # it may never end

    async def opponents(self, limit: float | None = _HOUSEKEEPING) -> Opponents | None:
        return await self.call(_plain_opponents, limit)

    async def call(
        self, method: Callable[[Policy], Result], limit: float | None = _HOUSEKEEPING
    ) -> Result | None:
        """Run `method` on the policy between decisions. A failure is logged and gives None.

        With no time `limit` it just waits its turn, so it is safe to use during a decision.
        """
        if limit is not None and not await self._recover(_GRACE):
            return None
        try:
            async with asyncio.timeout(limit):
                return await self._run(lambda: method(self.seat.policy))
        except Exception as error:
            details = {"policy": self.seat.name, "reason": describe_fault(error)}
            log.warning("a call to the policy failed", extra=details)
            return None

    async def close(self) -> None:
        await self.call(lambda policy: policy.close())
        self._worker.stop()
        _busy.pop(self, None)

    @property
    def _allowance(self) -> float:
        return 2 * self.seat.context.think + self._patience

    def _submit(self, call: Callable[[], Result]) -> asyncio.Future[Result]:
        _busy[self] = future = self._worker.submit(call)
        future.add_done_callback(self._rest)
        return future

    def _rest(self, call: asyncio.Future[Any]) -> None:
        if _busy.get(self) is call:
            del _busy[self]

    async def _run(self, call: Callable[[], Result]) -> Result:
        try:
            return await self._submit(call)
        except asyncio.CancelledError:
            self._caught_up = self._worker.submit(lambda: None)
            raise

    def _load(self, game: Game) -> None:
        self.seat.policy.prepare(game)
        with suppress(RegretlessError):  # no blueprint fits this game
            reserve = load_policy("blueprint")
            reserve.prepare(game)
            self._reserve = reserve

    def _decide(self, view: View, context: Context) -> Decision:
        return valid_decision(self.seat.policy.decide(view, context), view.betting)

    def _reserve_action(self, view: View) -> Action | None:
        if self._reserve is None:
            return None
        context = Context(self.seat.context.rng, self.seat.context.seed)
        try:
            return self._reserve.decide(view, context).draw(context.rng)
        except RegretlessError:  # the table has changed to a game that it does not fit
            return None

    @property
    def _behind(self) -> bool:
        return self._caught_up is not None and not self._caught_up.done()

    @property
    def _jammed(self) -> bool:
        return self._behind and not self._worker.replaceable

    async def _recover(self, seconds: float) -> bool:
        """Get past a late call, if there is one. False if the policy cannot be reached."""
        if self._jammed:
            return False
        if self._caught_up is not None and self._behind:
            late = self._caught_up
            await asyncio.wait([late], timeout=max(min(seconds, _GRACE), 0))
            if self._caught_up is late and self._behind:
                self._caught_up = None
                self._worker.replace()
        return True


async def _in_time(call: asyncio.Future[Any], allowance: float, deadline: float) -> bool:
    """Wait for a call. Policies share one interpreter, so it is charged only its share of time."""
    while not call.done() and (left := min(allowance, deadline - time.monotonic())) > 0:
        tick = min(left, _TICK)
        await asyncio.wait([call], timeout=tick)
        allowance -= tick if tick < _TICK else tick / max(len(_busy), 1)
    return call.done()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _plain_opponents(policy: Policy) -> Opponents:
    """A copy that is safe to keep and to print, whatever a user's policy puts in it."""
    copy = json.loads(json.dumps(policy.opponents(), default=str), parse_constant=lambda _: None)
    return {name: dict(profile) for name, profile in copy.items()}
