import asyncio
import logging

import pytest

from regretless.bot.session.controls import Limits
from regretless.bot.session.reduced_score import ReducedScore
from regretless.bot.session.session import Session
from regretless.games.policy import Decision, Policy
from regretless.games.support.errors import BadInput, RegretlessError
from tests.venues.mocks.slumbot import PASSWORD, USER, SlumbotMock
from tests.venues.playing import first_event, play, table_at


def requests(mock):
    return [frame["type"] for frame in mock.received]


def test_an_action_of_unclear_fate_is_not_sent_twice():
    with SlumbotMock() as mock:
        mock.lose_next_answer = True
        visit = play(mock, hands=6, policy="call")
    assert requests(mock)[mock.lost_at : mock.lost_at + 2] == ["act", "new_hand"]
    assert (visit.counts["abandoned_hands"], mock.complaints) == (1, [])
    assert visit.net == mock.net


@pytest.mark.parametrize("refusals", [1, 2])
def test_a_rejected_action_gets_one_retry(refusals, caplog):
    caplog.set_level(logging.DEBUG)
    with SlumbotMock(seed=1) as mock:
        mock.reject_next = refusals
        visit = play(mock, hands=3, policy="raise")
    assert [it["incr"][0] for it in mock.sent("act")[:2]] == ["b", "c"]
    assert visit.counts["abandoned_hands"] == refusals - 1
    assert not any(mock.tokens[0] in str(vars(record)) for record in caplog.records)


def test_a_refused_draw_still_gets_a_score():
    class TwoSizes(Policy):
        def decide(self, view, context):
            return Decision({view.pot_raise(0.5): 0.5, view.pot_raise(1): 0.5})

    with SlumbotMock(seed=1) as mock:
        mock.reject_next = 1
        options = {"think": 0, "limits": Limits(hands=3), "listeners": [ReducedScore()]}
        report = Session([table_at(mock)], TwoSizes, **options).run_blocking()
    assert (report.hands, report.error) == (3, None)


def test_it_logs_in_and_keeps_the_token():
    with SlumbotMock() as mock:
        login = {"SLUMBOT_USERNAME": USER, "SLUMBOT_PASSWORD": PASSWORD}
        asyncio.run(first_event(table_at(mock, login)))
    assert mock.received[1] == {"type": "new_hand", "token": mock.tokens[0]}


def test_a_refused_login_is_not_tried_again():
    with SlumbotMock() as mock, pytest.raises(BadInput, match="SLUMBOT_PASSWORD") as refusal:
        login = {"SLUMBOT_USERNAME": USER, "SLUMBOT_PASSWORD": "guesswork"}
        asyncio.run(first_event(table_at(mock, login)))
    assert requests(mock) == ["login"]
    assert "guesswork" not in str(refusal.value)


def test_a_wrong_path_is_reported():
    with (
        SlumbotMock() as mock,
        pytest.raises(RegretlessError, match="HTTP 404 from '/slumbot/api/x'"),
    ):
        mock.url += "x"
        asyncio.run(first_event(table_at(mock)))
