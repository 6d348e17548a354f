"""A match with Slumbot. It waits for us, so nothing happens here between requests."""

import os
import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import closing
from http import HTTPStatus
from typing import Any

from regretless.adapters.pacing import Backoff
from regretless.adapters.table import Event, Turn
from regretless.adapters.venues.common.frames import MALFORMED, Frame
from regretless.adapters.venues.common.http import FateUnknown, HttpClient, NotSent
from regretless.adapters.venues.common.keys import SLUMBOT_PASSWORD, checked_url
from regretless.adapters.venues.common.table import VenueTable
from regretless.adapters.venues.settings import VenueSettings
from regretless.adapters.venues.slumbot.protocol import SlumbotProtocol
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL
from regretless.games.support import product
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

LIVE_URL = "https://slumbot.com/slumbot/api/"
_USER = "SLUMBOT_USERNAME"


class Refused(Exception):
    """Slumbot understood the request and did not carry it out."""


class SlumbotTable(VenueTable):
    venue = "Slumbot"
    default_think = 1.0
    default_idle = 1200.0

    def __init__(self, settings: VenueSettings) -> None:
        url = checked_url(settings.url or LIVE_URL, "http", "https")
        user, password = os.environ.get(_USER, "").strip(), os.environ.get(SLUMBOT_PASSWORD, "")
        if bool(user) != bool(password):
            raise BadInput(
                f"set both {_USER} and {SLUMBOT_PASSWORD}, or neither to play as a guest"
            )
        super().__init__(settings, password)
        self._login = {"username": user, "password": password} if user else None
        self._path = url.path.rstrip("/")
        self._http = HttpClient(url, self._trace)
        self._protocol = SlumbotProtocol(self.ledger, product.NAME)
        self._backoff = Backoff(1, 60)
        self._action = CALL
        self._dealing = False

    @property
    def game(self) -> Game:
        return HUNL

    @property
    def in_hand(self) -> bool:
        return self._dealing

    def summary(self) -> Mapping[str, Any]:
        return self.ledger.summary("abandoned_hands")

    async def act(self, turn: Turn, action: Action) -> None:
        self._action = action

    async def events(self) -> AsyncGenerator[Event, None]:
        with closing(self._trace):
            self._trace.open()
            while True:
                events = await self._deal()
                while events:
                    event = events.pop(0)
                    self._dealing = bool(events) or isinstance(event, Turn)
                    yield event
                    if isinstance(event, Turn):
                        events = await self._answer(event)
                self._dealing = False

    async def _deal(self) -> list[Event]:
        while True:
            try:
                if self._login and not self._protocol.token:
                    await self._log_in(self._login)
                return self._read(await self._post("new_hand", self._protocol.new_hand()))
            except (Refused, FateUnknown) as error:
                if isinstance(error, Refused):  # the token has lapsed, most likely
                    self._protocol.forget_session()
                self.ledger.error(self.venue, error)
                await self._back_off(self._backoff, str(error))

    async def _log_in(self, login: Frame) -> None:
        try:
            await self._post("login", login)
        except Refused:
            raise BadInput(
                f"Slumbot refused the login: check {_USER} and {SLUMBOT_PASSWORD}"
            ) from None

    async def _answer(self, turn: Turn) -> list[Event]:
        """Slumbot would take a repeated action for a new one, so any doubt costs the hand."""
        action, betting = self._action, turn.view.betting
        try:
            try:
                return self._read(await self._post("act", self._protocol.act(turn, action)))
            except Refused as error:
                self.ledger.fault("rejections", "Slumbot rejected our action", why=error)
                humbler = CALL if action.kind == "r" else betting.check_or_fold()
                return self._read(await self._post("act", self._protocol.act(turn, humbler)))
        except (Refused, FateUnknown) as error:
            self.ledger.fault("abandoned_hands", "abandoning the hand", why=error)
            self._dealing = False
            await self._back_off(self._backoff, str(error))
            return []

    def _read(self, reply: Frame) -> list[Event]:
        try:
            events = self._protocol.feed(reply, time.monotonic())
        except MALFORMED as error:
            raise FateUnknown(f"its reply is not a hand: {error!r}") from error
        self._reached, self.ledger.unresolved_error = True, None
        if not isinstance(events[-1], Turn):
            self._backoff.reset()
        return events

    async def _post(self, endpoint: str, body: Frame) -> Frame:
        """Repeats a request only if it cannot have been carried out."""
        self._secrets.session = body.get("token") or ""
        while True:
            try:
                response = await self._http.post(f"{self._path}/{endpoint}", body)
            except NotSent as error:
                await self._back_off(self._backoff, str(error))
                continue
            if response.status != HTTPStatus.TOO_MANY_REQUESTS:
                break
            await self._back_off(self._backoff, "HTTP 429", True, response.seconds())
        self._protocol.take_token(response.body)
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise FateUnknown(f"HTTP {response.status}")
        if message := response.body.get("error_msg"):
            raise Refused(quoted(self._secrets.strike(str(message)), 200))
        if response.status != HTTPStatus.OK:
            raise Refused(f"HTTP {response.status} from {quoted(self._path)}")
        if not response.body:
            raise FateUnknown("its reply is not JSON, or was cut short")
        return response.body
