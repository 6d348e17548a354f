"""One key at GTO Wizard: its open hands and its totals, shared by the tables that play them."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from http import HTTPStatus
from itertools import count
from typing import NamedTuple
from urllib.parse import quote

from regretless.adapters.pacing import Backoff
from regretless.adapters.venues.common.frames import MALFORMED, Frame, chips
from regretless.adapters.venues.common.http import (
    Credential,
    FateUnknown,
    HttpClient,
    NotSent,
    Response,
)
from regretless.adapters.venues.common.keys import (
    GTOWIZARD_KEY,
    checked_url,
    from_environment,
    refused,
)
from regretless.adapters.venues.common.offers import Reply
from regretless.adapters.venues.common.table import VenueClient
from regretless.adapters.venues.gtowizard.protocol import (
    GAME_NAME,
    OPPONENT,
    action_body,
    actions_in,
    awaits_us,
    is_over,
)
from regretless.adapters.venues.settings import MOST_HANDS_AT_ONCE, VenueSettings
from regretless.games.support.errors import BadInput, Malformed, RegretlessError
from regretless.games.support.text import quoted

LIVE_URL = "https://researcher.gtowizard.com"
LONGEST_REPLY = 180.0  # seconds, as in the official client
_OF_THIS_GAME = f"?game_name={quote(GAME_NAME)}"


class Rejected(Exception):
    """The action was understood, and not played."""


class Totals(NamedTuple):
    hands: int
    chips: int


class Account(VenueClient):
    venue = OPPONENT

    def __init__(self, settings: VenueSettings) -> None:
        url = checked_url(settings.url or LIVE_URL, "http", "https")
        if not 1 <= settings.hands_at_once <= MOST_HANDS_AT_ONCE:
            raise BadInput(f"--hands-at-once must be from 1 to {MOST_HANDS_AT_ONCE}")
        key = from_environment(GTOWIZARD_KEY, "the key that GTO Wizard approved")
        super().__init__(settings, key)
        self._http = HttpClient(url, self._trace, Credential(key, "X-API-KEY", ""), LONGEST_REPLY)
        self._path = url.path.rstrip("/")
        self.hand_numbers = count()
        self._wanted = math.inf if settings.hands is None else settings.hands
        self._taken: set[int] = set()  # the hands that a table is playing
        self._left_open: list[Frame] = []  # by an earlier run, or by a deal whose reply was lost
        self._totals: Totals | None = None  # the venue's, with the results that we have since seen
        self._wires = asyncio.Semaphore(settings.hands_at_once)
        self._starting, self._catching_up = asyncio.Lock(), asyncio.Lock()
        self._tables, self._started = 0, False

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """For as long as one table plays. If it fails, the others stop after their hands."""
        if not self._tables:
            self._trace.open()
        self._tables += 1
        try:
            yield
        except (RegretlessError, *MALFORMED) as error:
            self._wanted = -math.inf
            if isinstance(error, RegretlessError):
                raise
            raise Malformed(f"cannot read what {OPPONENT} sent: {error!r}") from error
        finally:
            self._tables -= 1
            if not self._tables:
                self._trace.close()

    async def next_hand(self) -> Frame | None:
        """A hand that was left open, or else a new one. None once enough have been dealt."""
        async with self._starting:
            if self._wanted > 0 and not self._started:
                await self._catch_up()
                self._started = True
        if self._wanted <= 0:
            return None
        self._wanted -= 1
        backoff = Backoff(2, 15)
        while not self._left_open:
            response = await self._post("/hands", {"game_name": GAME_NAME}, backoff)
            if response and response.status == HTTPStatus.OK:
                return response.body
            if response and response.status != HTTPStatus.CONFLICT and not _is_busy(response):
                raise RegretlessError(f"{OPPONENT} deals no hand: {_why(response)}")
            await self._wait(backoff, response)
            await self._catch_up()
        frame = self._left_open.pop(0)
        self._taken.add(frame["hand_id"])
        self.ledger.counts["resumed_hands"] += 1
        self.ledger.unresolved_error = None
        return frame

    async def act(self, frame: Frame, reply: Reply) -> Frame | None:
        """The hand's next frame, or None if it has ended and its result was lost."""
        hand_id, backoff = int(frame["hand_id"]), Backoff(2, 15)
        while True:
            response = await self._post(f"/hands/{hand_id}/act", action_body(reply), backoff)
            if response and response.status == HTTPStatus.OK:
                return response.body
            if response and response.status != HTTPStatus.CONFLICT and not _is_busy(response):
                raise Rejected(_why(response))
            # Only the engine itself says 503. Behind any other failure it may still be at work.
            turned_away = response and response.status == HTTPStatus.SERVICE_UNAVAILABLE
            await self._wait(backoff, response)
            later = await self._await_change(frame, 0 if turned_away else LONGEST_REPLY)
            if later is None:  # so another is dealt in its place
                self.ledger.fault("unrecorded_hands", "a hand's last reply was lost", hand=hand_id)
                self._taken.discard(frame["hand_id"])
                self._wanted += 1
            if later is not frame:
                return later

    async def _await_change(self, frame: Frame, seconds: float) -> Frame | None:
        """The hand as it goes on, None if it is over, or `frame` if nothing happens in time."""
        backoff = Backoff(2, 60)
        while (later := (await self._catch_up()).get(frame["hand_id"])) is not None:
            moved_on = actions_in(later) != actions_in(frame)
            if moved_on and awaits_us(later):
                return later
            if not moved_on and backoff.waited >= seconds:
                return frame
            await self._back_off(backoff, "the fate of an action is unclear")
        return None

    async def _catch_up(self) -> dict[int, Frame]:
        """The open hands, by id. No reply may be on its way, or a hand could be counted twice."""
        async with self._catching_up, AsyncExitStack() as wires:
            for _ in range(self.settings.hands_at_once):
                await wires.enter_async_context(self._wires)
            listed = await self._get("/hands/in-progress")
            if not isinstance(listed.json, list):
                raise RegretlessError(f"{OPPONENT} lists no hands: {_why(listed)}")
            hands = {it["hand_id"]: it for it in listed.json}
            self._reconcile((await self._get("/results")).body)
            self._left_open = [
                it for it in hands.values() if it["hand_id"] not in self._taken and awaits_us(it)
            ]
        return hands

    def _reconcile(self, results: Frame) -> None:
        """What hands with no record came to, if the venue's totals are there and up to date."""
        with suppress(*MALFORMED):
            totals = Totals(int(results["total_hands"]), chips(results["chips_won_loss"]))
            known = self._totals or totals
            if totals.hands >= known.hands:
                self.ledger.missed(totals.chips - known.chips)
                self._totals = totals

    async def _post(self, path: str, body: Frame, backoff: Backoff) -> Response | None:
        """None if the request's fate is unknown. It is repeated only if it was not carried out."""
        while True:
            try:
                async with self._wires:
                    response = self._checked(await self._http.post(self._path + path, body))
                    if response.status == HTTPStatus.OK:
                        if not response.body:  # it was cut short
                            return None
                        self._note(response.body)
            except NotSent as error:
                await self._back_off(backoff, str(error))
            except FateUnknown:
                return None
            else:
                if response.status != HTTPStatus.TOO_MANY_REQUESTS:
                    return response
                await self._wait(backoff, response)

    async def _get(self, path: str) -> Response:
        backoff = Backoff(2, 15)
        while True:
            try:
                response = self._checked(await self._http.get(self._path + path + _OF_THIS_GAME))
            except (NotSent, FateUnknown) as error:
                await self._back_off(backoff, str(error))
                continue
            if response.status != HTTPStatus.TOO_MANY_REQUESTS and not _is_busy(response):
                return response
            await self._wait(backoff, response)

    async def _wait(self, backoff: Backoff, failure: Response | None) -> None:
        self.ledger.unresolved_error = f"{OPPONENT} gave {_why(failure)}"
        limited = failure is not None and failure.status == HTTPStatus.TOO_MANY_REQUESTS
        await self._back_off(backoff, _why(failure), limited, failure.seconds() if failure else 0)

    def _checked(self, response: Response) -> Response:
        self._reached = True
        if response.status == HTTPStatus.UNAUTHORIZED:
            raise refused(OPPONENT, GTOWIZARD_KEY)
        return response

    def _note(self, frame: Frame) -> None:
        self.ledger.unresolved_error = None
        self._taken.add(frame["hand_id"])
        if is_over(frame):
            self._taken.remove(frame["hand_id"])
            if totals := self._totals:
                won = chips(frame["game_state"]["winnings"])
                self._totals = Totals(totals.hands + 1, totals.chips + won)


def _is_busy(response: Response) -> bool:
    return response.status >= HTTPStatus.INTERNAL_SERVER_ERROR


def _why(response: Response | None) -> str:
    if response is None:
        return "no reply"
    detail = response.body.get("detail")
    return f"HTTP {response.status}" + (f", {quoted(str(detail), 200)}" if detail else "")
