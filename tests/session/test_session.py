import asyncio
import json
import math

from regretless.adapters.table import HandEnded, HandsMissed
from regretless.bot.session.controls import Limits
from regretless.bot.session.session import Recorder, Session
from regretless.games.policy import Decision, Policy
from regretless.games.rules.actions import CALL
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import RegretlessError
from regretless.games.support.intervals import RunningMean
from regretless.policies.sparring.baselines import AlwaysCall, AlwaysFold
from tests.session.support import MemoryTable, play, until


class Explains(Policy):
    def __init__(self):
        self.seen, self.closed = {}, False

    def decide(self, view, context):
        return Decision({CALL: 1.0}, {CALL: 12.5}, {"round": view.round})

    def observe(self, hand, position):
        other = hand.names[1 - position]
        self.seen[other] = self.seen.get(other, 0) + 1

    def opponents(self):
        return {name: {"hands": count, "odd": math.nan} for name, count in self.seen.items()}

    def close(self):
        self.closed = True


def test_hands_carry_our_notes_and_the_report_adds_them_up():
    policy = Explains()
    report, hands = play(MemoryTable(20, HUNL), lambda: policy)
    for hand in hands:
        assert [(note.step, note.reasons["round"]) for note in hand.notes] == [
            *[(0, 0), (3, 1), (5, 2), (7, 3)]
        ]
        assert hand.notes[0].evs == {CALL: 12.5}
    totals = json.loads(json.dumps(report.to_json(), allow_nan=False))
    expected = RunningMean.of(10 * hand.net[1] for hand in hands)
    assert (totals["mbb_per_hand"], totals["ci95"]) == (expected.mean, expected.ci95)
    assert totals["net"] == sum(hand.net[1] for hand in hands)
    assert totals["opponents"] == {"them": {"hands": 20, "odd": None}}
    assert policy.closed


def test_limits_end_the_session_between_hands():
    for limits, reason, hands in [
        (Limits(hands=7), "the hand limit", 7),
        (Limits(stop_loss=500), "the stop-loss", 10),
    ]:
        table = MemoryTable(game=HUNL)
        report, _ = play(table, AlwaysFold, limits=limits)
        assert (report.stopped, report.hands, table.left) == (reason, hands, True)
    table = MemoryTable(game=HUNL)
    report, _ = play(table, AlwaysCall, limits=Limits(seconds=0.3))
    assert (report.stopped, len(table.actions)) == ("the time limit", 4 * report.hands)


def test_chips_lost_in_unseen_hands_count_towards_the_stop_loss():
    class Drops(MemoryTable):
        async def events(self):
            yield HandsMissed(-700)
            raise AssertionError("the session should have left")

    report, _ = play(Drops(), AlwaysCall, limits=Limits(stop_loss=500))
    assert (report.hands, report.net, report.stopped) == (0, -700, "the stop-loss")


def test_news_of_unseen_hands_does_not_cut_short_the_hand_in_progress():
    class Reconnects(MemoryTable):
        in_hand = True

        async def events(self):
            yield HandsMissed(-700)
            async for event in super().events():
                yield event

    report, _ = play(Reconnects(), AlwaysCall, limits=Limits(stop_loss=500))
    assert (report.hands, report.stopped) == (1, "the stop-loss")


def test_leaving_finishes_the_hand():
    class Leaves(AlwaysCall):
        def decide(self, view, context):
            if view.hand == 2:
                session.controls.leave("asked")
                context.cancel.wait(0.1)
            return super().decide(view, context)

    session = Session([MemoryTable(game=HUNL)], Leaves)
    report = session.run_blocking()
    assert (report.hands, report.decisions, report.stopped) == (3, 12, "asked")


def test_leaving_does_not_wait_for_a_table_that_is_between_hands():
    class Queueing(MemoryTable):
        async def events(self):
            async for event in super().events():
                yield event
                if isinstance(event, HandEnded):
                    session.controls.leave("asked")
                    await asyncio.Event().wait()

    session = Session([Queueing()], AlwaysCall)
    assert (session.run_blocking().hands, session.report.stopped) == (1, "asked")


def test_a_pause_holds_the_answer_but_not_past_the_clock():
    async def scenario():
        untimed, timed = MemoryTable(3), MemoryTable(3, clock=0.5)
        session = Session([untimed, timed], AlwaysCall)
        session.controls.paused = True
        playing = asyncio.create_task(session.run())
        await until(lambda: timed.left)
        assert untimed.actions == []
        session.controls.paused = False
        return await playing

    assert asyncio.run(scenario()).hands == 6


def test_each_table_has_its_own_policy_and_outlives_the_failure_of_another():
    class Breaks(MemoryTable):
        async def events(self):
            async for event in super().events():
                yield event
            raise RegretlessError("gone")

        def summary(self):
            return {"broke": True}

    policies = []
    tables = [Breaks(2, opponent="a"), MemoryTable(50, opponent="b")]
    report = Session(tables, lambda: policies.append(Explains()) or policies[-1]).run_blocking()
    assert [policy.seen for policy in policies] == [{"a": 2}, {"b": 50}]
    assert (report.hands, str(report.error)) == (52, "gone")
    assert report.to_json()["tables"] == [{"broke": True}, {}]


def test_a_sink_that_fails_ends_the_session_and_the_hand_is_shown_instead(caplog):
    def sink(hand):
        if hand.number == 3:
            raise RegretlessError("disk full")

    report = Session([MemoryTable()], AlwaysCall, listeners=[Recorder(sink)]).run_blocking()
    assert (report.hands, str(report.error)) == (4, "disk full")
    assert caplog.records[0].hand.startswith("STATE:3:cc:")
