"""Recorded matches, and both ends of a loopback socket for tests to script."""

import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from regretless.adapters.acpc.dealer import Dealer
from regretless.adapters.acpc.protocol import GREETING, AcpcProtocol, seat_names
from regretless.games.notation.gamefile import load_game
from regretless.games.rules.actions import CALL
from regretless.games.rules.presets import HUNL
from regretless.games.view import View
from tests.support import REGRETLESS, shared_data

LOOPBACK = "127.0.0.1"
WAIT = 120

RECORDINGS = (
    *("holdem-limit-2p", "holdem-limit-3p", "holdem-nolimit-2p", "holdem-nolimit-3p-unequal"),
    *("holdem-nolimit-6p", "kuhn-2p", "kuhn-3p", "leduc-2p", "rough-nolimit-2p"),
)


class Recording(NamedTuple):
    game: object
    seed: int
    seat: int
    wire: list  # of (sender, line)
    states: list  # the log's STATE lines
    score: str

    @classmethod
    def load(cls, name):
        folder = shared_data("acpc-dealer")
        [wire] = folder.glob(f"{name}.seat*.wire")
        log = (folder / f"{name}.log").read_text().splitlines()
        traffic = [(line[0], line[3:]) for line in wire.read_text().splitlines()]
        game, seed = load_game(str(folder / f"{name}.game")), int(log[0].split()[-1])
        return cls(game, seed, int(wire.stem[-1]), traffic, log[4:-1], log[-1])

    @property
    def names(self):
        return self.score.split(":")[2].split("|")

    def sent_by(self, sender):
        return [line for who, line in self.wire if who == sender]


def on_the_wire(*lines):
    return "".join(f"{line}\r\n" for line in lines).encode()


def connect(port):
    connection = socket.create_connection((LOOPBACK, port), timeout=WAIT)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def in_background(work, *arguments):
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(work, *arguments)
    finally:
        pool.shutdown(wait=False)


def play_seat(port, game, choose=lambda view: CALL):
    """A plain blocking client, until the dealer hangs up."""
    protocol = AcpcProtocol(game, seat_names(game.players, "me"))
    with connect(port) as connection, suppress(ConnectionError):
        connection.sendall(GREETING)
        while data := connection.recv(65536):
            for event in protocol.feed(data):
                if isinstance(event, View):
                    connection.sendall(protocol.reply(choose(event)))


def dealer_with_a_caller(hands):
    """The free seat's address, and the dealer's totals to come."""
    dealer = Dealer(HUNL, ["us", "them"], hands, 3)
    in_background(play_seat, dealer.ports[1], HUNL)
    return f"acpc://{LOOPBACK}:{dealer.ports[0]}", in_background(dealer.run, WAIT)


@contextmanager
def scripted_dealer(script):
    """Yields a port. `script(connection, replies)` runs once a client has sent its version."""

    def serve():
        connection, _ = server.accept()
        connection.settimeout(WAIT)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with connection, connection.makefile("rb") as replies, suppress(ConnectionError):
            assert replies.readline() == GREETING
            script(connection, replies)

    with socket.create_server((LOOPBACK, 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield server.getsockname()[1]


@contextmanager
def running(*arguments, program=REGRETLESS, **options):
    command = [*program, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()
