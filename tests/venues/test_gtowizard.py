import asyncio

import pytest

from regretless.bot.session.session import Session
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.intervals import RunningMean
from regretless.policies.sparring.baselines import AlwaysFold
from tests.support import run, run_json
from tests.venues.mocks.gtowizard import GAME, GtoWizardMock
from tests.venues.playing import MOCKS, first_event, play, table_at, tables_at


def test_several_hands_are_played_at_once_and_no_more_than_were_asked_for():
    with GtoWizardMock() as mock:
        visit = play(mock, hands=30, policy="call")
    assert (mock.most_open, len(mock.hands), len(visit.hands), mock.open) == (5, 30, 30, {})


def test_it_waits_at_a_cap_that_is_lower_than_it_thought():
    with GtoWizardMock(cap=2) as mock:
        visit = play(mock, hands=10, policy="call")
    assert mock.seen["at the cap"]
    assert (len(visit.hands), visit.net, mock.complaints) == (10, mock.net, [])


def test_hands_that_were_left_open_are_played_first():
    with GtoWizardMock() as mock:
        while len(mock.open) < 7:
            mock.deal({"game_name": GAME})
        left = {str(hand_id) for hand_id in mock.open}
        visit = play(mock, hands=7, policy="call")
    assert {it.hand.origin.id for it in visit.hands} == left
    assert (visit.counts["resumed_hands"], mock.sent("hands")) == (7, [])


@pytest.mark.parametrize(
    ("fault", "sent"), [("busy", 2), ("request lost", 2), ("reply lost", 1), ("played late", 1)]
)
def test_an_action_is_sent_again_only_once_it_is_known_not_to_have_been_played(fault, sent):
    with GtoWizardMock(seed=1, haste=2000) as mock:
        mock.next_faults = [fault]
        visit = play(mock, hands=1, policy="call", hands_at_once=1)
    [(record, position, _)] = mock.hands.values()
    turns = sum(before.actor == position for before, _ in record.betting.steps())
    assert (len(mock.sent("act")), mock.complaints) == (turns + sent - 1, [])
    assert len(visit.views) == turns
    kinds = [it["type"] for it in mock.received]
    assert kinds[kinds.index("act") + 1] == "in-progress"


@pytest.mark.parametrize("has_results", [True, False])
def test_a_hand_whose_last_reply_is_lost_is_replaced_and_its_chips_are_found(has_results):
    with GtoWizardMock() as mock:
        mock.deal({"game_name": GAME})  # so that ours is the button
        mock.open.clear()
        before, mock.next_faults, mock.has_results = mock.net, ["reply lost"], has_results
        visit = play(mock, hands=2, policy="fold", hands_at_once=1)
    assert (len(visit.hands), visit.counts["unrecorded_hands"]) == (2, 1)
    assert visit.net == mock.net - before + (0 if has_results else 50)


def test_a_rejected_action_gets_one_retry_and_a_second_rejection_stops_play():
    with GtoWizardMock(seed=1) as mock:
        mock.reject_next = 1
        play(mock, hands=2, policy="raise", hands_at_once=1)
        assert [it["action"] == "b" for it in mock.sent("act")[:2]] == [True, False]
        mock.reject_next = 2
        with pytest.raises(RegretlessError, match="rejects our actions: HTTP 400"):
            play(mock, hands=5, policy="raise", hands_at_once=1)


def test_a_refused_key_is_tried_once_for_all_the_tables():
    with GtoWizardMock() as mock:
        tables = tables_at(mock, {"GTOWIZARD_API_KEY": "not-the-key"})
        report = Session(tables, AlwaysFold).run_blocking()
    assert isinstance(report.error, BadInput)
    assert "set GTOWIZARD_API_KEY" in str(report.error)
    assert len(mock.received) == 1


def test_another_game_is_not_played():
    with GtoWizardMock() as mock, pytest.raises(BadInput, match="not those of hunl"):
        mock.blinds = [0.5, 1.0]
        asyncio.run(first_event(table_at(mock)))
    assert mock.sent("act") == []


@pytest.mark.parametrize("venue", ["slumbot", "gtowizard"])
def test_one_command_gives_a_figure_and_goes_on_from_its_log(venue, tmp_path, monkeypatch):
    def play_up_to(hands):
        flags = ["--url", mock.url, "--policy", "call", "--log", tmp_path / "log"]
        return run_json("play", venue, *flags, "--hands", hands, "--resume")

    with MOCKS[venue]() as mock:
        for name, value in mock.environment:
            monkeypatch.setenv(name, value)
        play_up_to(20)
        whole = play_up_to(50)
        again = play_up_to(50) if venue == "gtowizard" else None
        other = ("--url", mock.url, "--policy", "fold", "--log", tmp_path / "log", "--resume")
        assert "holds hands of 'call'" in run("play", venue, *other, status=2).stderr
    assert (whole["hands"], whole["earlier_hands"], len(mock.hands)) == (50, 20, 50)
    assert whole["net"] == mock.net
    assert whole["raw_mbb_per_hand"] == pytest.approx(mock.net * 10 / 50)
    if again:
        for key in ("net", "mbb_per_hand", "ci95", "venue_ci95"):
            assert again[key] == pytest.approx(whole[key])
        theirs = RunningMean.of(10 * score for score in mock.scores)
        assert whole["venue_mbb_per_hand"] == pytest.approx(theirs.mean)
        assert whole["venue_ci95"] == pytest.approx(theirs.ci95)
        assert whole["rejections"] == 0


def test_resuming_needs_a_log():
    with GtoWizardMock() as mock:
        done = run("play", "gtowizard", "--url", mock.url, "--resume", status=2)
    assert "--resume needs --log" in done.stderr
