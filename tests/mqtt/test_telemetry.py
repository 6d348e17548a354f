import asyncio
import socket
import ssl
import subprocess

import pytest

from regretless.adapters.mqtt.broker import PASSWORD_VARIABLE, Broker
from regretless.adapters.mqtt.outbox import Outbox, Publication
from regretless.bot.session.session import Session
from regretless.bot.session.telemetry import Telemetry
from regretless.games.notation.json_hands import hand_from_json
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from regretless.policies.sparring.baselines import AlwaysCall
from tests.acpc.support import LOOPBACK, running, scripted_dealer
from tests.mqtt.support import Mosquitto, watching
from tests.session.support import MemoryTable, until
from tests.support import system_program


class Profiles(AlwaysCall):
    exploit = 1.0

    def opponents(self):
        return {"a/+#": {"type": "loose-passive"}}


class GatedTable(MemoryTable):
    """Stops after `allowed` of our actions, in mid-hand or not."""

    allowed = 0

    async def act(self, turn, action):
        await until(lambda: len(self.actions) < self.allowed)
        await super().act(turn, action)


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as mosquitto:
        yield mosquitto.start()


def session_at(table, broker, commands=False):
    return Session([table], Profiles, seed=987654321, listeners=[Telemetry(broker, commands)])


def test_nothing_of_a_hand_is_published_until_it_ends(broker):
    async def scenario():
        table = GatedTable(2, HUNL)
        async with watching(broker) as watcher:
            playing = asyncio.create_task(session_at(table, Broker.from_url(broker.url)).run())
            await until(lambda: watcher.state() == "playing")
            await watcher.command("leave")  # not obeyed, since commands are opt-in
            table.allowed = 7
            await until(lambda: len(table.actions) == 7 and watcher.on("status")[-1]["hands"])
            await asyncio.sleep(0.3)
            assert [decision["hand"] for decision in watcher.on("decisions")] == [0] * 4
            assert [hand["number"] for hand in watcher.on("hands")] == [0]
            table.allowed = 8
            report = await playing
            await until(lambda: watcher.state() == "finished")
        assert report.stopped == "the end of the match"
        assert (
            sum(hand_from_json(it).net[it["position"]] for it in watcher.on("hands")) == report.net
        )
        assert "987654321" not in str(watcher.heard)
        async with watching(broker) as latecomer:
            await until(lambda: len(latecomer.heard) == 2)
        assert latecomer.on("status")[0]["hands"] == 2
        assert latecomer.on("opponents/a%2F%2B%23") == [{"type": "loose-passive", "name": "a/+#"}]

    asyncio.run(scenario())


def test_commands_pause_set_the_level_and_leave_after_the_hand(broker):
    async def scenario():
        table = GatedTable(game=HUNL)
        session = session_at(table, Broker.from_url(broker.url), commands=True)
        async with watching(broker) as watcher:
            await watcher.command("leave", retain=True)  # left over from an earlier session
            playing = asyncio.create_task(session.run())
            await until(lambda: watcher.state() == "playing")
            for command in ("exploit 0.25", "exploit 7", b"\xff" * 999, "dance", "PAUSE"):
                await watcher.command(command)
            await until(lambda: watcher.state() == "paused")
            assert [reply["ok"] for reply in watcher.on("replies")] == [1, 0, 0, 0, 1]
            assert session.players[0].thinker.seat.policy.exploit == 0.25
            await watcher.command("resume")
            await until(lambda: watcher.state() == "playing")
            await watcher.command("leave")
            await until(lambda: watcher.state() == "leaving")
            table.allowed = 99
            report = await playing
        assert (report.hands, report.stopped) == (1, "an MQTT command")

    asyncio.run(scenario())


def test_play_goes_on_while_the_broker_is_down_and_reconnects_when_it_returns(broker, caplog):
    async def scenario():
        table = GatedTable(30)
        session = session_at(table, Broker.from_url(broker.url))
        playing = asyncio.create_task(session.run())
        async with watching(broker) as watcher:
            await until(lambda: watcher.state() == "playing")
        broker.stop()
        await until(lambda: "no MQTT broker" in caplog.text)
        table.allowed = 20
        await until(lambda: session.report.hands == 20)
        broker.start()
        async with watching(broker) as watcher:
            await until(lambda: watcher.state() == "playing")
            table.allowed = 30
            assert (await playing).fallbacks == 0
            await until(lambda: watcher.state() == "finished")
        assert [hand["number"] for hand in watcher.on("hands")][-10:] == list(range(20, 30))
        assert "not delivered" not in caplog.text

    asyncio.run(scenario())


def test_a_broker_that_never_answers_delays_no_decision(caplog):
    with socket.create_server((LOOPBACK, 0)) as mute:
        broker = Broker(LOOPBACK, mute.getsockname()[1])
        report = session_at(MemoryTable(100), broker).run_blocking()
    assert (report.hands, report.fallbacks, report.error) == (100, 0, None)
    assert "not delivered" in caplog.text


def test_the_last_will_tells_of_a_killed_bot(broker):
    async def scenario(port):
        arguments = ("play", f"acpc://{LOOPBACK}:{port}", "--policy", "call", "--game", "kuhn")
        async with watching(broker) as watcher:
            with running(*arguments, "--mqtt", broker.url):
                await until(lambda: watcher.state() == "playing")
            await until(lambda: watcher.state() != "playing")
        return watcher.state()

    with scripted_dealer(lambda _, replies: replies.read()) as port:
        assert asyncio.run(scenario(port)) == "offline"


def test_credentials_and_tls(tmp_path, monkeypatch, caplog):
    cert, key, users = tmp_path / "cert.pem", tmp_path / "key.pem", tmp_path / "users"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-days", "2"]
    request += ["-addext", f"subjectAltName=IP:{LOOPBACK}", "-out", cert, "-keyout", key]
    subprocess.run([system_program("openssl"), *request], check=True, capture_output=True)
    add_user = [system_program("mosquitto_passwd"), "-c", "-b", users, "bot", "s3cret"]
    subprocess.run(add_user, check=True, capture_output=True)
    settings = (f"certfile {cert}", f"keyfile {key}", f"password_file {users}")

    async def retained_status(broker):
        tls = ssl.create_default_context(cafile=cert)
        async with watching(broker, username="bot", password="s3cret", tls_context=tls) as watcher:
            await until(watcher.state)
        return watcher.on("status")[0]

    async def play(hands, password, ca, expected):
        monkeypatch.setenv(PASSWORD_VARIABLE, password)
        table = GatedTable(hands)
        secure = Broker.from_url(f"mqtts://bot@{LOOPBACK}:{broker.port}", ca)
        playing = asyncio.create_task(session_at(table, secure).run())
        await until(lambda: any(expected in str(vars(record)) for record in caplog.records))
        table.allowed = hands
        await playing

    caplog.set_level("INFO")
    with Mosquitto(tmp_path, *settings).start() as broker:
        asyncio.run(play(1, "s3cret", cert, "connected to the MQTT broker"))
        asyncio.run(play(2, "wr0ng", cert, PASSWORD_VARIABLE))
        asyncio.run(play(3, "s3cret", None, "certificate verify failed"))
        assert asyncio.run(retained_status(broker))["hands"] == 1
    logged = str([vars(record) for record in caplog.records])
    assert "s3cret" not in logged and "wr0ng" not in logged


def test_an_address_gives_the_prefix_and_credentials():
    broker = Broker.from_url("mqtt://me:p%40ss@localhost/poker/one/")
    assert (broker.port, broker.prefix, broker.password) == (1883, "poker/one", "p@ss")
    assert "p@ss" not in repr(broker)
    assert Broker.from_url("localhost:1884").port == 1884


@pytest.mark.parametrize(
    "url", ["http://u:pw@h", "mqtt://u:pw@", "u:pw@h:x", "mqtt://h/a/+", "h/#"]
)
def test_a_bad_address_is_refused_without_repeating_it(url):
    with pytest.raises(BadInput, match="--mqtt") as refusal:
        Broker.from_url(url)
    assert "pw" not in str(refusal.value)


def test_the_outbox_drops_the_oldest_events_and_keeps_the_latest_state():
    outbox = Outbox(capacity=3)
    for number in range(5):
        outbox.put(Publication("hands", {"n": number}))
        outbox.put(Publication("status", {"n": number}, retain=True))
    outbox.start_over(outbox.take(2))
    assert [message.payload["n"] for message in outbox.take(9)] == [2, 3, 4, 4]
    assert (outbox.dropped, len(outbox)) == (2, 0)
