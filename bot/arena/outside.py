"""An outside ACPC bot as a policy: `exec:COMMAND`."""

import contextlib
import os
import shlex
import subprocess
import time
from pathlib import Path

import psutil

from regretless.adapters.acpc.remote import LOOPBACK, RemoteSeat
from regretless.games.policy import Context, Decision, Policy
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.text import quoted
from regretless.games.view import View

CONNECT_SECONDS = 120.0
ANSWER_SECONDS = 600.0  # the reference dealer's limit
_EXIT_SECONDS = 3.0
_STANDARD_ERROR = 2


class OutsideBot(Policy):
    """Starts the command for one match, and deals to it over a socket on loopback.

    The host and port replace `{host}` and `{port}`, or else follow the command. It counts as a
    learner, since nobody can tell that it is not.
    """

    def __init__(self, command: str, folder: Path) -> None:
        try:
            words = shlex.split(command, posix=os.name != "nt")
        except ValueError as error:
            raise BadInput(f"cannot read the command {quoted(command)}: {error}") from error
        if not words:
            raise BadInput("exec: needs a command, as in exec:./my_bot")
        self._words = words if "{port}" in command else [*words, "{host}", "{port}"]
        self._label, self._folder = quoted(command), folder
        self._process: subprocess.Popen[bytes] | None = None
        self._remote: RemoteSeat | None = None
        self._lost = "it was never started"

    def prepare(self, game: Game) -> None:
        self._remote = remote = RemoteSeat(label=self._label)
        port = str(remote.port)
        words = [word.replace("{host}", LOOPBACK).replace("{port}", port) for word in self._words]
        try:
            self._process = process = subprocess.Popen(
                words, cwd=self._folder, stdin=subprocess.DEVNULL, stdout=_STANDARD_ERROR
            )
        except OSError as error:
            raise BadInput(f"cannot start {self._label}: {error.strerror or error}") from error
        deadline = time.monotonic() + CONNECT_SECONDS
        while time.monotonic() < deadline:
            with contextlib.suppress(TimeoutError):
                return remote.accept(0.2)
            if status := process.poll():  # a launcher may well exit with 0 and leave a child
                raise RegretlessError(f"{self._label} exited with status {status} before joining")
        raise RegretlessError(f"{self._label} did not connect in {CONNECT_SECONDS:g} seconds")

    def decide(self, view: View, context: Context) -> Decision:
        if self._remote is None:
            raise RegretlessError(f"the bot is gone: {self._lost}")
        try:
            return Decision.always(self._remote.ask(view, ANSWER_SECONDS))
        except RegretlessError as error:
            self._give_up(error)
            raise

    def observe(self, hand: HandRecord, position: int) -> None:
        if self._remote is not None:
            try:
                self._remote.finish(hand, position)
            except RegretlessError as error:
                self._give_up(error)
                raise

    def close(self) -> None:
        """Hang up, which tells a bot to exit, and end whatever of it stays behind."""
        family = []
        if self._process is not None and self._process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process(self._process.pid).children(recursive=True)
        if self._remote is not None:
            self._remote.close()
        if self._process is not None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_EXIT_SECONDS)
            self._process.kill()
            self._process.wait()
        for child in family:
            with contextlib.suppress(psutil.Error):
                child.kill()
        self._remote = self._process = None

    def _give_up(self, error: RegretlessError) -> None:
        self._lost = str(error)
        self.close()
