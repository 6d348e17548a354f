"""Lineup a policy at a mock, for the tests and for benchmarks.venues."""

import asyncio
import os
import time
from collections import Counter
from contextlib import aclosing
from dataclasses import dataclass, field
from unittest.mock import patch

from regretless.adapters.table import HandEnded, Turn
from regretless.adapters.venues.registry import venue_tables
from regretless.adapters.venues.settings import VenueSettings
from regretless.adapters.venues.slumbot.table import SlumbotTable
from regretless.bot.seat import Seat
from regretless.policies.registry import load_policy
from tests.venues.mocks.chipzen import ChipzenMock
from tests.venues.mocks.gtowizard import GtoWizardMock
from tests.venues.mocks.openpoker import OpenPokerMock
from tests.venues.mocks.server import spot
from tests.venues.mocks.slumbot import SlumbotMock

MOCKS = {
    "chipzen": ChipzenMock,
    "openpoker": OpenPokerMock,
    "slumbot": SlumbotMock,
    "gtowizard": GtoWizardMock,
}
_SILENCE = 60


def troubled_mock(venue, seed, faults):
    """Chipzen's gets antes, more seats and quick levels, so that short stacks come often."""
    variety = {"seats": (2, 2, 3, 6), "antes": (0, 10), "level_hands": 3}
    return MOCKS[venue](seed=seed, faults=faults, **(variety if venue == "chipzen" else {}))


async def first_event(table):
    async with aclosing(table.events()) as events:
        return await anext(events)


def wait_until(condition):
    deadline = time.monotonic() + _SILENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def table_at(mock, environment=None, **settings):
    return tables_at(mock, environment, **settings)[0]


def tables_at(mock, environment=None, **settings):
    """Always with the mock's loopback address: without one, a table dials the live venue."""
    [venue] = [name for name, kind in MOCKS.items() if isinstance(mock, kind)]
    with patch.dict(os.environ, environment or dict(mock.environment), clear=True):
        return venue_tables(venue, VenueSettings(url=mock.url, haste=mock.haste, **settings))


@dataclass
class Visit:
    """All that came of playing at a mock, over any number of restarts."""

    views: list = field(default_factory=list)
    hands: list = field(default_factory=list)
    net: float = 0
    counts: Counter = field(default_factory=Counter)

    def true_net(self, mock):
        """By the mock's own ledger, up to our last hand: it may have dealt on since."""
        last = self.hands[-1].hand.origin.id
        return mock.hands[last][2] if mock.deals_on else mock.net

    def wrong_views(self, mock):
        return [view for view in self.views if spot(view) not in mock.spots]

    def wrong_hands(self, mock):
        truth = {_outline(record, at) for record, at, _ in list(mock.hands.values())}
        return [it for it in self.hands if _outline(it.hand, it.position) not in truth]


def _outline(hand, position):
    """Less what a lost frame takes for good: an all-in's run-out, and cards that never acted."""
    last_street = (hand.betting.previous or hand.betting).round
    board = hand.board[: hand.game.board_size[last_street]] if hand.betting.previous else ()
    acted = any(before.actor == position for before, _ in hand.betting.steps())
    holes = hand.seen_by(position if acted else None).holes
    return hand.game, tuple(hand.betting.actions()), hand.net, holes, board, position


def play(mock, hands, policy="random", restart_every=None, **settings):
    """Play `hands` hands, or until the table ends. A restart is as abrupt as kill -9."""
    visit = Visit()
    while True:
        restart_at = len(visit.hands) + restart_every if restart_every else hands
        tables = tables_at(mock, hands=hands - len(visit.hands), **settings)
        restarted = any(asyncio.run(_sit_at_all(tables, policy, visit, hands, restart_at)))
        visit.counts.update(tables[0].summary(), restarts=restarted)
        if not restarted:
            return visit


async def _sit_at_all(tables, policy, visit, hands, restart_at):
    seats = [
        Seat("us", load_policy(policy), seed=len(visit.hands) + at) for at in range(len(tables))
    ]
    sittings = []
    for table, seat in zip(tables, seats, strict=True):
        seat.policy.prepare(table.game)
        sittings.append(_sit(table, seat, visit, hands, restart_at))
    restarts = await asyncio.gather(*sittings)
    visit.counts.update(fallbacks=sum(seat.fallbacks for seat in seats))
    return restarts


async def _sit(table, seat, visit, hands, restart_at):
    resumable = not isinstance(table, SlumbotTable)  # it has no way back into a hand
    async with aclosing(table.events()) as events:
        while event := await asyncio.wait_for(anext(events, None), _SILENCE):
            if isinstance(event, Turn):
                if len(visit.hands) >= restart_at and event.view.round:
                    table._say_goodbye = lambda: asyncio.sleep(0)
                    return True
                visit.views.append(event.view)
                await table.act(event, seat.choose(event.view).action)
            elif isinstance(event, HandEnded):
                visit.hands.append(event)
                visit.net += event.hand.net[event.position]
                seat.observe(event.hand, event.position)
                if len(visit.hands) == hands:
                    break
                if len(visit.hands) >= restart_at and not resumable:
                    return True
            else:
                visit.net += event.net
    return False
