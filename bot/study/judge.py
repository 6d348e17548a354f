"""Judging a player's decisions, from no more than the player saw."""

import math
from collections.abc import Iterable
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
_NEAREST_SIZE = " The size played is given the value of the nearest one."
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
        taken = [it for it, chance in decision.probabilities.items() if chance >= REAL_CHANCE]
        options = without_values(options_of(decision, [*taken, played]))
        verdict = Verdict(hand, step, view, played, options)
        return self._weighed(verdict, decision, usual) if in_full or not usual else verdict

    def _weighed(self, verdict: Verdict, decision: Decision, usual: bool) -> Verdict:
        view, played, context = verdict.view, verdict.played, self._seat.context
        actions, reasons = [it.action for it in verdict.options], decision.reasons
        equity, margin = reasons.get("equity", reasons.get("range_equity")), CLEARLY * view.pot
        if self._blueprint and not decision.evs and _can_play_out(self._blueprint, view):
            playouts = Playouts(self._blueprint, view, context)
            options = [it._replace(ev=playouts.value(it.action)) for it in verdict.options]
            margin = max(margin, 2 * playouts.error(advised(options).action, played))
            solved, equity, assumption = False, playouts.equity(), _PLAYED_OUT
        else:
            solved = bool(reasons.get("solved") and decision.evs)
            evs = {FOLD: 0.0, **decision.evs} if decision.evs else {}
            assumption = self._solved_for(view) if solved else _THE_POLICYS if evs else _NO_VALUES
            if played not in evs and (alike := _alike(view, played, evs)):
                evs[played], solved, assumption = evs[alike[0]], False, assumption + _NEAREST_SIZE
            options = options_of(replace(decision, evs=evs), actions)

        disagrees = not usual and _is_worst(options, played, margin)
        if contradict(options, CLEARLY * view.pot):
            compared = (played, advised(options).action) if disagrees else ()
            options = [it if it.action in compared else it._replace(ev=None) for it in options]
            assumption = assumption if disagrees else _IN_DOUBT
        verdict = verdict._replace(
            options=options, disagrees=disagrees, solved=solved, assumption=assumption
        )
        if view.game.is_holdem and has_own_strategy(self.policy):
            verdict = verdict._replace(grid=range_grid(self.policy, view, context))
        return verdict._replace(
            reason=explain(verdict, self._subject, usual, equity, reasons.get("read"))
        )

    def _solved_for(self, view: View) -> str:
        later = ", with later streets simplified" * (view.round + 1 < view.game.rounds)
        return f"Solved for the ranges with which sound play comes here{later}."


def _alike(view: View, played: Action, actions: Iterable[Action]) -> list[Action]:
    """Those that count as `played`, the nearest in size first."""

    def factor(action: Action) -> float:
        small, large = sorted(it.to - view.betting.top for it in (action, played))
        return 1 if action == played else large / small if small > 0 else math.inf

    return sorted([it for it in actions if factor(it) <= SAME_SIZE], key=factor)


def _takes(decision: Decision, view: View, played: Action) -> bool:
    chances = decision.probabilities
    return sum(chances[it] for it in _alike(view, played, chances)) >= REAL_CHANCE


def _is_worst(options: list[Option], played: Action, margin: float) -> bool:
    """Whether `played` is clearly worse than each of the judge's main choices, as values tell."""
    [worth] = [it.ev for it in options if it.action == played]
    others = [it.ev for it in main_choices(options) if it.ev is not None]
    return worth is None or all(worth < other - margin for other in others)


def _can_play_out(blueprint: BlueprintPolicy, view: View) -> bool:
    return view.game.is_holdem and blueprint.fits(view.game)
