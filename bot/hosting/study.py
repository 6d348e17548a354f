"""What the house teaches: its read of a player, its bots' reasons, and reviews of play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from regretless.adapters.websocket.messages import Message
from regretless.bot.study.grid import RARE, range_grid
from regretless.bot.study.review import Reviewer, review
from regretless.bot.study.verdicts import Spot
from regretless.games.cards import CARD_NAMES
from regretless.games.holdings import CLASS_OF_HOLDING, PREFLOP_CLASSES, preflop_class_name
from regretless.games.notation.pictures import describe_action
from regretless.games.notation.reasons import RAREST_OPTION, reasons_in_words
from regretless.games.policy import Context, Policy
from regretless.games.positions import street_name
from regretless.games.record import DecisionNote, HandRecord
from regretless.policies.registry import load_policy

_STATISTICS = ("hands", "vpip", "pfr", "three_bet")
REVIEWER = "agent"
_SPOTS_SHOWN = 10


def shown_to(position: int | None, hand: HandRecord, studied: Sequence[int] = ()) -> HandRecord:
    """The hand as a seat saw it, plus the cards and notes of the bots at `studied`."""
    seen = hand.seen_by(position)
    if not studied:
        return seen
    holes = [hand.holes[at] if at in studied else hole for at, hole in enumerate(seen.holes)]
    steps = hand.betting.steps()
    notes = [note for note in hand.notes if steps[note.step][0].actor in (position, *studied)]
    return replace(seen, holes=tuple(holes), notes=tuple(notes))


def reads_message(name: str, profiles_by_bot: Mapping[str, Mapping[str, Any]]) -> Message:
    reads = [
        {"bot": bot, **read}
        for bot, profiles in profiles_by_bot.items()
        if (read := public_read(profiles.get(name)))
    ]
    return {"type": "reads", "reads": reads}


def public_read(profile: object) -> dict[str, Any]:
    """Only fields that follow from public play: what a read has earned depends on hidden cards."""
    if not isinstance(profile, Mapping):
        return {}
    streets = profile.get("thresholds")
    return {
        "type": str(profile.get("type", "unknown")),
        **{key: _figure(profile.get(key)) for key in _STATISTICS},
        "thresholds": {
            str(street): {key: _figure(pair.get(key)) for key in ("alpha", "beta")}
            for street, pair in (streets.items() if isinstance(streets, Mapping) else ())
            if isinstance(pair, Mapping)
        },
    }


def explain_decisions(hand: HandRecord, studied: Sequence[int]) -> list[dict[str, Any]]:
    """The notes of the bots at `studied`, in words and big blinds."""
    steps = hand.betting.steps()
    return [_explain(hand, it) for it in hand.notes if steps[it.step][0].actor in studied]


def _explain(hand: HandRecord, note: DecisionNote) -> dict[str, Any]:
    before, played = hand.betting.steps()[note.step]
    total = sum(note.probabilities.values())
    options = [
        {
            "action": describe_action(before, action, ending=""),
            "probability": _figure(weight / total),
            "ev_bb": _figure(note.evs[action] / hand.game.big_blind)
            if action in note.evs
            else None,
            "played": action == played,
        }
        for action, weight in sorted(note.probabilities.items(), key=lambda pair: -pair[1])
        if weight / total >= RAREST_OPTION or action == played
    ]
    return {
        "name": hand.names[before.actor],
        "cards": [CARD_NAMES[card] for card in hand.holes[before.actor]],
        "street": street_name(hand.game, before.round),
        "options": options,
        "reason": "It gave no answer in time."
        if note.fallback
        else reasons_in_words(note.reasons, before),
    }


def _figure(value: Any) -> float | None:
    """A number that JSON can hold, or None."""
    try:
        return round(float(value), 3) if abs(value) < 1e18 else None
    except (TypeError, ValueError):
        return None


def review_hands(hands: list[HandRecord], player: str) -> dict[str, Any]:
    """A fresh policy is given only what the player saw, so a review can reveal nothing more."""
    policy = load_policy(REVIEWER)
    try:
        report = review(hands, player, policy, top=_SPOTS_SHOWN).to_json()
    finally:
        policy.close()
    return report | {"spots": [*map(_trimmed, report["spots"])]}


class Coach:
    """The review of each hand as it ends. Like any review, it learns the opponents as it goes."""

    def __init__(self, player: str, grids: bool = True) -> None:
        self._player, self._grids = player, grids

    @cached_property
    def _policy(self) -> Policy:
        return load_policy(REVIEWER)

    @cached_property
    def _reviewer(self) -> Reviewer:
        return Reviewer(self._player, self._policy, think=0, seed=0, top=1)

    def verdict(self, hand: HandRecord) -> dict[str, Any]:
        spots = [self._judged(spot) for spot in self._reviewer.spots(hand)]
        self._reviewer.add(hand)
        return {"hand": hand.number, "spots": spots}

    def _judged(self, spot: Spot) -> dict[str, Any]:
        return _trimmed(spot.to_json()) | {
            "disagrees": spot.disagrees,
            "reason": reasons_in_words(spot.decision.reasons, spot.view.betting),
            "grid": self._grid(spot) if self._grids and spot.view.game.is_holdem else None,
        }

    def _grid(self, spot: Spot) -> dict[str, Any] | None:
        """By class of hand, how often it folds, calls and raises. None off its usual lines."""
        view = spot.view
        grid = range_grid(self._policy, view, Context.seeded(0))
        kinds = grid.probabilities @ [[it.kind == kind for kind in "fcr"] for it in grid.actions]
        cells = {
            preflop_class_name(cell): kinds[cell].round(2).tolist()
            for cell in range(PREFLOP_CLASSES)
            if grid.presence[cell] >= RARE
        }
        held = preflop_class_name(int(CLASS_OF_HOLDING[view.game.holdings.index(view.hole)]))
        return {"cells": cells, "held": held} if cells else None


def _trimmed(spot: dict[str, Any]) -> dict[str, Any]:
    """Without the many sizes that the reviewer weighed and would never play."""
    options = [it for it in spot["options"] if it["played"] or it["probability"] >= RAREST_OPTION]
    return spot | {"options": options}
