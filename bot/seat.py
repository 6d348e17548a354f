"""A policy in a seat: its random stream, and the guard that turns a failure into a fallback."""

import logging
import time
from typing import NamedTuple

from regretless.bot.decisions import valid_decision
from regretless.bot.fallbacks import FallbackCount
from regretless.games.policy import Context, Decision, Policy
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.errors import USER_FAULTS, describe_fault
from regretless.games.view import View

log = logging.getLogger(__name__)

_FAILURES_LOGGED = 10


class Choice(NamedTuple):
    action: Action  # always legal
    decision: Decision
    seconds: float
    fallback: str | None = None  # why the policy's own answer was not used

    def note(self, step: int) -> DecisionNote:
        made = self.decision
        return DecisionNote(
            step, made.probabilities, made.evs, made.reasons, self.seconds, self.fallback
        )


class Seat:
    """One policy for one match. A failing policy costs a counted fallback, never the seat."""

    def __init__(self, name: str, policy: Policy, seed: int, think: float = 0.0) -> None:
        self.name, self.policy = name, policy
        self.context = Context.seeded(seed, think)
        self.answers = self.fallbacks = self._failures = 0
        self._first_reason = ""

    @property
    def fallback_count(self) -> FallbackCount:
        decisions = self.answers + self.fallbacks
        return FallbackCount(self.name, decisions, self.fallbacks, self._first_reason)

    def choose(self, view: View, context: Context | None = None) -> Choice:
        """Ask the policy and draw its action. A live clock passes a context with a deadline."""
        context, started = context or self.context, time.perf_counter()
        try:
            decision = valid_decision(self.policy.decide(view, context), view.betting)
        except USER_FAULTS as error:
            return self.fall_back(view, describe_fault(error), time.perf_counter() - started)
        self.answers += 1
        return Choice(decision.draw(context.rng), decision, time.perf_counter() - started)

    def fall_back(
        self, view: View, reason: str, seconds: float, reserve: Action | None = None
    ) -> Choice:
        """Count a fallback and play `reserve`, or else check or fold."""
        self.fallbacks += 1
        self._first_reason = self._first_reason or reason
        self._report("fallback", view.hand, view.betting, reason)
        action = reserve or view.betting.check_or_fold()
        return Choice(action, Decision.always(action), seconds, reason)

    def observe(self, hand: HandRecord, position: int) -> None:
        """Tell the policy of a finished hand, less what its seat could not see."""
        if type(self.policy).observe is Policy.observe:
            return
        try:
            self.policy.observe(hand.seen_by(position), position)
        except USER_FAULTS as error:
            reason = describe_fault(error)
            self._report("the policy failed to observe a hand", hand.number, hand.betting, reason)

    def _report(self, event: str, hand: int, betting: Betting, reason: str) -> None:
        self._failures += 1
        actions = " ".join(map(str, betting.actions()))
        details = {"policy": self.name, "hand": hand, "actions": actions, "reason": reason}
        level = logging.WARNING if self._failures <= _FAILURES_LOGGED else logging.DEBUG
        log.log(level, event, extra=details)
