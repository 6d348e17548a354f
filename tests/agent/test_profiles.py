import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import chain

import pytest

from regretless.bot.dealing import play_hands
from regretless.bot.hosting.settings import with_players
from regretless.bot.seat import Seat
from regretless.games.record import Origin
from regretless.games.rules.presets import HUNL, KUHN, LEDUC
from regretless.games.support.errors import RegretlessError
from regretless.games.support.user_data import profiles_path
from regretless.policies.agent import Agent
from regretless.policies.opponents.reader import seed_profiles
from regretless.policies.registry import load_policy
from tests.agent.support import play
from tests.support import FORMAT_1


@pytest.fixture(scope="module")
def hands():
    return play("loose-aggressive", "call", hands=40)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "profiles.sqlite"


def watch(agent, hands):
    for hand in hands:
        position = hand.names.index("us")
        agent.observe(hand.seen_by(position), position)
    return agent


def recalled(path, game=HUNL, name="them"):
    agent = Agent(profiles=path)
    profile = agent.reader.profile(game, ["us", name], 1)
    agent.close()
    return profile


def test_a_profile_outlives_a_bot_that_never_closed_it(path, hands):
    first = watch(Agent(profiles=path), hands)
    profile, before = recalled(path), first.opponents()["them"]
    assert (profile.hands, profile.type) == (40, "loose-passive")
    for key in ("vpip", "read", "evidence", "budget"):
        assert profile.summary()[key] == before[key] != 0
    assert recalled(path, LEDUC).hands == recalled(path, name="another").hands == 0
    first.close()


def test_two_bots_share_a_store_and_a_hand_is_kept_once(path, hands):
    bots = Agent(profiles=path), Agent(profiles=path)
    for number, hand in enumerate(hands):
        watch(bots[number % 2], [hand])
    for bot in bots:
        bot.close()
    assert recalled(path).hands == 40
    assert seed_profiles(hands, path) == {"us": 40, "them": 40}
    assert recalled(path).hands == recalled(path, name="us").hands == 40


def sitting(seed, game=HUNL, names=("us", "them")):
    seats = [Seat(name, load_policy("fold"), 0) for name in names]
    return list(play_hands(game, seats, 12, seed))


@pytest.mark.parametrize("game", [HUNL, KUHN], ids=["hunl", "kuhn"])
def test_sittings_that_look_alike_all_count_and_their_logs_add_nothing(path, game):
    sittings = [sitting(seed, game) for seed in (1, 2, 2)]
    for played in sittings:
        watch(Agent(profiles=path), played).close()
    assert recalled(path, game).hands == 36
    for _ in range(2):
        assert seed_profiles(chain(*sittings), path) == {"us": 36, "them": 36}
        assert recalled(path, game).hands == recalled(path, game, "us").hands == 36


def test_logs_seeded_one_at_a_time_all_count(path):
    for seed in (1, 2, 1):
        seed_profiles(sitting(seed), path)
    assert recalled(path).hands == 24
    for name in "ab":  # the same cards, but a log that knows its sittings apart
        named = [replace(it, origin=Origin(f"{name}{it.number}")) for it in sitting(3)]
        seed_profiles(named, path)
    assert recalled(path).hands == 48


def test_a_hand_that_two_seats_saw_counts_once_in_every_sitting(path):
    game = with_players(HUNL, 3)
    for seed in (1, 2):
        bots = {name: Agent(profiles=path) for name in ("us", "ally")}
        for hand in sitting(seed, game, ("us", "ally", "them")):
            for name in sorted(bots, reverse=seed == 2):
                bots[name].observe(hand.seen_by(at := hand.names.index(name)), at)
        for bot in bots.values():
            bot.close()
    assert recalled(path, game).hands == 24


def rows_and_version(path):
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT * FROM hands ORDER BY id").fetchall()
        return rows, database.execute("PRAGMA user_version").fetchone()[0]


def test_a_store_of_the_first_release_keeps_its_evidence_and_takes_new_hands(tmp_path):
    path = shutil.copy(FORMAT_1 / "profiles.sqlite", tmp_path)
    rows, _ = rows_and_version(path)
    assert min(recalled(path, name="loose-passive").leaks.shares) >= 0.5
    assert rows_and_version(path) == (rows, 1)

    watch(Agent(profiles=path), sitting(1, names=("us", "loose-passive"))).close()
    assert recalled(path, name="loose-passive").hands == 40 + 12
    later, version = rows_and_version(path)
    assert (later[: len(rows)], version) == (rows, 2)


def test_hands_wait_while_another_bot_holds_the_lock(path, hands):
    agent = watch(Agent(profiles=path), hands[:2])
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        watch(agent, hands[2:4])
        assert len(agent.reader.store.unsaved) == 2
    agent.close()
    assert recalled(path).hands == 4


@pytest.mark.parametrize("damage", ["garbage", "torn", "newer"])
def test_an_unusable_store_is_left_alone_and_new_hands_are_kept(path, hands, damage, caplog):
    watch(Agent(profiles=path), hands[:20]).close()
    if damage == "newer":
        with closing(sqlite3.connect(path)) as newer:
            newer.execute("PRAGMA user_version = 99")
    else:
        path.write_bytes(b"my notes\n" * 50 if damage == "garbage" else path.read_bytes()[:5000])
    before = path.read_bytes()
    watch(Agent(profiles=path), hands[20:25]).close()
    assert path.read_bytes() == before
    assert "left as it is" in caplog.text
    assert recalled(path).hands == 5


def test_a_damaged_row_costs_only_itself(path, hands):
    watch(Agent(profiles=path), hands[:5]).close()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE hands SET observation = '[[[[9, 9]]]' WHERE id = 2")
        database.execute("UPDATE hands SET observation = '[[[[7,[],1]],[]],[],2]' WHERE id = 3")
    assert recalled(path).hands == 3


def test_play_goes_on_where_nothing_can_be_written(tmp_path, hands, caplog):
    (tmp_path / "file").write_text("")
    path = tmp_path / "file" / "profiles.sqlite"
    agent = watch(Agent(profiles=path), hands[:5])
    assert agent.opponents()["them"]["hands"] == 5
    assert caplog.text.count("profiles cannot be saved") == 1
    with pytest.raises(RegretlessError, match="cannot write"):
        seed_profiles(hands[:2], path)

    (tmp_path / "file").unlink()
    agent.close()
    assert recalled(path).hands == 5


def test_the_users_store_is_used_only_on_request(tmp_path, hands, monkeypatch):
    monkeypatch.delenv("REGRETLESS_PROFILES", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    watch(Agent(), hands[:2]).close()
    assert not list(tmp_path.iterdir())
    agent = Agent()
    agent.remember_opponents()
    watch(agent, hands[:2]).close()
    assert profiles_path() == tmp_path / "regretless" / "profiles.sqlite"
    assert recalled(profiles_path()).hands == 2
