"""A late, hanging or failing policy costs a counted fallback, and never the seat."""

import asyncio
import os
import sys
import threading
import time

import pytest

from regretless.bot.seat import Seat
from regretless.bot.session.thinker import Thinker
from regretless.bot.session.worker import MAX_THREADS
from regretless.games.policy import Decision, Policy
from regretless.games.rules.actions import CALL, raise_to
from regretless.games.support.errors import BadInput
from regretless.policies.sparring.baselines import AlwaysCall, RandomPlayer
from tests.session.support import MemoryTable, play
from tests.support import view_from


@pytest.fixture
def forever():
    released = threading.Event()
    yield released.wait
    released.set()


def misbehaving(trouble, hands=(2,)):
    class Misbehaves(Policy):
        def decide(self, view, context):
            return trouble() if view.hand in hands else Decision.always(CALL)

    return Misbehaves


def fallbacks_in(hands):
    return {hand.number: note.fallback for hand in hands for note in hand.notes if note.fallback}


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: Decision.always(raise_to(999)), "illegal action"),
        (lambda: "c", "must return a Decision"),
        (lambda: Decision({CALL: 1}, {"why": "pot odds"}), "evs must map Actions to numbers"),
        (lambda: Decision({CALL: 1}, {CALL: None}), "evs must map Actions to numbers"),
        (lambda: Decision({CALL: 1}, reasons="pot odds"), "reasons must be a dict"),
        (sys.exit, "SystemExit"),
        (lambda: next(iter(())), "StopIteration"),
    ],
)
def test_a_failure_costs_one_fallback(trouble, reason, caplog):
    report, hands = play(MemoryTable(5), misbehaving(trouble))
    assert (report.hands, report.fallbacks, report.error) == (5, 1, None)
    assert reason in fallbacks_in(hands)[2]
    assert [record.message for record in caplog.records] == ["fallback"]


@pytest.mark.parametrize("limit", [{"clock": 1}, {}], ids=["table's clock", "own patience"])
def test_a_hang_costs_one_fallback(forever, limit):
    patience = 100 if limit else 1
    report, hands = play(MemoryTable(5, **limit), misbehaving(forever), patience=patience)
    assert (report.hands, report.fallbacks) == (5, 1)
    assert "no answer within" in fallbacks_in(hands)[2]


def test_a_policy_that_always_hangs_uses_few_threads_and_then_no_time(forever):
    entered = []
    policy = misbehaving(lambda: entered.append(1) or forever(), hands=range(500))
    report, hands = play(MemoryTable(500, clock=0.2), policy)
    assert report.hands == report.fallbacks == 500
    assert len(entered) <= MAX_THREADS
    assert fallbacks_in(hands)[499] == "still stuck in earlier calls"


def test_a_hang_while_observing_costs_one_fallback(forever):
    observed = []

    class HangsOnce(AlwaysCall):
        def observe(self, hand, position):
            forever() if hand.number == 1 else observed.append(hand.number)

    report, _ = play(MemoryTable(5), HangsOnce, patience=1)
    assert (report.fallbacks, observed) == (1, [0, 2, 3, 4])


def test_a_policy_that_heeds_its_context_is_never_late():
    budgets = []

    class ThinksUntilTold(AlwaysCall):
        def decide(self, view, context):
            budgets.append(context.think)
            while not context.cancelled:
                time.sleep(0.01)
            return super().decide(view, context)

    report, _ = play(MemoryTable(1, clock=2), ThinksUntilTold, think=60)
    assert report.fallbacks == 0
    assert 0 < budgets[0] < 2


def test_the_blueprint_answers_in_reserve():
    _, hands = play(MemoryTable(200), misbehaving(lambda: 1 / 0, hands=range(200)))
    assert {hand.betting.actions()[0].kind for hand in hands} == {"c", "r"}


def test_a_policy_may_refuse_the_game_before_anything_connects():
    class Refuses(AlwaysCall):
        def prepare(self, game):
            raise BadInput("not my game")

    table = MemoryTable(1)
    report, _ = play(table, Refuses)
    assert (str(report.error), table.left) == ("not my game", False)


def test_a_policy_prepares_at_the_first_turn_where_only_the_table_knows_the_game():
    prepared = []

    class Unknown(MemoryTable):
        game = None

    class Prepares(AlwaysCall):
        def prepare(self, game):
            prepared.append(game)

    table = Unknown(3)
    report, _ = play(table, Prepares)
    assert (prepared, report.fallbacks) == ([table.dealt], 0)


def test_one_seed_gives_one_match():
    def betting(seed):
        return [hand.betting for hand in play(MemoryTable(30), RandomPlayer, seed=seed)[1]]

    assert betting(1) == betting(1) != betting(2)


def test_learning_is_not_on_a_decisions_clock():
    class Slow(AlwaysCall):
        def observe(self, hand, position):
            time.sleep(0.6)

        def decide(self, view, context):
            time.sleep(0.6 * view.hand)
            return super().decide(view, context)

    assert play(MemoryTable(2), Slow, patience=1)[0].fallbacks == 0


def test_policies_that_share_a_process_think_less_and_do_not_fail():
    budgets, core = [], threading.Lock()

    class Works(AlwaysCall):
        def decide(self, view, context):
            budgets.append(context.think)
            with core:
                time.sleep(0.02)
            return super().decide(view, context)

    async def all_at_once(count):
        thinkers = [Thinker(Seat("works", Works(), 0, think=0.1), 0.3) for _ in range(count)]
        choices = await asyncio.gather(*[it.choose(view_from("1:0::|AsKd")) for it in thinkers])
        await asyncio.gather(*[it.close() for it in thinkers])
        return [choice.fallback for choice in choices]

    assert asyncio.run(all_at_once(1)) == [None] and budgets == [0.1]
    count = 50 + os.cpu_count()
    assert asyncio.run(all_at_once(count)) == [None] * count
    assert min(budgets) <= 0.1 * os.cpu_count() / count + 1e-9
