"""The dealer's end of one seat's connection. It blocks, as a dealer reads one seat at a time."""

import logging
import os
import re
import socket
import time
from collections.abc import Callable

from regretless.adapters.acpc.replies import judge_reply
from regretless.games.notation.states import MatchState, format_match_state
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.errors import RegretlessError
from regretless.games.support.text import quoted
from regretless.games.view import View

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
MAX_LINE_BYTES = 4095  # with its ending; the rest counts as a further line
_SEND_TIMEOUT = 600.0
_LONGEST_TIMEOUT = 1e6  # sockets refuse much more
_VERSION = re.compile(r"VERSION:\s*(\d{1,10})\.(\d{1,10})\.\d", re.ASCII)


class SeatFailed(RegretlessError):
    """The player hung up, was too slow or does not speak the protocol."""


def _log_warning(text: str) -> None:
    log.warning("irregular reply", extra={"detail": text})


class RemoteSeat:
    """A port that one player connects to."""

    def __init__(
        self,
        port: int = 0,
        host: str = LOOPBACK,
        label: str = "the player",
        warn: Callable[[str], None] = _log_warning,
        trace: Callable[[str, str], None] | None = None,
    ) -> None:
        """`trace` hears of every line, with its direction: TO or FROM."""
        self.label, self._warn, self._trace = label, warn, trace
        self.warnings = 0
        self.charged = 0.0  # seconds for the latest reply, by the reference dealer's count
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family, backlog=1)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise RegretlessError(f"cannot listen on {host}:{port}: {cause}") from error
        self.port: int = self._socket.getsockname()[1]
        self._connected = False
        self._unread = b""
        self._told = (-1, 0)  # the hand, and how many of its states the player has had
        self._line, self._sent_at = "", 0.0

    def accept(self, timeout: float | None = None) -> None:
        """Wait for the player and its version line. After a TimeoutError it may be called again."""
        deadline = None if timeout is None else time.monotonic() + timeout
        if not self._connected:
            self._wait_until(deadline)
            connection, _ = self._socket.accept()
            self._socket.close()
            self._socket, self._connected = connection, True
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        line = self._read_line(deadline, "version string")
        if not (version := _VERSION.match(line)):
            raise SeatFailed(f"invalid version string {quoted(line)} from {self.label}")
        if (int(version[1]), int(version[2])) != (2, 0):
            self._complain(f"{self.label} sent {quoted(line)}, but this dealer speaks 2.0.0")

    def send(self, *lines: str) -> None:
        self._socket.settimeout(_SEND_TIMEOUT)
        try:
            self._socket.sendall("\r\n".join([*lines, ""]).encode("ascii"))
        except OSError as error:
            raise SeatFailed(f"could not send state to {self.label}: it hung up") from error
        self._line, self._sent_at = lines[-1], time.monotonic()
        if self._trace:
            for line in lines:
                self._trace("TO", line)

    def read_action(self, view: View, timeout: float) -> Action:
        """The answer to the line last sent, which is `view`, repaired into a legal action."""
        self.charged = 0.0
        while True:
            try:
                line = self._read_line(self._sent_at + timeout, "action")
            except TimeoutError as error:
                problem = f"could not get action from {self.label}: it ran out of time"
                raise SeatFailed(f"{problem} after {timeout:g} s") from error
            if self._trace:
                self._trace("FROM", line)
            if line.startswith(("#", ";")):
                continue
            self.charged += time.monotonic() - self._sent_at  # again for each line ignored
            action, warning = judge_reply(line, self._line, view)
            if warning:
                self._complain(warning)
            if action:
                return action

    def ask(self, view: View, timeout: float) -> Action:
        """For a caller that does not send each state itself: catch the player up, then read."""
        self.send(*self._untold(view, view.betting) or [self._line])
        return self.read_action(view, timeout)

    def finish(self, hand: HandRecord, position: int) -> None:
        """Send what is left of a finished hand, after any calls of `ask`."""
        seen = hand.seen_by(position)
        view = View(hand.betting, position, seen.holes[position], hand.board, hand.number)
        lines = self._untold(view, hand.betting.previous) if hand.betting.previous else []
        last = MatchState(position, hand.number, hand.betting, seen.holes, hand.board)
        self.send(*lines, format_match_state(last))
        self._told = (-1, 0)

    def close(self) -> None:
        self._socket.close()

    def _untold(self, view: View, up_to: Betting) -> list[str]:
        states = [*(before for before, _ in up_to.steps()), up_to]
        told = self._told[1] if self._told[0] == view.hand else 0
        self._told = (view.hand, len(states))
        holes = tuple(view.hole if at == view.position else () for at in range(view.game.players))
        return [
            format_match_state(MatchState(view.position, view.hand, betting, holes, view.board))
            for betting in states[told:]
        ]

    def _complain(self, warning: str) -> None:
        self.warnings += 1
        self._warn(warning)

    def _wait_until(self, deadline: float | None) -> None:
        left = None if deadline is None else deadline - time.monotonic()
        if left is not None and left <= 0:
            raise TimeoutError
        self._socket.settimeout(left and min(left, _LONGEST_TIMEOUT))

    def _read_line(self, deadline: float | None, wanted: str) -> str:
        while (end := self._unread.find(b"\n", 0, MAX_LINE_BYTES) + 1) == 0:
            if len(self._unread) >= MAX_LINE_BYTES:
                end = MAX_LINE_BYTES
                break
            self._wait_until(deadline)
            try:
                data = self._socket.recv(MAX_LINE_BYTES)
            except ConnectionError:
                data = b""
            if not data:
                raise SeatFailed(f"could not get {wanted} from {self.label}: it hung up")
            self._unread += data
        line, self._unread = self._unread[:end], self._unread[end:]
        return line.decode("ascii", "replace").rstrip("\r\n")
