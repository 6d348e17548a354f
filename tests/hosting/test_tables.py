"""House rules: seats, stacks, blinds, clocks, logs and deals."""

import asyncio
import json
import random
import threading
from itertools import pairwise

import pytest

from regretless.adapters.websocket.turns import view_from_json
from regretless.bot.hosting import lobby, players
from regretless.bot.hosting.players import Winnings
from regretless.bot.hosting.settings import (
    Stacks,
    TableSettings,
    blind_multiple,
    game_for_hand,
    parse_bots,
    with_players,
)
from regretless.games.notation.json_hands import hand_from_json
from regretless.games.policy import Decision
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, LIMIT, SIX_MAX
from regretless.games.support.errors import RegretlessError
from regretless.policies.sparring.baselines import AlwaysCall
from regretless.replays.hand_log import HandLog
from tests.hosting.support import Wire, at_random, eventually, in_loop, serving


def is_hand(message):
    return message["type"] == "hand"


@pytest.mark.parametrize(
    "game", [with_players(HUNL, 9), with_players(LIMIT, 4), KUHN, with_players(LEDUC, 3)]
)
@in_loop
async def test_a_person_plays_each_kind_of_game_and_the_button_goes_round(game):
    async with serving(game, bots=("random",) * (game.players - 1), hands=10, seed=1) as server:
        hero = await Wire.join(server.url(), name="hero", person=True)
        await hero.play(at_random(random.Random(1)), until=lambda it: it.get("ended"))
    assert server.hands[0].names[-1] == "hero"
    for hand, following in pairwise(server.hands):
        assert following.names == (*hand.names[1:], hand.names[0])
        assert following.game == game
    graphs = [it for it in map(json.loads, hero.frames) if it["type"] == "winnings"]
    won = sum(hand.net[hand.names.index("hero")] for hand in server.hands) / game.big_blind
    assert graphs[-1]["points"][-1] == [10, pytest.approx(won, abs=0.01)]


@in_loop
async def test_a_knockout_with_rising_blinds_ends_with_one_player_holding_every_chip():
    game = with_players(HUNL.with_depth(10), 4)
    rules = {"stacks": Stacks.KNOCKOUT, "blinds_up": 3, "seed": 2}
    async with serving(game, bots=("call",) * 3, **rules) as server:
        ada = await Wire.join(server.url())
        assert view_from_json((await ada.until("turn"))["view"]).knockout
        assert (await (await Wire.greet(server.url())).refusal())[0] == "table_closed"
        ada = await Wire.join(server.url(), token=ada.welcome["token"])
        await ada.play()
        await server.lobby.finished()
    [winner] = server.table.seating
    assert winner.stack == 4000 and server.table.ended == f"{winner.name} wins the knockout"
    assert all(sum(hand.game.stacks) == 4000 for hand in server.hands)
    assert [hand.game.big_blind for hand in server.hands[:7]] == [100] * 3 + [200] * 3 + [300]


def test_blinds_rise_until_they_are_a_whole_stack():
    assert [blind_multiple(level) for level in range(7)] == [1, 2, 3, 4, 6, 8, 12]
    settings = TableSettings(SIX_MAX, blinds_up=1)
    assert game_for_hand(settings, 10**9, [0, 0]).blinds == (10_000, 5_000)
    assert game_for_hand(TableSettings(LIMIT, blinds_up=5), 5, [0, 0]).raise_sizes[0] == 20


@in_loop
async def test_the_clock_folds_for_an_absent_player_then_sits_them_out():
    async with serving(bots=("raise",), clock=0.05) as server:
        ada = await Wire.join(server.url())
        late = await ada.until("timeout")
        assert late == {"type": "timeout", "id": "0-0", "action": "fold"}
        await eventually(lambda: server.table.describe()["hands"] >= 2)
        await eventually(lambda: server.table.screen.scene.players == ())
        dealt = len(server.hands)
        assert server.hands[0].betting.actions() == [FOLD]
        await ada.send("act", id="0-0", action="call")
        assert (await ada.refusal())[0] == "not_your_turn"
        assert (await ada.until("turn"))["view"]["hand"] >= dealt


@in_loop
async def test_a_late_answer_is_not_taken_for_the_next_turn():
    async with serving(bots=("call",)) as server:
        ada = await Wire.join(server.url())
        first = await ada.until("turn")
        await ada.send("act", id=first["id"], action="call")
        second = await ada.until("turn")
        await ada.send("act", id=first["id"], action="raise", to=20_000)
        assert (await ada.refusal())[0] == "stale_turn"
        await ada.send("act", id=second["id"], action="check")
        await ada.play(until=is_hand)
    assert set(server.hands[0].betting.actions()) == {CALL}


@in_loop
async def test_a_thinking_bot_holds_up_no_other_table(monkeypatch):
    thinking, release = threading.Event(), threading.Event()

    class Slow(AlwaysCall):
        def decide(self, view, context):
            if "ada" in view.names:
                thinking.set()
                release.wait(60)
            return Decision.always(CALL)

    monkeypatch.setattr(players, "load_policy", lambda _: Slow())
    async with serving(bots=("call",), think=30) as server:
        stuck = asyncio.create_task((await Wire.join(server.url(), name="ada", hands=1)).play())
        await eventually(thinking.is_set)
        await (await Wire.join(server.url("side"), name="bob", hands=3)).play()
        assert [hand.origin.table for hand in server.hands] == ["side"] * 3
        release.set()
        await stuck


@in_loop
async def test_sitting_out_begins_with_the_next_hand():
    async with serving(with_players(HUNL, 3), bots=("call",), start_at=3) as server:
        ada, bob = [await Wire.join(server.url(), name="Ada", hands=hands) for hands in (None, 3)]
        assert bob.welcome["name"] == "Ada-2"
        turn = await ada.until("turn")
        await ada.send("sit_out")
        await ada.send("act", id=turn["id"], action="call")
        await asyncio.gather(ada.play(until=is_hand), bob.play())
        await ada.send("sit_in")
        await ada.play(until=is_hand)
    assert [len(hand.names) for hand in server.hands] == [3, 2, 2, 2]
    assert server.hands[0].betting.unfolded == (0, 1, 2)


@in_loop
async def test_bots_alone_play_only_while_watched():
    async with serving(bots=("call", "random")) as server:
        await asyncio.sleep(0.1)
        assert server.hands == []
        rail = await Wire.join(server.url(), watch=True)
        assert (await rail.until("hand"))["position"] is None
        rail.cut()
        await eventually(lambda: server.table.screen.scene.players == ())


@in_loop
async def test_bots_wait_for_a_person_to_see_but_a_spectator_slows_no_program():
    async with serving(bots=("call",), pace=60) as server:
        await Wire.join(server.url(), watch=True)
        hero = await Wire.join(server.url("side"), person=True)
        await hero.send("act", id=(await hero.until("turn"))["id"], action="call")
        await (await Wire.join(server.url(), hands=3)).play()
        assert server.table.hands == 3
        assert server.lobby["side"].screen.scene.hand.betting.actions() == [CALL]


@in_loop
async def test_each_table_has_its_own_log_and_may_deal_from_a_list(tmp_path):
    deals = [shuffled_deal(HUNL, random.Random(seed)) for seed in range(3)]
    options = {"logs": tmp_path, "deals_for": lambda _: lambda _, at: deals[at]}
    async with serving(bots=("call",), hands=3, lobby=options) as server:
        for table in ("main", "Side"):
            bye = await (await Wire.join(server.url(table))).play()
            assert bye["reason"] == "all 3 hands have been played"
    for table in ("main", "side"):
        lines = (tmp_path / f"{table}.jsonl").read_text().splitlines()
        logged = [hand_from_json(json.loads(line)) for line in lines]
        assert [(it.holes, it.board, it.origin.table) for it in logged] == [
            (*deal, table) for deal in deals
        ]


@in_loop
async def test_a_table_whose_log_fails_stops_and_pays_nothing_unlogged(tmp_path, monkeypatch):
    def append(self, hand):
        if hand.number == 2:
            raise RegretlessError("cannot write the log: No space left on device")

    monkeypatch.setattr(HandLog, "append", append)
    async with serving(bots=("call",), lobby={"logs": tmp_path}) as server:
        assert "stopped" in (await (await Wire.join(server.url())).play())["reason"]
    assert server.table.hands == 2 and "No space left" in server.lobby.failure


@in_loop
async def test_a_deserted_table_makes_room_for_a_new_one(monkeypatch):
    monkeypatch.setattr(lobby, "MOST_TABLES", 2)
    async with serving(bots=("call",)) as server:
        ada = await Wire.join(server.url("one"))
        assert "2 tables already" in (await (await Wire.greet(server.url("two"))).refusal())[1]
        await ada.socket.close()
        await eventually(lambda: server.lobby["one"].describe()["open_seats"])
        await Wire.join(server.url("two"))
        assert [table["name"] for table in server.lobby.tables()] == ["main", "two"]


def test_bots_are_named_in_any_of_the_usual_ways():
    assert parse_bots([], 3) == parse_bots(["2"], 6) == ("agent", "agent")
    assert parse_bots(["0"], 2) == parse_bots(["none"], 2) == ()
    assert parse_bots(["agent,exploit=0, call", "fold"], 6) == ("agent,exploit=0", "call", "fold")


def test_a_long_sessions_graph_stays_small_and_exact():
    winnings = Winnings()
    for _ in range(5001):
        winnings.add(0.5)
    points = winnings.message()["points"]
    assert len(points) <= 401 and points[-1] == (5001, 2500.5)
    assert all(total == hand / 2 for hand, total in points)
