"""A schedule: each contestant's deals, in the order of play.

A slot is a set of deals from one class, one for each contestant. Everyone plays every slot once.
"""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from regretless.coequal.documents import loaded_document, save_document
from regretless.coequal.records.holdem import require_heads_up_holdem
from regretless.coequal.records.source import Source
from regretless.games.notation.gamefile import load_game
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import list_of, required
from regretless.games.support.text import quoted

MAX_CONTESTANTS = 200
_KIND = "schedule"
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,23}")  # also a table's name, and so a log file's


class Hand(NamedTuple):
    deal: str
    label: int  # of its class
    slot: int


def position_in(number: int) -> int:
    """A hold'em contestant has the button in hand 0, and then in every other one."""
    return 1 - number % 2


def check_names(names: Sequence[str]) -> None:
    if not 1 <= len(names) <= MAX_CONTESTANTS:
        raise BadInput(f"a schedule has 1 to {MAX_CONTESTANTS} contestants, not {len(names):,}")
    for name in names:
        if not _NAME.fullmatch(name):
            raise BadInput(
                f"a contestant's name has 1 to 24 of a to z, digits, - and _, not {quoted(name)}"
            )
        if names.count(name) > 1:
            raise BadInput(f"two contestants are called {name}")


@dataclass(frozen=True)
class Schedule:
    source: Source
    pars: Sequence[float]  # by slot: the mean recorded score of its deals
    contestants: Mapping[str, Sequence[Hand]]

    @property
    def hands(self) -> int:
        """For each contestant."""
        return len(self.pars)

    def deals(self) -> list[str]:
        return [hand.deal for hands in self.contestants.values() for hand in hands]

    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.contestants, sort_keys=True).encode()).hexdigest()

    def save(self, path: Path) -> None:
        contestants = {
            name: [{"deal": it.deal, "class": it.label, "slot": it.slot} for it in hands]
            for name, hands in self.contestants.items()
        }
        content = {"source": self.source.to_json(), "pars": self.pars, "contestants": contestants}
        save_document(path, _KIND, content)

    @classmethod
    def load(cls, path: Path) -> "Schedule":
        with loaded_document(path, _KIND, "deal") as saved:
            source = Source.from_json(required(saved, "source", dict))
            listed = required(saved, "contestants", dict)
            contestants = {
                name: [_hand_from(hand, source) for hand in list_of(listed, name, dict)]
                for name in listed
            }
            schedule = cls(source, list(list_of(saved, "pars", float)), contestants)
            schedule.check()
            return schedule

    def check(self) -> None:
        """Raise BadInput unless the schedule keeps its promises."""
        check_names(list(self.contestants))
        if len(set(deals := self.deals())) < len(deals):
            raise BadInput("a deal appears twice")
        first = {hand.slot: hand.label for hand in next(iter(self.contestants.values()))}
        for name, hands in self.contestants.items():
            if not hands or sorted(hand.slot for hand in hands) != list(range(self.hands)):
                raise BadInput(f"{name} does not play each slot once")
            if any(first[hand.slot] != hand.label for hand in hands):
                raise BadInput(f"{name} does not have the same classes as the others")
            out_of_seat = any((number - hand.slot) % 2 for number, hand in enumerate(hands))
            if self.source.kind == "holdem" and out_of_seat:
                raise BadInput(f"{name} plays a slot from the wrong seat")


def load_contest(path: Path, game: str | None, stack: float | None) -> tuple[Schedule, Game]:
    """A schedule, and the game to play it in. Classes hold only for the one that was simulated."""
    schedule = Schedule.load(path)
    own = schedule.source.game
    asked = None if game is None and stack is None else load_game(game or "hunl", stack)
    if schedule.source.kind != "holdem":
        raise BadInput("only a schedule of hold'em deals can be played here")
    if own and asked and asked != own:
        raise BadInput(f"the schedule is for {own.describe()}: leave out --game and --stack")
    require_heads_up_holdem(chosen := own or asked or HUNL)
    return schedule, chosen


def _hand_from(saved: Mapping[str, Any], source: Source) -> Hand:
    deal = source.key(required(saved, "deal", str))
    return Hand(deal, required(saved, "class", int), required(saved, "slot", int))
