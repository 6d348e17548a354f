"""The messages that a client sends, checked and typed."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from regretless.adapters.websocket.messages import VERSION, Message, Refusal, decode
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import MAX_CHIPS
from regretless.games.support.errors import Malformed
from regretless.games.support.fields import list_of, optional, required
from regretless.games.support.text import JOINERS, quoted

MAX_NAME_CHARACTERS = 24
_TABLE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}")
_VERBS = ("fold", "check", "call", "raise")
_LOOKUPS = ("history", "sitting", "replay", "review")
_KEY = re.compile(r"[A-Za-z0-9_-]{16,128}")
_SITTING = re.compile(r"[a-z0-9-]{0,64}")
# Emoji are spelt with joiners and tags, and may be newer than this Python's tables.
_UNSEEN = re.compile(f"[{JOINERS}\\ufe0f\\U000e0020-\\U000e007f]")
_EMOJI = re.compile(r"[\U0001f300-\U0001faff]")


@dataclass(frozen=True, slots=True)
class TableChoice:
    """The game that someone wants at a new table."""

    seats: int
    depth: int  # in big blinds
    bots: tuple[str, ...]
    think: float
    stacks: str
    blinds_up: int | None
    study: bool


@dataclass(frozen=True, slots=True)
class Hello:
    name: str = "guest"
    token: str | None = None  # from an earlier welcome: take that seat back
    after: int | None = None  # the last hand heard of: send the later ones again
    hands: int | None = None  # stand up after this many
    person: bool = False  # deal at a readable pace, and send pictures of the table
    watch: bool = False
    key: str | None = None  # a person's secret, which opens their name and their history
    lobby: bool = False  # at no table
    choice: TableChoice | None = None  # open the table, with this game
    rematch: bool = False  # start the table again, if its knockout is over


@dataclass(frozen=True, slots=True)
class Act:
    id: str
    verb: str
    to: int = 0

    def action_in(self, betting: Betting) -> Action:
        """The action meant, if the rules allow it."""
        if self.verb == "check" and betting.to_call:
            raise Refusal("illegal", f"you cannot check: there is {betting.to_call} to call")
        action = {"fold": FOLD, "raise": raise_to(self.to)}.get(self.verb, CALL)
        if problem := betting.refusal(action):
            raise Refusal("illegal", problem)
        return action


class Signal(Enum):
    """The requests that have no fields."""

    LEAVE = "leave"
    SIT_OUT = "sit_out"
    SIT_IN = "sit_in"
    NEXT = "next"
    PAUSE = "pause"
    RESUME = "resume"
    PING = "ping"


class Lookup(NamedTuple):
    """A question about a person's own hands."""

    kind: str
    sitting: str = ""
    number: int | None = None  # of a hand


Request = Act | Signal | Lookup


def parse_hello(frame: str | bytes) -> Hello:
    message = decode(frame)
    if message["type"] != "hello":
        raise Malformed(f"the first message must be 'hello', not {_type(message)}")
    if required(message, "protocol", int) != VERSION:
        raise Refusal("version", f"this server speaks only protocol {VERSION}")
    name, hands = optional(message, "name", str), optional(message, "hands", int)
    if hands is not None and hands < 1:
        raise Malformed("'hands' must be at least 1")
    key, choice = optional(message, "key", str), optional(message, "choice", dict)
    if key is not None and not _KEY.fullmatch(key):
        raise Malformed("'key' must have 16 to 128 letters, digits, - or _")
    person, watch, lobby, rematch = (
        bool(optional(message, it, bool)) for it in ("person", "watch", "lobby", "rematch")
    )
    return Hello(
        Hello().name if name is None or watch else player_name(name),
        optional(message, "token", str),
        optional(message, "after", int),
        hands,
        person,
        watch,
        key,
        lobby,
        None if choice is None else _parse_choice(choice),
        rematch,
    )


def parse_request(frame: str | bytes) -> Request:
    message = decode(frame)
    if message["type"] == "act":
        return _parse_act(message)
    if message["type"] in _LOOKUPS:
        return _parse_lookup(message)
    try:
        return Signal(message["type"])
    except ValueError:
        known = ", ".join(["act", *(signal.value for signal in Signal), *_LOOKUPS])
        raise Malformed(f"{_type(message)} is not one of {known}") from None


def act_message(turn_id: str, action: Action) -> Message:
    if action.kind == "r":
        return {"type": "act", "id": turn_id, "action": "raise", "to": int(action.to)}
    return {"type": "act", "id": turn_id, "action": "fold" if action == FOLD else "call"}


def player_name(text: str) -> str:
    """A name with its spacing and accents in one form, so that look-alikes compare equal."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    seen = _EMOJI.sub("?", _UNSEEN.sub("", name)).strip()
    if not (seen and seen.isprintable() and len(name) <= MAX_NAME_CHARACTERS):
        raise Refusal(
            "bad_name",
            f"a name needs 1 to {MAX_NAME_CHARACTERS} printable characters, not {quoted(text)}",
        )
    return name


def name_key(name: str) -> str:
    """Equal for names that would pass for one another."""
    return _UNSEEN.sub("", name).strip().casefold()


def table_name(text: str) -> str:
    """A name that is safe in a URL and as a file's name. Case does not matter."""
    if not _TABLE_NAME.fullmatch(text):
        raise Refusal(
            "no_table", f"a table's name has 1 to 32 letters, digits, - or _, not {quoted(text)}"
        )
    return text.lower()


def _parse_act(message: Message) -> Act:
    turn_id, verb = required(message, "id", str), required(message, "action", str)
    if verb not in _VERBS:
        raise Malformed(f"'action' is {quoted(verb)}, not one of {', '.join(_VERBS)}")
    if verb != "raise":
        return Act(turn_id, verb)
    total = required(message, "to", int)
    if abs(total) > MAX_CHIPS:
        raise Refusal("illegal", "'to' is more chips than any table has")
    return Act(turn_id, verb, total)


def _parse_choice(choice: Message) -> TableChoice:
    return TableChoice(
        required(choice, "seats", int),
        required(choice, "depth", int),
        tuple(list_of(choice, "bots", str)),
        required(choice, "think", float),
        required(choice, "stacks", str),
        optional(choice, "blinds_up", int),
        bool(optional(choice, "study", bool)),
    )


def _parse_lookup(message: Message) -> Lookup:
    sitting, number = optional(message, "sitting", str) or "", optional(message, "number", int)
    if not _SITTING.fullmatch(sitting) or abs(number or 0) > MAX_CHIPS:
        raise Malformed("there is no such sitting or hand")
    return Lookup(message["type"], sitting, number)


def _type(message: Message) -> str:
    return quoted(message["type"])
