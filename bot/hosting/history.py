"""A person's own play, as they are shown it: totals, sittings, hands, verdicts and reviews."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import Message, Refusal
from regretless.adapters.websocket.requests import Lookup
from regretless.bot.hosting.people import People, Played
from regretless.bot.hosting.players import Guest
from regretless.bot.hosting.settings import TableSettings
from regretless.bot.hosting.study import judge_hand, review_hands
from regretless.games.cards import format_cards
from regretless.games.record import HandRecord
from regretless.games.support.errors import describe_fault
from regretless.replays.viewer.frames import hand_frames

log = logging.getLogger(__name__)

HANDS_REVIEWED = 500
_HANDS_LISTED = 50
_SITTINGS_LISTED = 200


class History:
    """Reviews and verdicts are made off the event loop, each kind one at a time."""

    def __init__(self, people: People) -> None:
        self.people = people
        self._reviews, self._verdicts = _Jobs("reviews"), _Jobs("verdicts")

    def close(self) -> None:
        self._reviews.stop()
        self._verdicts.stop()
        self.people.close()

    def greet(self, guest: Guest, settings: TableSettings) -> None:
        """What a person who sits down, or reloads, has to find again."""
        self._send_winnings(guest, settings)
        if guest.person and (reads := self.people.reads(guest.person)):
            guest.send({"type": "reads", "reads": reads})
        if guest.verdict is not None:
            guest.send(guest.verdict)

    def add(self, guest: Guest, sitting: str, settings: TableSettings, played: Played) -> None:
        """A hand that has ended, holding only what this person may see."""
        assert guest.person is not None
        hand, position = played
        about = {"date": hand.origin.date, "table": hand.origin.table}
        about |= {"game": settings.game.describe(), "stacks": settings.stacks.value}
        self.people.add_hand(guest.person, sitting, about, played)
        unit = 1 if settings.counts_chips else hand.game.big_blind
        guest.account.winnings.add(hand.net[position] / unit)
        self._send_winnings(guest, settings)
        if settings.study:
            self._judge(guest, hand, position)

    def answer(self, lookup: Lookup, person: str | None, link: Link) -> None:
        if person is None:
            raise Refusal("no_review", "only a person's hands are kept")
        if lookup.kind == "history":
            sittings, reads = self.people.sittings(person), self.people.reads(person)
            listed = {"sittings": sittings[:_SITTINGS_LISTED], "totals": _totals(sittings)}
            link.send({"type": "history", **listed, "reads": reads})
        else:
            self._answer_from_hands(lookup, person, link)

    def _answer_from_hands(self, lookup: Lookup, person: str, link: Link) -> None:
        most = {"sitting": _HANDS_LISTED + 1, "replay": 1, "review": HANDS_REVIEWED}[lookup.kind]
        if not (hands := self.people.hands(person, lookup.sitting, lookup.number, most)):
            raise Refusal("no_review", "play a hand first")
        about = {"type": lookup.kind, "sitting": lookup.sitting}
        if lookup.kind == "sitting":
            rows = [_row(*played) for played in hands[:_HANDS_LISTED]]
            earlier = hands[-1][0].number if hands[_HANDS_LISTED:] else None
            link.send(about | {"hands": rows, "earlier": earlier})
        elif lookup.kind == "replay":
            link.send(about | {"hand": hands[0][0].number, "frames": hand_frames(*hands[0])})
        else:
            review = partial(_review, hands[::-1], self._reviews.end_if_stopped)
            self._reviews.start(person, lambda: about | {"review": review()}, link.send)

    def _send_winnings(self, guest: Guest, settings: TableSettings) -> None:
        totals = _totals(self.people.sittings(guest.person or ""))
        unit = "chips" if settings.counts_chips else "bb"
        guest.send({**guest.account.winnings.message(), "unit": unit, "totals": totals})

    def _judge(self, guest: Guest, hand: HandRecord, position: int) -> None:
        def judge() -> Message:
            spots = judge_hand(hand, hand.names[position])
            return {"type": "verdict", "hand": hand.number, "spots": spots}

        def tell(verdict: Message) -> None:
            guest.verdict = verdict
            guest.send(verdict)

        self._verdicts.start(guest, judge, tell)


class _Jobs:
    """One for each asker at most: a new one takes the place of the last."""

    def __init__(self, name: str) -> None:
        # Not a daemon: one that is inside compiled code as Python exits aborts the process.
        self._thread, self._stopped = ThreadPoolExecutor(1, name), False
        self._open: dict[object, asyncio.Future[Message]] = {}

    def start(
        self, asker: object, work: Callable[[], Message], send: Callable[[Message], None]
    ) -> None:
        def deliver(done: asyncio.Future[Message]) -> None:
            if self._open.get(asker) is not done:
                return
            del self._open[asker]
            if isinstance(error := done.exception(), Exception):
                log.warning("a review failed", extra={"reason": describe_fault(error)})
                send(Refusal("no_review", "the review failed; the host can see why").message())
            else:
                send(done.result())

        if self._stopped:
            return
        if asker in self._open:
            self._open[asker].cancel()
        self._open[asker] = asyncio.wrap_future(self._thread.submit(work))
        self._open[asker].add_done_callback(deliver)

    def stop(self) -> None:
        while self._open:
            self._open.popitem()[1].cancel()
        self._stopped = True
        self._thread.shutdown(wait=False, cancel_futures=True)

    def end_if_stopped(self, _done: int) -> None:
        """For a long job to call as it goes."""
        if self._stopped:
            raise CancelledError


def _review(played: list[Played], progress: Callable[[int], None]) -> dict[str, Any]:
    """Under the latest name, in case they changed it on the way."""
    name = played[-1][0].names[played[-1][1]]
    hands = [
        replace(hand, names=(*hand.names[:at], name, *hand.names[at + 1 :])) for hand, at in played
    ]
    return review_hands(hands, name, progress)


def _totals(sittings: list[dict[str, Any]]) -> dict[str, dict[str, float]]:
    """A knockout's chips are not a cash game's, so the two are never added."""
    totals: dict[str, dict[str, float]] = {}
    for sitting in sittings:
        kind = "knockout" if sitting["stacks"] == "knockout" else "cash"
        total = totals.setdefault(kind, {"hands": 0, "net": 0})
        total["hands"] += sitting["hands"]
        total["net"] += sitting["net"]
    return totals


def _row(hand: HandRecord, position: int) -> Message:
    cards = {"hole": format_cards(hand.holes[position]), "board": format_cards(hand.board)}
    return {"hand": hand.number, **cards, "net": hand.net[position]}
