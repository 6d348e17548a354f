import asyncio
from contextlib import aclosing

import pytest

from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.openpoker.protocol import OpenPokerProtocol
from regretless.games.support.errors import BadInput
from tests.venues.mocks.openpoker import OpenPokerMock
from tests.venues.playing import first_event, play, table_at, wait_until


def seated():
    protocol = OpenPokerProtocol(SeatLedger())
    joined = {"type": "table_joined", "table_id": "t", "seat": 2, "table_seq": 7}
    protocol.feed(joined | {"players": [{"seat": 2, "stack": 2000}]}, 0)
    return protocol


def said(protocol):
    kinds = [frame["type"] for frame in protocol.outbox]
    protocol.outbox.clear()
    return kinds


def test_it_buys_in_as_told_and_leaves_its_seat():
    with OpenPokerMock() as mock:
        visit = play(mock, hands=2, policy="fold", buy_in=3500)
        wait_until(lambda: mock.sent("leave_table"))
    assert (mock.buy_ins, mock.auto_rebuy) == ([3500], True)
    assert visit.hands[0].hand.game.stacks[visit.hands[0].position] == 3500


@pytest.mark.parametrize("code", ["insufficient_funds", "insufficient_season_chips"])
def test_a_buy_in_is_lowered_to_what_we_have_and_an_empty_bankroll_is_refilled(code):
    with OpenPokerMock(balance=1200) as mock:
        mock.short_of_chips = code
        play(mock, hands=1, policy="fold", buy_in=5000)
    assert 1000 <= mock.buy_ins[0] <= 1200
    with OpenPokerMock(balance=0) as mock:
        mock.short_of_chips = code
        play(mock, hands=1, policy="fold")
    assert (len(mock.buy_ins), mock.seen["rebuys"]) == (1, 1)


def test_without_rebuys_a_bust_is_the_end():
    with OpenPokerMock(seed=1) as mock:
        visit = play(mock, hands=100, policy="raise", rebuy=False, buy_in=1000)
    assert (visit.net, visit.counts["busts"], mock.buy_ins) == (-1000, 1, [1000])
    assert not mock.auto_rebuy


def test_a_refused_key_is_not_tried_again():
    with OpenPokerMock() as mock, pytest.raises(BadInput, match="set OPENPOKER_API_KEY"):
        asyncio.run(first_event(table_at(mock, {"OPENPOKER_API_KEY": "not-the-key"})))
    assert mock.seen["connections"] == 1


@pytest.mark.parametrize("code", ["invalid_action", "stale_turn_token", "a_new_code"])
def test_a_rejection_is_followed_by_a_retry_or_a_resync(code):
    with OpenPokerMock() as mock:
        mock.reject_next, mock.rejection = 1, code
        visit = play(mock, hands=3, policy="raise")
    first, second, *_ = mock.sent("action")
    assert first["turn_token"] == second["turn_token"]
    assert first["client_action_id"] != second["client_action_id"]
    assert (second["action"] in ("check", "fold")) == (code != "stale_turn_token")
    assert len(mock.sent("resync_request")) == (code == "stale_turn_token")
    assert visit.counts["rejections"] == 1


@pytest.mark.parametrize("code", ["not_at_table", "table_not_found"])
def test_a_rejection_that_says_the_seat_is_gone_leads_back_to_the_lobby(code):
    with OpenPokerMock() as mock:
        mock.vanish_with = code
        visit = play(mock, hands=3, policy="fold")
    assert (len(mock.buy_ins), visit.counts["rejections"]) == (2, 1)


def test_left_alone_it_leaves_and_joins_again():
    with OpenPokerMock() as mock:
        mock.desert_next = True
        visit = play(mock, hands=2, policy="fold")
    assert len({it.hand.origin.table for it in visit.hands}) == 2
    assert visit.net == visit.true_net(mock)


def test_it_stays_if_company_comes_in_time():
    protocol = seated()
    protocol.feed({"type": "player_joined", "seat": 4}, 0)
    protocol.wake()
    assert "leave_table" not in said(protocol)


def test_a_throttled_action_is_sent_again_unchanged():
    with OpenPokerMock() as mock:
        mock.throttle_next = 1
        play(mock, hands=3, policy="call")
    first, second, *_ = mock.sent("action")
    assert (first, mock.complaints) == (second, [])


def test_a_seat_lost_to_the_clock_is_sought_again():
    async def never_answer(mock):
        async with aclosing(table_at(mock).events()) as events:
            async for _ in events:
                if len(mock.buy_ins) == 2:
                    return

    with OpenPokerMock() as mock:
        mock.clock = 0.05
        asyncio.run(never_answer(mock))
    assert mock.seen["busts"] == len(mock.sent("action")) == 0


def test_with_too_short_a_replay_it_plays_from_the_snapshot():
    with OpenPokerMock(seed=3) as mock:
        mock.replay_limit = 1
        visit = play(mock, hands=12, policy="call", restart_every=3)
    assert visit.counts["sketched_turns"]
    assert not visit.counts["unreadable_turns"]
    assert mock.complaints == []


def test_a_seat_that_was_lost_while_away_is_sought_again():
    protocol = seated()
    protocol.opened()
    protocol.feed({"type": "connected"}, 0)
    assert protocol.outbox == [{"type": "resync_request", "table_id": "t", "last_table_seq": 7}]
    protocol.feed({"type": "resync_response", "role": "spectator"}, 0)
    assert said(protocol) == ["resync_request", "join_lobby", "set_auto_rebuy"]


def test_a_table_that_is_gone_is_given_up():
    protocol = seated()
    protocol.feed({"type": "connected"}, 0)
    protocol.feed({"type": "error", "code": "table_not_found"}, 0)
    protocol.wake()
    assert said(protocol) == ["resync_request", "join_lobby", "set_auto_rebuy"]


def test_a_table_that_the_error_does_not_name_is_learned_from_its_next_frame():
    protocol = OpenPokerProtocol(SeatLedger())
    protocol.feed({"type": "error", "code": "already_seated"}, 0)
    protocol.feed({"type": "player_action", "table_id": "t", "table_seq": 9}, 0)
    assert protocol.outbox == [{"type": "resync_request", "table_id": "t", "last_table_seq": 0}]


def test_a_rebuy_is_awaited_for_its_cooldown():
    protocol = seated()
    protocol.feed({"type": "busted"}, 0)
    protocol.feed({"type": "auto_rebuy_scheduled", "cooldown_seconds": 240}, 0)
    for _ in range(5):
        protocol.feed({"type": "error", "code": "insufficient_funds"}, 0)
    assert "rebuy" not in said(protocol)
    assert protocol.alarm > 240
    protocol.feed({"type": "rebuy_confirmed", "chip_balance": 1500}, 0)
    assert protocol.outbox[0] == {"type": "join_lobby", "buy_in": 1500}


def test_broken_frames_are_ignored():
    protocol = seated()
    junk = {"hand_id": "h", "cards": 5, "snapshot": [1], "valid_actions": 0, "final_stacks": "x"}
    for kind in protocol.handlers().keys() - {"busted"}:
        for fields in ({}, junk):
            assert seated().feed({"type": kind, **fields}, 0) == []
