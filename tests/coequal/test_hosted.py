"""Contests at hosted tables, over real sockets."""

import json
import re
from contextlib import asynccontextmanager

import pytest

from regretless.adapters.websocket.access import Access
from regretless.bot.hosting.service import hosting
from regretless.bot.hosting.settings import Stacks, TableSettings
from regretless.coequal.contest.drawing import draw_schedule
from regretless.coequal.contest.hosted import ContestLobby
from regretless.coequal.contest.schedule import Schedule
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from tests.coequal.support import command, holdem_classes, were_dealt
from tests.hosting.support import PATIENCE, Wire, in_loop, serve_command

HANDS = 4


@pytest.fixture
def path(tmp_path):
    draw_schedule(holdem_classes(), ["ada", "bo"], HANDS).save(tmp_path / "contest.json")
    return tmp_path / "contest.json"


@asynccontextmanager
async def contest(path, hands):
    """Yields the lobby, and a function from a table's name or key to its address."""
    settings = TableSettings(HUNL, ("call",), think=0, pace=0)
    lobby = ContestLobby(Schedule.load(path), path, settings, sink=hands.append)
    async with hosting(lobby, Access(), "127.0.0.1", 0) as port:
        yield lobby, f"ws://127.0.0.1:{port}/tables/{{}}".format
    assert lobby.failure is None


def fold_if_able(turn):
    return {"action": "fold" if "fold" in turn["legal"] else "call"}


@in_loop
async def test_serve_deals_each_contestant_their_own_schedule_and_ranks_them(path):
    options = ["--schedule", path, "--bots", "raise", "--json"]
    with serve_command(*options) as (server, page):
        assert "their own link" in server.stderr.readline()
        keys = dict(
            re.match(r"(\w+) .*table=(\w+)", server.stderr.readline()).groups() for _ in "ab"
        )
        for name, key in keys.items():
            wire = await Wire.join(f"ws{page[4:]}tables/{key}", name="anyone")
            assert wire.welcome["name"] == name
            assert (await wire.play(fold_if_able))["reason"] == "all 4 hands have been played"
            ends = [it for it in map(json.loads, wire.frames) if it["type"] == "hand"]
            assert [it["position"] for it in ends] == [1, 0, 1, 0]
            for end, planned in zip(ends, Schedule.load(path).contestants[name], strict=True):
                holes, position = planned.deal[:9].split("|"), end["position"]
                assert end["hand"]["holes"][position] == holes[position]
                assert not end["hand"]["holes"][1 - position]
        server.terminate()
        report = json.loads(server.communicate(timeout=PATIENCE)[0])
    assert [(it["rank"], it["raw_mbb_per_hand"]) for it in report["results"]] == [(1, -750)] * 2
    assert json.loads(command("coequal", "rank", path, "--json")) == report


@in_loop
async def test_only_a_key_opens_a_table_and_nobody_may_watch(path):
    async with contest(path, []) as (lobby, url):
        key = lobby.personal_tables()["ada"]
        for table, watch in (("ada", False), ("main", False), ("ada", True), (key, True)):
            code, words = await (await Wire.greet(url(table), name="ada", watch=watch)).refusal()
            assert code == "no_table" and "your own link" in words
        assert key not in json.dumps(lobby.tables())


@in_loop
async def test_a_restart_voids_the_open_hand_and_carries_on_in_the_right_seat(path):
    hands = []
    async with contest(path, hands) as (lobby, url):
        key = lobby.personal_tables()["ada"]
        await (await Wire.join(url(key), name="ada")).until("turn")
    async with contest(path, hands) as (lobby, url):
        await (await Wire.join(url(key), name="ada")).play()
    planned = lobby.schedule.contestants["ada"]
    assert were_dealt(hands, [it.deal for it in planned[1:]])
    assert [hand.names.index("ada") for hand in hands] == [0, 1, 0]
    ada, bo = lobby.standings()
    won = sum(hand.net[hand.names.index("ada")] for hand in hands)
    assert (ada.rank, ada.hands, bo.rank) == (1, 3, None)
    assert ada.raw_mbb_per_hand == pytest.approx(10 * won / 3)
    async with contest(path, hands) as (lobby, url):
        assert (await (await Wire.greet(url(key), name="ada")).refusal())[0] == "table_closed"


@in_loop
async def test_leaving_folds_the_hand_and_keeps_the_place(path):
    hands = []
    async with contest(path, hands) as (lobby, url):
        address = url(lobby.personal_tables()["bo"])
        wire = await Wire.join(address, name="bo")
        await wire.until("turn")
        await wire.send("leave")
        await wire.until("bye")
        await (await Wire.join(address, name="bo")).play()
    assert [hand.names.index("bo") for hand in hands] == [1, 0, 1, 0]
    assert hands[0].net[1] == -50 and lobby.standings()[1].hands == HANDS


@pytest.mark.parametrize("rules", [{"bots": ()}, {"stacks": Stacks.CARRY}, {"blinds_up": 5}])
def test_rules_that_would_make_the_classes_wrong_are_refused(path, rules):
    with pytest.raises(BadInput, match="against one bot, with fixed blinds and stacks"):
        ContestLobby(Schedule.load(path), path, TableSettings(HUNL, **{"bots": ("call",)} | rules))
