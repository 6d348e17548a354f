"""`serve`, `play ws://` and the client in the docs, run as a user runs them."""

import asyncio
import json
import re
import socket
import subprocess
import sys

import pytest

from regretless.adapters.websocket.access import Access
from regretless.adapters.websocket.messages import encode
from regretless.adapters.websocket.turns import turn_message, view_from_json
from regretless.bot.hosting.settings import TableSettings, with_players
from regretless.games.rules.presets import HUNL, KUHN
from regretless.games.support.errors import BadInput
from tests.hosting.support import eventually, in_loop, serve_command
from tests.mqtt.support import Mosquitto, watching
from tests.support import ROOT, run, run_json

PROTOCOL = (ROOT / "docs" / "table-protocol.md").read_text("utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", PROTOCOL, re.DOTALL)[1]


def test_the_client_in_the_docs_and_play_at_two_tables(tmp_path):
    assert len(block("python").splitlines()) <= 30
    (tmp_path / "client.py").write_text(block("python"))
    options = ["--bots", "random", "--log", tmp_path / "logs", "--join-token", "open-sesame"]
    with serve_command(*options, "--json") as (server, page):
        base = re.fullmatch(r"http(://127\.0\.0\.1:\d+/)\?join=open-sesame", page)[1]
        command = [sys.executable, tmp_path / "client.py", f"ws{base}tables/main?join=open-sesame"]
        client = subprocess.run(command, capture_output=True, text=True, timeout=200, check=True)
        tables = [f"ws{base}tables/{name}" for name in ("a", "b")]
        report = run_json("play", *tables, "--policy", "call", "--hands", 5, *options[-2:])
        server.terminate()
        output, said = server.communicate(timeout=200)
    assert server.returncode == 0 and "Traceback" not in said
    assert f"Invite friends:  http{base}?table=main&join=open-sesame" in said
    results = json.loads(output)["tables"]
    net = {name: table["net"] for name, table in results.items()}
    assert client.stdout == f"you have played 20 hands\nnet chips: {net['main']['pairs']}\n"
    assert report["hands"] == 10
    assert report["net"] == net["a"]["regretless"] + net["b"]["regretless"]
    logged = {log.stem: log.read_text().count("\n") for log in (tmp_path / "logs").iterdir()}
    assert logged == {"main": 20, "a": 5, "b": 5}


def test_the_turn_in_the_docs_is_what_the_server_sends():
    shown = json.loads(block("json"))
    sent = json.loads(encode(turn_message("7-3", view_from_json(shown["view"]), 60)))
    assert sent | {"deadline": shown["deadline"]} == shown


@in_loop
async def test_a_server_of_bots_plays_its_hands_publishes_them_and_exits(tmp_path):
    options = ["--port", 0, "--seats", 3, "--bots", "call,fold,raise", "--hands", 6]
    with Mosquitto(tmp_path).start() as broker:
        async with watching(broker) as watcher:
            done = await asyncio.to_thread(run, "serve", *options, "--mqtt", broker.url)
            await eventually(lambda: len(watcher.on("hands")) == 6 and watcher.state() == "offline")
    assert re.search(r"main +fold +6 +-300", done.stdout)
    for hand in watcher.on("hands"):
        assert [name != "fold" for name in hand["names"]] == [*map(bool, hand["holes"])]
        assert "notes" not in hand


def test_a_port_in_use_is_said_plainly():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("serve", "--port", taken.getsockname()[1], "--bots", "none", status=1)
    assert done.stdout == "" and "cannot listen on 127.0.0.1" in done.stderr


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: TableSettings(HUNL, ("call",) * 3), "3 bots do not fit in 2 seats"),
        (lambda: TableSettings(with_players(HUNL, 10)), "2 to 9 seats"),
        (lambda: TableSettings(HUNL, clock=float("nan")), "--clock"),
        (lambda: TableSettings(HUNL, start_at=3), "--start-at must be from 2 to 2"),
        (lambda: with_players(KUHN, 4), "the deck has 3"),
        (lambda: Access.for_server("127.0.0.1", "short", None), "at least 8"),
        (lambda: Access.for_server("127.0.0.1", None, "poker.example"), "--public-url must be"),
    ],
)
def test_options_that_cannot_work_are_refused(make, words):
    with pytest.raises(BadInput, match=words):
        make()
