"""Reviews of a person's session, made one at a time and off the event loop."""

import asyncio
import logging
from typing import Any

from regretless.adapters.websocket.messages import Refusal
from regretless.bot.hosting.display.insight import RAREST_OPTION
from regretless.bot.hosting.players.guest import Guest
from regretless.bot.session.worker import Worker
from regretless.bot.study.review import review
from regretless.games.record import HandRecord
from regretless.games.support.errors import describe_fault
from regretless.policies.registry import load_policy

log = logging.getLogger(__name__)

REVIEWER = "agent"
_SPOTS_SHOWN = 10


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
