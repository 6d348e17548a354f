"""Keeping what was played: each hand gets an id, and goes to the user's data folder."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from regretless.games.policy import Policy
from regretless.games.record import HandRecord, HandSink
from regretless.games.support.errors import RegretlessError
from regretless.games.support.user_data import hands_folder
from regretless.policies.opponents.store import ProfileStore
from regretless.policies.registry import split_options
from regretless.replays.hand_log import HandLog, open_log

log = logging.getLogger(__name__)


def new_sitting() -> str:
    """A name that sorts by time. No seed repeats it, so it tells like-numbered hands apart."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"


def stamped(hand: HandRecord, sitting: str, count: int, table: str = "") -> HandRecord:
    """With an id, a date and a table, where the hand came without them."""
    given, now = hand.origin, datetime.now(UTC).isoformat(timespec="seconds")
    origin = given._replace(
        id=given.id or f"{sitting}-{count}", date=given.date or now, table=given.table or table
    )
    return replace(hand, origin=origin)


class KeptLog:
    """A log that nobody asked for: it appears with its first hand, and never stops play."""

    def __init__(self, path: Path) -> None:
        self.path, self._warned = path, False

    def append(self, hand: HandRecord) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with HandLog(self.path) as file:
                file.append(hand)
        except (OSError, RegretlessError) as error:
            if not self._warned:
                log.warning("hands cannot be kept; play goes on", extra={"reason": str(error)})
            self._warned = True


@contextmanager
def open_hand_log(asked: Path | None, keep: bool, label: str) -> Iterator[HandSink | None]:
    """The log that `--log` asks for, or else a new one in the data folder."""
    if asked is None and keep:
        yield KeptLog(hands_folder() / f"{new_sitting()}-{label}.jsonl").append
    else:
        with open_log(asked) as sink:
            yield sink


def remember_opponents(policy: Policy, spec: str, store: ProfileStore | None = None) -> bool:
    """Have a policy keep profiles. False if it cannot, or its own options settle where they go."""
    if not hasattr(policy, "remember_opponents") or "profiles" in split_options(spec)[1]:
        return False
    policy.remember_opponents(store)
    return True
