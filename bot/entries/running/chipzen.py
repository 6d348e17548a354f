"""A policy behind the callbacks of Chipzen's SDK. An entry's `main.py` passes them on."""

import asyncio
import dataclasses
import logging
import os
import threading
import time
from collections.abc import Coroutine
from contextlib import chdir
from pathlib import Path
from typing import Any, TypeVar

import chipzen
from websockets.exceptions import ConnectionClosed, WebSocketException

from regretless.adapters.pacing import Backoff
from regretless.adapters.table import HandEnded, HandsMissed
from regretless.adapters.venues.chipzen.hands import SHORTEST_CLOCK_MS, MatchHands, offer_in
from regretless.adapters.venues.chipzen.match import CLOSED_FOR_GOOD
from regretless.adapters.venues.common.frames import MALFORMED, Frame
from regretless.adapters.venues.common.keys import KEY_REFUSED
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.common.offers import Reply
from regretless.adapters.venues.common.protocol import thinking_time
from regretless.bot.entries.manifest import Manifest, working_folder
from regretless.bot.entries.running.output import run_and_report
from regretless.bot.seat import Seat
from regretless.bot.session.report import Report
from regretless.bot.session.thinker import Thinker
from regretless.games.support.errors import BadInput, RegretlessError

Result = TypeVar("Result")

_GRACE = 30.0  # seconds of waiting to redial, over the whole match


class HostedPlayer:
    """The SDK sets no deadline and runs its hooks on its event loop, so the policy runs apart."""

    def __init__(self, folder: Path) -> None:
        entry, self._ledger = Manifest.load(folder), SeatLedger()
        self._hands, self._clock = MatchHands(self._ledger), SHORTEST_CLOCK_MS / 1000
        self.report = Report(entry.policy, entry.match_seed())
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        with chdir(working_folder(folder)):
            self._thinker = Thinker(Seat(entry.policy, entry.new_policy(), self.report.seed))
            self._wait_for(self._thinker.prepare(entry.game))

    def seated(self, frame: Frame) -> None:
        self._hands.seated(frame)
        self._clock = (frame.get("turn_timeout_ms") or 1000 * self._clock) / 1000

    def round_start(self, frame: Frame) -> None:
        self._hands.round_start(frame)

    def phase_change(self, frame: Frame) -> None:
        self._hands.phase_change(frame)

    def round_result(self, frame: Frame) -> None:
        self._hands.round_result(frame)
        self._take_results()

    def match_end(self, frame: Frame) -> None:
        self._hands.match_end(frame)
        self._take_results()

    def decide(self, state: chipzen.GameState) -> chipzen.Action:
        deadline, request = time.monotonic() + thinking_time(self._clock), _as_request(state)
        offer = offer_in(request)
        try:
            spot = self._hands.turn(request)
        except MALFORMED as error:
            self._ledger.fault("unreadable_turns", "cannot read our turn", why=repr(error))
            spot = offer.give_up()
        if not isinstance(spot, Reply):
            choice = self._wait_for(self._thinker.choose(spot, deadline))
            self.report.add_choice(choice)
            spot = offer.reply(spot.betting, choice.action)
        return chipzen.Action(action=spot.name, amount=spot.amount or 0)

    def close(self) -> Report:
        opponents = self._wait_for(self._thinker.opponents())
        self.report.opponents.update(opponents or {})
        self.report.tables = [self._ledger.summary()]
        self._wait_for(self._thinker.close())
        return self.report

    def _take_results(self) -> None:
        for event in self._ledger.take_events():
            if isinstance(event, HandEnded):
                self.report.add_hand(event.hand, event.position)
                self._loop.call_soon_threadsafe(self._thinker.observe, event.hand, event.position)
            elif isinstance(event, HandsMissed):
                self.report.net += event.net

    def _wait_for(self, work: Coroutine[Any, Any, Result]) -> Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()


def _as_request(state: chipzen.GameState) -> Frame:
    """The `turn_request` that the SDK took apart."""
    cards = {"your_hole_cards": state.hole_cards, "board": state.board}
    fields = {it.name: getattr(state, it.name) for it in dataclasses.fields(state)}
    fields |= {name: list(map(str, held)) for name, held in cards.items()}
    return {"seat": state.your_seat, "valid_actions": state.valid_actions, "state": fields}


def serve(bot_class: type[chipzen.Bot], folder: Path) -> int:
    """Play the one match that the platform names in the environment. Returns the exit status."""

    def play() -> Report:
        if not (url := os.environ.get("CHIPZEN_WS_URL")):
            raise BadInput("set CHIPZEN_WS_URL, as the platform does, to the address of a match")
        keys = {name: os.environ.get(f"CHIPZEN_{name.upper()}") for name in ("token", "ticket")}
        os.chdir(working_folder(folder))
        bot = bot_class()
        failure = asyncio.run(_play_match(url, bot, {k: key or None for k, key in keys.items()}))
        report: Report = bot.player.close()
        report.error = failure
        report.finish("an error" if failure else "the match is over")
        return report

    return run_and_report(play)


async def _play_match(url: str, bot: chipzen.Bot, keys: Frame) -> RegretlessError | None:
    """Redial here: the SDK would retry a refused key for ever, and give up on a polite close."""
    logging.getLogger("chipzen").addFilter(lambda record: "giving up" not in record.getMessage())
    why, backoff = "the socket closed", Backoff(0.25, 2)
    while backoff.waited < _GRACE:
        try:
            if await chipzen.run_bot(url, bot, max_retries=0, **keys) is not None:
                return None
        except (OSError, WebSocketException) as error:
            code = error.rcvd.code if isinstance(error, ConnectionClosed) and error.rcvd else 0
            if code in CLOSED_FOR_GOOD:
                return RegretlessError(f"the match is closed to us: code {code}")
            if code in KEY_REFUSED:
                return BadInput("Chipzen refused CHIPZEN_TOKEN or CHIPZEN_TICKET")
            why = type(error).__name__
        await asyncio.sleep(backoff.next())
    return RegretlessError(f"the match did not reach its end: {why}")
