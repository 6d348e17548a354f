"""A live session: one policy instance at each table, one report, and those who listen."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

from regretless.adapters.table import HandEnded, HandsMissed, Table
from regretless.bot.seat import Seat
from regretless.bot.session.controls import Controls, Limits, leaving_on_signals
from regretless.bot.session.keeping import new_sitting, stamped
from regretless.bot.session.report import Report
from regretless.bot.session.seated import POLL, SeatedPolicy
from regretless.bot.session.thinker import PATIENCE, Thinker
from regretless.games.notation.states import format_state_line
from regretless.games.policy import Policy
from regretless.games.record import HandSink
from regretless.games.support.errors import RegretlessError
from regretless.games.support.seeds import derive

log = logging.getLogger(__name__)


class Listener:
    """Runs on the event loop, so it must be quick. A `RegretlessError` ends the session."""

    async def start(self, session: "Session") -> None:
        """The session is about to sit down."""

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        """The hand carries the notes of our decisions, and the report already counts it."""

    async def stop(self, report: Report) -> None:
        """The report is final."""


class Recorder(Listener):
    """Passes each hand to a sink, such as a log file."""

    def __init__(self, sink: HandSink, policy: str = "") -> None:
        self._sink, self._sitting, self._policy = sink, new_sitting(), policy

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        hand = stamped(ended.hand, self._sitting, report.hands)
        hand.origin = hand.origin._replace(policy=self._policy)
        try:
            self._sink(hand)
        except RegretlessError:
            log.error("this hand is not in the log", extra={"hand": format_state_line(ended.hand)})
            raise


class Session:
    def __init__(
        self,
        tables: Sequence[Table],
        new_policy: Callable[[], Policy],
        *,
        name: str = "agent",
        seed: int = 0,
        think: float | None = None,
        patience: float = PATIENCE,
        limits: Limits = Limits(),  # noqa: B008
        listeners: Sequence[Listener] = (),
    ) -> None:
        """With no `think`, each table gets the budget that suits its clock."""
        self.controls, self.report = Controls(), Report(name, seed)
        self._limits, self._listeners = limits, listeners
        self.players: list[SeatedPolicy] = []
        for number, table in enumerate(tables):
            budget = table.default_think if think is None else think
            seat = Seat(name, new_policy(), derive(seed, "table", number), budget)
            thinker = Thinker(seat, patience)
            self.players.append(
                SeatedPolicy(table, thinker, limits, self.controls, self.report, self._add_result)
            )

    def run_blocking(self) -> Report:
        """Run in an event loop of its own, and leave in good order on Ctrl-C or SIGTERM."""
        with leaving_on_signals(self.controls):
            return asyncio.run(self.run())

    async def run(self) -> Report:
        """Play to the end. A table's failure goes into the report instead of being raised."""
        async with AsyncExitStack() as stack:
            for listener in self._listeners:
                await listener.start(self)
                stack.push_async_callback(listener.stop, self.report)
            tasks = [self._watch_time(), *map(self._follow_opponents, self.players)]
            for task in tasks:
                stack.callback(asyncio.create_task(task).cancel)
            reasons = await asyncio.gather(*map(self._sit, self.players))
            summaries = (player.table.summary() for player in self.players)
            self.report.tables = [it for it in summaries if it is not None]
            self.report.finish("; ".join(dict.fromkeys(reasons)) or "the hand limit")
        return self.report

    async def _sit(self, player: SeatedPolicy) -> str:
        try:
            return await player.run()
        except RegretlessError as error:
            if len(self.players) > 1:
                log.error("left a table", extra={"reason": str(error)})
            self.report.error = self.report.error or error
            return "an error"
        finally:
            self.report.opponents.update(await player.thinker.opponents() or {})
            await player.thinker.close()

    def _add_result(self, result: HandEnded | HandsMissed) -> None:
        report, stop_loss = self.report, self._limits.stop_loss
        if isinstance(result, HandEnded):
            report.add_hand(result.hand, result.position)
            self._tell_listeners(result)
        else:
            report.net += result.net
        if stop_loss is not None and report.net <= -stop_loss:
            self.controls.leave("the stop-loss")

    def _tell_listeners(self, ended: HandEnded) -> None:
        report = self.report
        for listener in self._listeners:
            try:
                listener.hand_ended(ended, report)
            except RegretlessError as error:
                report.error = report.error or error
                self.controls.leave("an error")

    async def _watch_time(self) -> None:
        if self._limits.seconds is not None:
            await asyncio.sleep(self.report.started + self._limits.seconds - time.monotonic())
            self.controls.leave("the time limit")

    async def _follow_opponents(self, player: SeatedPolicy) -> None:
        """Keep the report's view of the opponents fresh, for the live line and telemetry."""
        seen = 0
        while self._listeners:
            await asyncio.sleep(2 * POLL)
            if seen != player.hands:
                seen = player.hands
                if (opponents := await player.thinker.opponents(limit=None)) is None:
                    return
                self.report.opponents.update(opponents)
