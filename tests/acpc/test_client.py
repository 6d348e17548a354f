"""The client against dealers that misbehave, over real sockets."""

import asyncio
import socket
import struct
import time
from dataclasses import replace

import pytest

from regretless.adapters.acpc.client import AcpcTable
from regretless.adapters.acpc.clock import TimeLimits
from regretless.adapters.acpc.dealer import Dealer
from regretless.bot.session.controls import Limits
from regretless.bot.session.session import Session
from regretless.games.policy import Decision
from regretless.games.rules.actions import raise_to
from regretless.games.rules.presets import HUNL, KUHN
from regretless.policies.sparring.baselines import AlwaysCall, AlwaysRaise
from tests.acpc.support import (
    LOOPBACK,
    WAIT,
    in_background,
    on_the_wire,
    play_seat,
    scripted_dealer,
)

WON_BLIND = on_the_wire("MATCHSTATE:0:0::3h7d|", "MATCHSTATE:0:0:f:3h7d|")
OUR_TURN = on_the_wire("MATCHSTATE:1:1::|AsKd")


def report_of(port, game=HUNL, policy=AlwaysCall, **options):
    return Session([AcpcTable(LOOPBACK, port, game)], policy, **options).run_blocking()


def test_a_dealer_that_sends_a_byte_at_a_time():
    heard = []

    def script(connection, replies):
        for byte in WON_BLIND + OUR_TURN:
            connection.sendall(bytes([byte]))
            time.sleep(0.001)
        heard.append(replies.readline())
        connection.sendall(on_the_wire("MATCHSTATE:1:1:r300:|AsKd", "MATCHSTATE:1:1:r300f:|AsKd"))

    with scripted_dealer(script) as port:
        report = report_of(port, policy=AlwaysRaise)
    assert heard == [b"MATCHSTATE:1:1::|AsKd:r300\r\n"]
    assert (report.hands, report.net, report.error) == (2, 150, None)


def test_a_dealer_that_stalls_is_left_after_the_idle_limit():
    def script(connection, replies):
        connection.sendall(WON_BLIND + b"MATCHSTATE:1:1:")
        replies.read()

    with scripted_dealer(script) as port:
        report = report_of(port, limits=Limits(idle=1))
    assert (report.hands, report.net, report.stopped) == (1, 50, "1 s of idleness")


@pytest.mark.parametrize("reset", [False, True])
def test_a_dealer_that_hangs_up_in_mid_hand_leaves_a_report(reset):
    def script(connection, replies):
        connection.sendall(WON_BLIND + OUR_TURN)
        replies.readline()
        if reset:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    with scripted_dealer(script) as port:
        report = report_of(port)
    assert (report.hands, report.net) == (1, 50)
    assert str(report.error) == "the dealer hung up in the middle of a hand"


def test_a_reset_loses_no_hand_that_arrived_before_it():
    class Slow(AlwaysCall):
        def decide(self, view, context):
            time.sleep(0.3)
            return super().decide(view, context)

    def script(connection, replies):
        connection.sendall(on_the_wire("MATCHSTATE:1:0::|AsKd"))
        time.sleep(0.1)
        connection.sendall(on_the_wire("MATCHSTATE:1:0:f:|AsKd"))
        time.sleep(0.05)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    with scripted_dealer(script) as port:
        report = report_of(port, policy=Slow)
    assert (report.hands, report.net, report.error) == (1, -50, None)


def test_a_bad_line_costs_none_of_the_hands_sent_with_it():
    with scripted_dealer(lambda connection, _: connection.sendall(WON_BLIND + b"hi\n")) as port:
        report = report_of(port)
    assert report.hands == 1
    assert "malformed state" in str(report.error)


def test_a_refused_connection_says_so():
    with socket.socket() as not_listening:
        not_listening.bind((LOOPBACK, 0))
        port = not_listening.getsockname()[1]
        report = report_of(port)
    assert str(report.error) == f"cannot reach a dealer at {LOOPBACK}:{port}: connection refused"


@pytest.mark.parametrize(
    "refusal",
    [
        ConnectionRefusedError(22, "Der Remotecomputer hat die Netzwerkverbindung abgelehnt"),
        OSError("Multiple exceptions: [WinError 1225] abgelehnt, [WinError 1225] abgelehnt"),
    ],
)
def test_a_connection_refused_in_the_way_of_windows_is_tried_again(refusal, monkeypatch):
    connect, refusals = asyncio.BaseEventLoop.create_connection, [refusal]

    async def refuse_once(*arguments):
        if refusals:
            raise refusals.pop()
        return await connect(*arguments)

    dealer = Dealer(HUNL, ["us", "them"], 2, 1)
    in_background(dealer.run, WAIT)
    in_background(play_seat, dealer.ports[0], HUNL)
    monkeypatch.setattr(asyncio.BaseEventLoop, "create_connection", refuse_once)
    report = report_of(dealer.ports[1])
    assert (report.hands, report.error, refusals) == (2, None, [])


def test_a_dealer_with_larger_blinds_ends_the_session_before_a_wrong_result():
    class MinRaise(AlwaysCall):
        def decide(self, view, context):
            return Decision.always(raise_to(view.min_raise))

    game = replace(HUNL, blinds=(200, 100))
    dealer = Dealer(game, ["them", "us"], 2, 1)
    in_background(dealer.run, WAIT)
    in_background(play_seat, dealer.ports[0], game)
    report = report_of(dealer.ports[1], policy=MinRaise)
    assert report.hands == 0
    assert "did not play our action, r200; give the dealer's game file" in str(report.error)


def test_a_policy_that_always_overruns_stays_within_the_pool():
    class Overruns(AlwaysCall):
        def decide(self, view, context):
            context.cancel.wait(WAIT)
            return super().decide(view, context)

    limits = TimeLimits(per_hand=1.0)
    dealer = Dealer(KUHN, ["us", "them"], 3, 1, limits=limits)
    totals = in_background(dealer.run, WAIT)
    in_background(play_seat, dealer.ports[1], KUHN)
    table = AcpcTable(LOOPBACK, dealer.ports[0], KUHN, limits=limits)
    report = Session([table], Overruns, patience=WAIT).run_blocking()
    assert (report.hands, report.fallbacks, report.net) == (3, 3, totals.result(WAIT)[0])
