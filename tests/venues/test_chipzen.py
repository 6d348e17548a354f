import asyncio
import json
from contextlib import aclosing
from urllib.parse import urlsplit

import chipzen
import pytest
from chipzen.conformance import _full_match_script

from regretless.adapters.table import Turn
from regretless.adapters.venues.chipzen.lobby import LobbyProtocol
from regretless.adapters.venues.chipzen.match import MatchProtocol
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.games.rules.actions import CALL
from regretless.games.support.errors import BadInput, RegretlessError
from tests.venues.mocks.chipzen import BOT_ID, KEY, ChipzenMock
from tests.venues.playing import first_event, play, table_at, wait_until


class MinimumRaiser(chipzen.Bot):
    def __init__(self):
        self.stacks = []

    def decide(self, state):
        assert (len(state.hole_cards), len(state.opponent_stacks)) == (2, 1)
        if "raise" in state.valid_actions and state.hand_number % 2:
            return chipzen.Action.raise_to(min(state.min_raise, state.max_raise))
        return chipzen.Action.call() if state.to_call else chipzen.Action.check()

    def on_hand_result(self, result):
        self.stacks = result["stacks"]


@pytest.mark.parametrize("track", ["hosted", "remote"])
def test_the_official_client_plays_a_match_on_the_mock(track, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))  # the SDK looks there for its own settings
    bot, quickly = MinimumRaiser(), chipzen.RetryPolicy(initial_backoff_ms=5)
    options = {"token": KEY, "retry_policy": quickly, "safe_mode": False}

    async def remotely(mock):
        url = f"{mock.url}/ws/external/bot/{BOT_ID}"
        playing = asyncio.create_task(chipzen.run_external_bot(bot, url=url, **options))
        await asyncio.to_thread(wait_until, lambda: mock.lobby)
        await asyncio.to_thread(mock.run, mock.deal_match())
        await asyncio.to_thread(wait_until, lambda: bot.stacks and not min(bot.stacks))
        playing.cancel()

    with ChipzenMock(seed=2, level_hands=2) as mock:
        hosted = track == "hosted"
        asyncio.run(
            chipzen.run_bot(mock.hosted_url(), bot, **options) if hosted else remotely(mock)
        )
    [match] = mock.matches.values()
    assert mock.complaints == []
    assert bot.stacks == match.stacks
    assert sorted(bot.stacks) == [0, 20_000]


def test_the_sdks_own_script_is_answered_though_it_has_no_history():
    protocol = MatchProtocol(SeatLedger(), "m")
    protocol.opened()
    for frame in _full_match_script():
        for event in protocol.feed(frame, now=100.0):
            if isinstance(event, Turn):
                assert (event.view.pot, event.view.to_call, event.view.stack) == (15, 5, 995 - 5)
                assert event.view.knockout
                assert 102 < event.deadline < 104.5
                protocol.answer(event, event.view.pot_raise(1))
    assert [frame["type"] for frame in protocol.outbox] == ["authenticate", "hello", "turn_action"]
    assert protocol.outbox[-1]["params"] == {"amount": 30}
    assert protocol.finished


def test_broken_frames_are_ignored_and_an_unreadable_turn_is_folded():
    protocol = MatchProtocol(SeatLedger(), "m")
    for kind in protocol.handlers().keys() - {"hello", "ping", "match_end"}:
        for junk in ({}, {"state": 3, "result": [], "seats": None, "request_id": []}):
            assert protocol.feed({"type": kind, **junk}, 0) == []
    request = {"type": "turn_request", "request_id": "r", "valid_actions": ["fold", "call"]}
    assert protocol.feed(request | {"state": {"board": ["Zz"]}}, 0) == []
    assert [frame["action"] for frame in protocol.outbox] == ["fold"]


@pytest.mark.parametrize(
    "path", ["wss://other.invalid/m", "//other.invalid/m", "ws://venue.invalid/m", "/m m"]
)
def test_the_key_is_not_taken_to_another_origin(path):
    matches = []
    lobby = LobbyProtocol(SeatLedger(), urlsplit("wss://venue.invalid/lobby"), KEY, matches.append)
    for address in (path, "/m"):
        lobby.feed({"type": "matched", "match_id": "m", "gateway_ws_url": address}, 0)
    assert [match.url for match in matches] == ["wss://venue.invalid/m"]


def test_a_rejected_action_gets_one_humbler_retry():
    with ChipzenMock() as mock:
        mock.reject_next, mock.clock = 2, 3
        visit = play(mock, hands=2, policy="raise")
    first, *_ = answers = mock.sent("turn_action")
    tries = [it["action"] for it in answers if it["request_id"] == first["request_id"]]
    assert tries in (["raise", "call"], ["raise", "check"])
    assert visit.counts["rejections"] == 2
    assert visit.counts["timeouts"] >= 1


def test_a_late_answer_is_dropped():
    async def dawdle(table):
        async with aclosing(table.events()) as events:
            first = await anext(events)
            while not isinstance(first, Turn):
                first = await anext(events)
            await anext(events)
            await table.act(first, CALL)
            await anext(events)

    with ChipzenMock() as mock:
        mock.clock = 0.3
        asyncio.run(dawdle(table_at(mock)))
    assert mock.sent("turn_action") == []


@pytest.mark.parametrize(
    ("queue", "path"), [("house", "challenges/house-bot"), ("rated", "matchmaking/join")]
)
def test_it_queues_for_each_match_and_waits_out_a_429(queue, path):
    with ChipzenMock(stack=300) as mock:
        mock.refuse_requests = 2
        visit = play(mock, hands=1000, policy="raise", queue=queue, matches=2)
    assert mock.requests.count(path) >= 4
    assert (visit.counts["matches"], visit.counts["matches_won"]) == (2, mock.seen["wins"])
    assert mock.seen["lobby pongs"]


@pytest.mark.parametrize(
    ("ours", "theirs", "won"),
    [
        ({"rank": 1, "score": 600}, {"rank": 2, "score": 0}, 1),
        ({"rank": 2, "score": 0}, {"rank": 1, "score": 600}, 0),
        ({"final_stack": 600, "net_chips": 300}, {"final_stack": 0, "net_chips": -300}, 1),
        ({"final_stack": 100, "net_chips": -200}, {"final_stack": 500, "net_chips": 200}, 0),
    ],
)
def test_both_shapes_of_result_give_the_winner_and_our_last_stack(ours, theirs, won):
    protocol = MatchProtocol(ledger := SeatLedger(), "m")
    seats = [{"seat": 0}, {"seat": 1, "is_self": True}]
    protocol.feed(
        {"type": "match_start", "seats": seats, "game_config": {"starting_stack": 300}}, 0
    )
    results = [{"seat": 0, **theirs}, {"seat": 1, **ours}]
    [missed] = protocol.feed({"type": "match_end", "results": results}, 0)
    assert missed.net == ours.get("score", ours.get("final_stack")) - 300
    assert (ledger.counts["matches_won"], ledger.counts["bad_frames"]) == (won, 0)


def test_a_match_is_resumed_after_an_outage_that_outlasts_the_redialling():
    async def play_through_it(mock):
        table, net, cut = table_at(mock, matches=1), 0, False
        async for event in table.events():
            if isinstance(event, Turn):
                if not cut:
                    cut = not await asyncio.to_thread(mock.run, mock.black_out(lobby_dials=6))
                await table.act(event, CALL)
            else:
                net += event.hand.net[event.position]
        return net, table.summary()

    with ChipzenMock(stack=300, haste=100) as mock:
        mock.most_hands = 3
        net, summary = asyncio.run(play_through_it(mock))
    assert (mock.seen["matches"], net, mock.complaints) == (1, mock.net, [])
    assert (summary["matches"], summary.get("matches_abandoned")) == (1, None)


def test_it_leaves_when_the_days_challenges_are_spent():
    with ChipzenMock(stack=50) as mock:
        mock.most_hands, mock.challenges_a_day = 1, 20
        visit = play(mock, hands=1000)
    assert visit.counts["matches"] == 20
    assert mock.seen["over the day's quota"] == 1


@pytest.mark.parametrize(("seconds", "matches"), [(400, 1), (30_000, 0)])
def test_a_free_tier_limit_is_waited_out_or_left_and_never_retried(seconds, matches):
    with ChipzenMock(stack=50) as mock:
        mock.most_hands, mock.limit_lasts = 1, seconds
        visit = play(mock, hands=1000, matches=1)
    assert (visit.counts["matches"], mock.complaints) == (matches, [])


@pytest.mark.parametrize("code", [4003, 4005, 4006, 4010])
def test_a_match_that_is_closed_for_good_is_not_redialled(code):
    with ChipzenMock() as mock:
        mock.close_with["match"] = code
        visit = play(mock, hands=1)
    assert (mock.seen["dials of m0"], visit.counts["matches_abandoned"]) == (1, 1)
    assert visit.hands[0].hand.origin.table == "m1"


def test_a_cancelled_match_is_over():
    protocol = MatchProtocol(SeatLedger(), "m")
    protocol.feed({"type": "error", "code": "match_cancelled"}, 0)
    assert protocol.finished


def test_waiting_for_fixtures_has_no_idle_limit():
    with ChipzenMock() as mock:
        assert table_at(mock, queue="none").default_idle is None


def test_with_no_queue_it_plays_what_it_is_given():
    async def fixture(mock):
        while mock.lobby is None:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        await mock.deal_match()

    with ChipzenMock(stack=300) as mock:
        asyncio.run_coroutine_threadsafe(fixture(mock), mock.loop)
        visit = play(mock, hands=1000, queue="none", matches=1)
    assert (visit.counts["matches"], mock.requests) == (1, [])


def test_a_refused_key_is_not_tried_again():
    with ChipzenMock() as mock, pytest.raises(BadInput, match="set CHIPZEN_EXTBOT_TOKEN"):
        wrong = dict(mock.environment, CHIPZEN_EXTBOT_TOKEN="cz_extbot_wrong")
        asyncio.run(first_event(table_at(mock, wrong)))
    assert mock.seen["lobby connections"] == 1


@pytest.mark.parametrize(
    ("socket", "code", "error"), [("lobby", 4002, "refused the key"), ("match", 4013, "version")]
)
def test_close_codes_that_end_the_session(socket, code, error):
    with ChipzenMock() as mock, pytest.raises(RegretlessError, match=error):
        mock.close_with[socket] = code
        play(mock, hands=1)


def test_a_rate_limited_lobby_is_redialled():
    with ChipzenMock() as mock:
        mock.close_with["lobby"] = 1008
        play(mock, hands=1)
    assert mock.seen["lobby connections"] == 2


def test_leaving_gives_up_the_place_in_the_rated_queue():
    async def queue_and_leave(mock):
        waiting = asyncio.create_task(first_event(table_at(mock, queue="rated")))
        await asyncio.to_thread(wait_until, lambda: mock.requests)
        waiting.cancel()
        await asyncio.wait([waiting])

    with ChipzenMock() as mock:
        mock.deals_matches = False
        asyncio.run(queue_and_leave(mock))
    assert "matchmaking/leave" in mock.requests


def test_an_evicted_bot_stops():
    async def be_evicted(mock):
        waiting = asyncio.create_task(first_event(table_at(mock, queue="none")))
        await asyncio.to_thread(wait_until, lambda: mock.lobby)
        await asyncio.to_thread(mock.run, mock.lobby.send(json.dumps({"type": "evict"})))
        await waiting

    with ChipzenMock() as mock, pytest.raises(RegretlessError, match="taken over"):
        asyncio.run(be_evicted(mock))
    assert mock.seen["lobby connections"] == 1
