"""Reviewing one player's hands with a policy that sees only what the player saw."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from regretless.bot.decisions import valid_decision
from regretless.bot.seat import Seat
from regretless.bot.study.verdicts import Spot
from regretless.games.policy import Decision, Policy
from regretless.games.positions import POSITION_ORDER
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.support.errors import USER_FAULTS, BadInput, describe_fault
from regretless.games.view import View

_REASONS_KEPT = 10


@dataclass(slots=True)
class Group:
    """The decisions on one street from one position."""

    street: str
    position: str
    decisions: int = 0
    disagreements: int = 0
    ev_loss_bb: float | None = None  # over the disagreements that have EVs
    estimate: bool = False  # whether any of those EVs assumes no more betting

    def add(self, spot: Spot) -> None:
        self.decisions += 1
        if spot.disagrees:
            self.disagreements += 1
            if (loss := spot.ev_loss) is not None:
                self.ev_loss_bb = (self.ev_loss_bb or 0) + loss
                self.estimate |= not spot.decision.reasons.get("solved")


@dataclass(slots=True)
class Review:
    player: str
    hands: int = 0
    groups: list[Group] = field(default_factory=list)  # by street, then position
    spots: list[Spot] = field(default_factory=list)  # the worst, worst first
    left_out: Counter[str] = field(default_factory=Counter)  # hands, by reason

    def to_json(self) -> dict[str, Any]:
        return {
            "player": self.player,
            "hands": self.hands,
            "decisions": sum(group.decisions for group in self.groups),
            "disagreements": sum(group.disagreements for group in self.groups),
            "left_out": dict(self.left_out),
            "groups": [asdict(group) for group in self.groups],
            "spots": [spot.to_json() for spot in self.spots],
        }


def review(
    hands: Iterable[HandRecord],
    player: str,
    policy: Policy,
    *,
    think: float = 0.0,
    seed: int = 0,
    top: int = 20,
) -> Review:
    """The `top` decisions of `player` that `policy` disagrees with most, and counts of the rest."""
    reviewer = Reviewer(player, policy, think=think, seed=seed, top=top)
    for hand in hands:
        reviewer.add(hand)
    return reviewer.result()


class Reviewer:
    """Takes hands in the order of play. A policy that learns hears of each once it is over."""

    def __init__(self, player: str, policy: Policy, *, think: float, seed: int, top: int) -> None:
        self._seat, self._top = Seat(player, policy, seed, think), top
        self._review = Review(player)
        self._groups: dict[tuple[int, int, str], Group] = {}
        self._worst: list[tuple[tuple[float, float], int, Spot]] = []
        self._decisions = 0
        self._prepared: Game | None = None

    def add(self, hand: HandRecord) -> None:
        if self._seat.name not in hand.names:
            return
        position = hand.names.index(self._seat.name)
        seen = replace(hand.seen_by(position), notes=())
        try:
            spots = self.spots(hand)
        except USER_FAULTS as error:
            self._leave_out(str(error) if isinstance(error, BadInput) else describe_fault(error))
        else:
            self._review.hands += 1
            for spot in spots:
                self._count(spot)
        if self._prepared == hand.game and seen.holes[position]:
            self._seat.observe(seen, position)

    def result(self) -> Review:
        groups = [self._groups[key] for key in sorted(self._groups)]
        spots = [spot for *_, spot in sorted(self._worst, reverse=True)]
        return replace(self._review, groups=groups, spots=spots)

    def spots(self, hand: HandRecord) -> list[Spot]:
        """Each of the player's own decisions: not those that a clock or a fallback made."""
        position = hand.names.index(self._seat.name)
        seen = replace(hand.seen_by(position), notes=())
        forced = {note.step for note in hand.notes if note.fallback}
        if not seen.holes[position]:
            raise BadInput("the log does not show the player's cards")
        if hand.game != self._prepared:
            self._seat.policy.prepare(hand.game)
            self._prepared = hand.game
        return [
            Spot(hand, step, view, played, self._ask(view, played))
            for step, (view, played) in enumerate(seen.turns())
            if view.position == position and step not in forced
        ]

    def _ask(self, view: View, played: Action) -> Decision:
        policy, context = self._seat.policy, self._seat.context
        # A policy that searches can put the played size in its tree, and so give it an EV.
        with_played = getattr(policy, "review", None)
        decision = (
            with_played(view, played, context) if with_played else policy.decide(view, context)
        )
        return valid_decision(decision, view.betting)

    def _count(self, spot: Spot) -> None:
        key = spot.view.round, POSITION_ORDER.index(spot.position), spot.street
        self._groups.setdefault(key, Group(spot.street, spot.position)).add(spot)
        self._decisions += 1
        if spot.disagrees:
            keep = heapq.heappush if len(self._worst) < self._top else heapq.heappushpop
            keep(self._worst, (spot.severity, -self._decisions, spot))

    def _leave_out(self, reason: str) -> None:
        left_out = self._review.left_out
        known = reason in left_out or len(left_out) < _REASONS_KEPT
        left_out[reason if known else "other reasons"] += 1
