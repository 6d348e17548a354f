"""Seats as the arena needs them: fresh for each task, and silent about failures."""

import logging
import sys
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import NamedTuple

from regretless.bot.arena.entrants import Entrant, distinct_names
from regretless.bot.seat import Choice, Seat
from regretless.games.notation.states import format_state_line
from regretless.games.policy import Context, Policy
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import blaming
from regretless.games.support.seeds import derive
from regretless.games.view import View

log = logging.getLogger(__name__)

FAILURES_REPORTED = 10  # for each policy; the rest are only counted


class Inspector(Policy):
    """A policy that may question the others at its table, as Local Best Response does."""

    first_round: int  # before which it only calls

    @abstractmethod
    def meet(self, opponents: Sequence[Seat]) -> None: ...

    @abstractmethod
    def expected_folds(self, spot: View) -> Floats:
        """By holding, how often it expects the player at `spot` to fold to its raise."""


class Failure(NamedTuple):
    event: str
    policy: str
    hand: int
    state: str  # the whole hand as an ACPC log line
    reason: str


class ArenaSeat(Seat):
    """Keeps its failures for the parent process to report, and hears of a hand only when told.

    The wait lets AIVAT question a learner before the hand has changed it.
    """

    def __init__(self, name: str, policy: Policy, seed: int, think: float | None) -> None:
        budget = getattr(policy, "default_think", 0.0) if think is None else think
        super().__init__(name, policy, seed, budget)
        self.seconds = 0.0
        self.failures: list[Failure] = []
        self._unfiled: list[tuple[str, str]] = []
        self._stream = dict(self.context.rng.bit_generator.state)

    def restart_stream(self, seed: int) -> None:
        """Like `default_rng(seed)` in effect, at a tenth of the cost."""
        self._stream["state"] = {"state": seed << 64 | seed, "inc": seed | 1}
        self.context.rng.bit_generator.state = self._stream

    def choose(self, view: View, context: Context | None = None) -> Choice:
        choice = super().choose(view, context)
        self.seconds += choice.seconds
        return choice

    def observe(self, hand: HandRecord, position: int) -> None:
        """Wait for `finish_hand`."""

    def finish_hand(self, hand: HandRecord, position: int, number: int) -> None:
        """Tell the policy of the hand, and file its failures under the log's `number`."""
        super().observe(hand, position)
        while self._unfiled and len(self.failures) < FAILURES_REPORTED:
            event, reason = self._unfiled.pop(0)
            self.failures.append(Failure(event, self.name, number, format_state_line(hand), reason))
        self._unfiled.clear()

    def _report(self, event: str, hand: int, betting: Betting, reason: str) -> None:
        if len(self._unfiled) < FAILURES_REPORTED:
            self._unfiled.append((event, reason))


@contextmanager
def seated(
    entrants: Sequence[Entrant], game: Game, seed: int, think: float | None
) -> Iterator[list[ArenaSeat]]:
    """New policies, prepared for `game`. Whatever they print goes to standard error."""
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))
        seats = [
            ArenaSeat(name, entrant.make(), derive(seed, "seat", index), think)
            for index, (name, entrant) in enumerate(
                zip(distinct_names(entrants), entrants, strict=True)
            )
        ]
        for seat in seats:
            stack.callback(_close, seat)
            if isinstance(seat.policy, Inspector):
                seat.policy.meet([other for other in seats if other is not seat])
            with blaming(seat.name, "prepare"):
                seat.policy.prepare(game)
        yield seats


def _close(seat: Seat) -> None:
    with blaming(seat.name, "close"):
        seat.policy.close()


class FailureLog:
    """Logs the first failures of each policy, whichever worker met them."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def add(self, failures: Iterable[Failure]) -> None:
        for failure in failures:
            self._counts[failure.policy] += 1
            if self._counts[failure.policy] <= FAILURES_REPORTED:
                details = failure._asdict()
                log.warning(details.pop("event"), extra=details)
