"""Hands against GTO Wizard. Each table plays one at a time, so a policy never sees two mixed."""

import time
from collections.abc import AsyncGenerator, Mapping
from typing import Any

from regretless.adapters.table import Event, Table, Turn
from regretless.adapters.venues.common.frames import Frame
from regretless.adapters.venues.gtowizard.account import LONGEST_REPLY, Account, Rejected
from regretless.adapters.venues.gtowizard.protocol import (
    OPPONENT,
    is_over,
    offer_in,
    result_in,
    view_in,
)
from regretless.adapters.venues.settings import VenueSettings
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import RegretlessError

CLOCK = 60.0  # none is stated; this keeps a stuck policy from holding the hand for ever


def gto_wizard_tables(settings: VenueSettings) -> list[Table]:
    account = Account(settings)
    return [GtoWizardTable(account, reports=not at) for at in range(settings.hands_at_once)]


class GtoWizardTable(Table):
    default_think = 1.0
    default_idle = 1200.0
    longest_wait = LONGEST_REPLY
    knows_names = False  # a profile from other runs, or of another version, would colour the score

    def __init__(self, account: Account, reports: bool) -> None:
        self._account, self._ledger, self._reports = account, account.ledger, reports
        self._action, self._dealing = CALL, False

    @property
    def game(self) -> Game:
        return HUNL

    @property
    def in_hand(self) -> bool:
        return self._dealing

    @property
    def unresolved_error(self) -> str | None:
        """A table that leaves between two hands has met with none."""
        return self._ledger.unresolved_error if self._dealing else None

    def summary(self) -> Mapping[str, Any] | None:
        return self._ledger.summary("resumed_hands", "unrecorded_hands") if self._reports else None

    async def act(self, turn: Turn, action: Action) -> None:
        self._action = action

    async def events(self) -> AsyncGenerator[Event, None]:
        with self._account.in_use():
            self._dealing = True
            while frame := await self._account.next_hand():
                number = next(self._account.hand_numbers)
                position = 0  # if we have no turn, the button folded to our big blind
                while frame and not is_over(frame):
                    view = view_in(frame, number)
                    position = view.position
                    yield (turn := Turn(view, time.monotonic() + CLOCK))
                    frame = await self._answer(frame, turn)
                ended = [result_in(frame, number, position)] if frame else []
                events = [*self._ledger.take_events(), *ended]  # first, what lost hands came to
                while events:
                    self._dealing = len(events) > 1
                    yield events.pop(0)
                self._dealing = True
            self._dealing = False

    async def _answer(self, frame: Frame, turn: Turn) -> Frame | None:
        offer = offer_in(frame)
        reply = offer.reply(turn.view.betting, self._action)
        try:
            return await self._account.act(frame, reply)
        except Rejected as error:
            self._ledger.fault("rejections", f"{OPPONENT} rejected our action", why=error)
        try:
            return await self._account.act(frame, offer.instead_of(reply))
        except Rejected as error:  # the score is public, so playing on blindly would do harm
            raise RegretlessError(f"{OPPONENT} rejects our actions: {error}") from error
