"""Judging a player's decisions, from no more than the player saw."""

from dataclasses import replace
from pathlib import Path

from regretless.bot.decisions import valid_decision
from regretless.bot.seat import Seat
from regretless.bot.study.explanations import explain
from regretless.bot.study.grid import range_grid
from regretless.bot.study.options import (
    CLEARLY,
    Option,
    advised,
    contradict,
    main_choices,
    options_of,
    without_values,
)
from regretless.bot.study.playouts import DEALS, Playouts
from regretless.bot.study.verdicts import Verdict
from regretless.games.policy import Decision, Policy, has_own_strategy
from regretless.games.record import HandRecord
from regretless.games.rules.actions import FOLD, Action
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.view import View
from regretless.policies.agent import Agent
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.registry import load_policy
from regretless.policies.search.policy import SearchPolicy

SOUND, THINK = "search", 1.0
REAL_CHANCE = 0.01  # an action that the judge takes this often is no mistake, whatever its value
SAME_SIZE = 2.0  # raises within this factor of each other count as one action

_PLAYED_OUT = (
    f"Estimated by playing the hand out {DEALS:,} times, with everyone following the blueprint, "
    "and no bets on later streets where four stay in or one is all-in."
)
_THE_POLICYS = "The policy's own estimate, which no solve has checked."
_NO_VALUES = "The policy gives no values here."
_IN_DOUBT = "No values are shown, since they would rank the actions otherwise than the advice does."


class Judge:
    """Sound play, unless another policy is named."""

    def __init__(
        self, policy: str | Path | Policy = SOUND, think: float | None = None, seed: int = 0
    ) -> None:
        self.policy = policy if isinstance(policy, Policy) else load_policy(policy)
        name = type(policy).__name__ if isinstance(policy, Policy) else str(policy)
        base = (
            self.policy.blueprint if isinstance(self.policy, SearchPolicy | Agent) else self.policy
        )
        self._blueprint = base if type(base) is BlueprintPolicy else None
        self.sound = self._blueprint is not None and not self.policy.learns
        self.against = "sound play" if name == SOUND else f"the policy {name}"
        if self.policy.learns:
            self.against += ", with its read of the opponents"
        think = (THINK if self._blueprint else 0.0) if think is None else think
        self._subject = "sound play" if name == SOUND else "the policy"
        self._seat = Seat(name, self.policy, seed, think)
        self._prepared: Game | None = None

    def verdicts(self, hand: HandRecord, player: str, in_full: bool = True) -> list[Verdict]:
        """On each decision that was the player's own, and not a clock's or a fallback's.

        Unless `in_full`, an action that the judge takes too gets no reason, and may get no values.
        """
        position = hand.names.index(player)
        forced = {note.step for note in hand.notes if note.fallback}
        if not hand.holes[position]:
            raise BadInput("the log does not show the player's cards")
        if hand.game != self._prepared:
            self.policy.prepare(hand.game)
            self._prepared = hand.game
        return [
            self.verdict(hand, step, in_full)
            for step, (view, _) in enumerate(hand.turns())
            if view.position == position and step not in forced
        ]

    def observe(self, hand: HandRecord, player: str) -> None:
        """For a policy that learns, once the hand has been judged."""
        position = hand.names.index(player)
        if self._prepared == hand.game and hand.holes[position]:
            self._seat.observe(replace(hand, notes=()), position)

    def verdict(self, hand: HandRecord, step: int, in_full: bool = True) -> Verdict:
        (view, played), context = list(hand.turns())[step], self._seat.context
        decision = valid_decision(self.policy.decide(view, context), view.betting)
        usual = _takes(decision, view, played)
        # A policy that searches can put the played size in its tree, and so give it a value.
        if hasattr(self.policy, "review") and (in_full or not usual):
            decision = valid_decision(self.policy.review(view, played, context), view.betting)
            usual = usual or _takes(decision, view, played)
        if decision.evs:
            decision = replace(decision, evs={FOLD: 0.0, **decision.evs})
        taken = [it for it, chance in decision.probabilities.items() if chance >= REAL_CHANCE]
        options = options_of(decision, [*taken, played])
        if usual and not in_full:
            return Verdict(hand, step, view, played, without_values(options))

        solved = bool(decision.reasons.get("solved"))
        equity = decision.reasons.get("equity", decision.reasons.get("range_equity"))
        assumption, margin = self._assumption(view, solved, decision), CLEARLY * view.pot
        if self._blueprint and not decision.evs and _can_play_out(self._blueprint, view):
            playouts = Playouts(self._blueprint, view, context)
            options = [it._replace(ev=playouts.value(it.action)) for it in options]
            margin = max(margin, 2 * playouts.error(advised(options).action, played))
            solved, equity, assumption = False, playouts.equity(), _PLAYED_OUT
        disagrees = not usual and _is_worst(options, played, margin)
        if contradict(options, CLEARLY * view.pot):
            compared = (played, advised(options).action) if disagrees else ()
            options = [it if it.action in compared else it._replace(ev=None) for it in options]
            assumption = assumption if disagrees else _IN_DOUBT
        gridded = view.game.is_holdem and has_own_strategy(self.policy)
        grid = range_grid(self.policy, view, context) if gridded else None
        verdict = Verdict(
            hand, step, view, played, options, disagrees, solved, assumption, "", grid
        )
        equity = equity if isinstance(equity, float) else None
        return verdict._replace(reason=explain(verdict, self._subject, equity, usual))

    def _assumption(self, view: View, solved: bool, decision: Decision) -> str:
        if not (solved and decision.evs):
            return _THE_POLICYS if decision.evs else _NO_VALUES
        ranges = "that its read gives" if self.policy.learns else "with which sound play comes here"
        later = ", with later streets simplified" * (view.round + 1 < view.game.rounds)
        return f"Solved for the ranges {ranges}{later}."


def _takes(decision: Decision, view: View, played: Action) -> bool:
    def alike(action: Action) -> bool:
        small, large = sorted(it.to - view.betting.top for it in (action, played))
        return action == played or 0 < large <= SAME_SIZE * small

    return sum(it for action, it in decision.probabilities.items() if alike(action)) >= REAL_CHANCE


def _is_worst(options: list[Option], played: Action, margin: float) -> bool:
    """Whether `played` is clearly worse than each of the judge's main choices, as values tell."""
    [worth] = [it.ev for it in options if it.action == played]
    others = [it.ev for it in main_choices(options) if it.ev is not None]
    return worth is None or all(worth < other - margin for other in others)


def _can_play_out(blueprint: BlueprintPolicy, view: View) -> bool:
    return view.game.is_holdem and blueprint.fits(view.game)
