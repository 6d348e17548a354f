"""The house rules that every table of a server shares."""

import math
from dataclasses import dataclass
from enum import StrEnum

from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput

MOST_SEATS = 9
DEFAULT_BOT = "agent"
DEFAULT_THINK = 1.0  # about the pause that a person gets anyway


class Stacks(StrEnum):
    RESET = "reset"  # every hand starts with full stacks
    CARRY = "carry"  # whoever goes broke buys in again
    KNOCKOUT = "knockout"  # whoever goes broke is out


@dataclass(frozen=True, slots=True)
class TableSettings:
    game: Game  # with every seat taken, at the first level of blinds
    bots: tuple[str, ...] = ()  # a POLICY for each seat that we play ourselves
    think: float = DEFAULT_THINK
    clock: float = 60.0  # seconds for one action
    pace: float = 0.8  # seconds for people to take in one action
    stacks: Stacks = Stacks.RESET
    blinds_up: int | None = None  # hands at each level
    start_at: int | None = None  # players needed for the first hand
    hands: int | None = None  # the table closes after this many
    study: bool = False
    seed: int | None = None  # None shuffles from the system's secure source
    keep: bool = False  # hands go to the data folder
    profiles: bool = False  # the bots remember guests from one sitting to the next
    hold: float = 60.0  # seconds for which an absent player's seat is safe from newcomers

    def __post_init__(self) -> None:
        if self.seats > MOST_SEATS:
            raise BadInput(f"a table has 2 to {MOST_SEATS} seats, not {self.seats}")
        if len(self.bots) > self.seats:
            raise BadInput(f"{len(self.bots)} bots do not fit in {self.seats} seats")
        if self.start_at is not None and not 2 <= self.start_at <= self.seats:
            raise BadInput(f"--start-at must be from 2 to {self.seats}, not {self.start_at}")
        if not 0 < self.clock <= 86_400:
            raise BadInput(f"--clock must be above 0 and at most 86,400 seconds, not {self.clock}")
        if not 0 <= self.pace <= 60:
            raise BadInput(f"--pace must be from 0 to 60 seconds, not {self.pace}")
        if not 0 <= self.think < math.inf:
            raise BadInput(f"--think must be a number of seconds, not {self.think}")

    @property
    def seats(self) -> int:
        return self.game.players

    @property
    def knockout(self) -> bool:
        return self.stacks is Stacks.KNOCKOUT

    @property
    def players_to_start(self) -> int:
        return self.start_at or (self.seats if self.knockout else 2)


def parse_bots(given: list[str], seats: int) -> tuple[str, ...]:
    """The policies that `--bots` names. With none given, agents take every seat but one.

    >>> parse_bots(["agent,exploit=0,call", "2"], seats=6)
    ('agent,exploit=0', 'call', 'agent', 'agent')
    """
    if not given:
        return (DEFAULT_BOT,) * (seats - 1)
    bots: list[str] = []
    for text in given:
        for part in map(str.strip, text.split(",")):
            if part.isdecimal() and len(part) < 3:
                bots += [DEFAULT_BOT] * int(part)
            elif "=" in part and bots:
                bots[-1] += f",{part}"
            elif part not in ("", "none"):
                bots.append(part)
    return tuple(bots)
