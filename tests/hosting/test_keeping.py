"""What `serve` and `play` keep by default, and what reads it."""

import json

from websockets.sync.client import connect

from regretless.games.rules.presets import SIX_MAX
from regretless.games.support.user_data import profiles_path
from tests.hosting.support import Wire, in_loop, serve_command, serving, serving_aside
from tests.support import run, run_json

AT_A_PROMPT = ("play", "terminal", "--think", 0, "--hands", 4)
CALLS = {"input": "c\n" * 99}


def test_terminal_sittings_are_kept_apart_and_read_by_default(data_folder):
    assert str(data_folder) in run("replay", status=2).stderr
    first = run(*AT_A_PROMPT, "--seed", 1, "--json", **CALLS)
    assert f"hands in {data_folder / 'hands'}" in first.stderr
    assert run_json(*AT_A_PROMPT, "--seed", 1, **CALLS) == json.loads(first.stdout)
    assert run_json(*AT_A_PROMPT, **CALLS)["opponents"]["Hero"]["hands"] == 12
    assert run_json("replay")["hands"] == 12
    assert run_json("opponents")["players"]["Hero"]["hands"] == 12


def test_a_flag_keeps_nothing_and_a_folder_that_fails_stops_nothing(data_folder):
    run(*AT_A_PROMPT, "--no-keep", **CALLS)
    assert not data_folder.parent.exists()
    data_folder.parent.write_text("")
    done = run(*AT_A_PROMPT, "--json", **CALLS)
    assert json.loads(done.stdout)["hands"] == 4
    assert done.stderr.count("hands cannot be kept") == 1


def test_a_hand_that_both_ends_kept_counts_once(data_folder):
    with serve_command("--think", 0) as (server, page):
        guest = run("play", page.replace("http", "ws"), "--policy", "call", "--hands", 3)
        assert "Keeping hands" in guest.stderr and "profiles" not in guest.stderr
        server.terminate()
        assert str(profiles_path()) in server.communicate(timeout=200)[1]
    assert len(list((data_folder / "hands").iterdir())) == 2
    report = run_json("replay")
    assert (report["hands"], report["duplicates"]) == (3, 3)


def test_a_bot_that_leaves_counts_the_hand_that_was_already_dealt_to_it():
    with serving_aside(bots=("raise",)) as server:
        report = run_json("play", server.url(), "--policy", "fold", "--stop-loss", 400)
        table = server.lobby.results()["main"]
    assert report["hands"] == table["hands"] == 7
    assert report["net"] == table["net"]["regretless"] == -500


def test_the_profile_store_is_named_only_once_a_bot_uses_it(tmp_path):
    assert "profiles" not in run(*AT_A_PROMPT, "--policy", "call", **CALLS).stderr
    choice = {"seats": 2, "depth": 20, "bots": ["agent"], "think": 0, "stacks": "reset"}
    bots = f"call,agent,profiles={tmp_path / 'mine'}"
    with serve_command("--seats", 3, "--bots", bots, "--think", 0) as (server, page):
        with connect(f"{page.replace('http', 'ws')}tables/new", proxy=None) as table:
            table.send(json.dumps({"type": "hello", "protocol": 1, "choice": choice}))
            assert json.loads(table.recv())["type"] == "welcome"
        server.terminate()
        at_first, later = server.communicate(timeout=200)[1].split("Keeping ")[1:]
    assert "profiles in" not in at_first and later.startswith(f"profiles in {profiles_path()}")


@in_loop
async def test_the_house_knows_a_guest_after_a_restart_and_keeps_no_bot():
    for seen in (3, 6):
        async with serving(SIX_MAX, bots=("agent", "agent"), profiles=True) as server:
            await (await Wire.join(server.url(), name="Ada", hands=3)).play()
            known = await server.table.bots[0].thinker.opponents()
        assert (known["Ada"]["hands"], known["agent-2"]["hands"]) == (seen, 3)
