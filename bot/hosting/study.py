"""What the house teaches: its read of a player, its bots' reasons, and reviews of play."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from regretless.adapters.websocket.messages import Message, Refusal
from regretless.bot.hosting.players import Guest
from regretless.bot.session.worker import Worker
from regretless.bot.study.review import review
from regretless.games.cards import CARD_NAMES
from regretless.games.notation.json_hands import note_to_json
from regretless.games.notation.pictures import describe_action
from regretless.games.positions import street_name
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.support.errors import describe_fault
from regretless.policies.registry import load_policy

log = logging.getLogger(__name__)

_STATISTICS = ("hands", "vpip", "pfr", "three_bet")
RAREST_OPTION = 0.005
REVIEWER = "agent"
_SPOTS_SHOWN = 10


def shown_to(position: int | None, hand: HandRecord, studied: Sequence[int] = ()) -> HandRecord:
    """The hand as a seat saw it, plus the cards and notes of the bots at `studied`."""
    seen = hand.seen_by(position)
    if not studied:
        return seen
    holes = [hand.holes[at] if at in studied else hole for at, hole in enumerate(seen.holes)]
    steps = hand.betting.steps()
    notes = [note for note in hand.notes if steps[note.step][0].actor in studied]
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


def explain_decisions(hand: HandRecord) -> list[dict[str, Any]]:
    """Each of a hand's notes in words and big blinds."""
    return [_explain(hand, note) for note in hand.notes]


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
        "reasons": note_to_json(note).get("reasons", {}),
        "fallback": note.fallback is not None,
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
    for spot in report["spots"]:  # leave out the many sizes that it weighed and would never play
        spot["options"] = [
            it for it in spot["options"] if it["played"] or it["probability"] >= RAREST_OPTION
        ]
    return report


class Reviews:
    def __init__(self) -> None:
        self._worker = Worker("reviews")
        self._pending: dict[Guest, asyncio.Task[None]] = {}

    def start(self, guest: Guest) -> None:
        if not guest.person:
            raise Refusal("no_review", "only a person's hands are kept for review")
        if not guest.history:
            raise Refusal("no_review", "play a hand first")
        if guest not in self._pending:
            self._pending[guest] = asyncio.create_task(self._review(guest))

    def close(self) -> None:
        for task in self._pending.values():
            task.cancel()
        self._worker.stop()

    async def _review(self, guest: Guest) -> None:
        hands = list(guest.history)
        try:
            report = await self._worker.submit(lambda: review_hands(hands, guest.name))
            guest.send({"type": "review", "reviewer": REVIEWER, "review": report})
        except Exception as error:
            log.warning("a review failed", extra={"reason": describe_fault(error)})
            guest.send(Refusal("no_review", "the review failed; the host can see why").message())
        finally:
            del self._pending[guest]
