"""The house rules of a table, and the game and cards that they give each hand."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from regretless.adapters.websocket.requests import TableChoice
from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.rules.presets import holdem
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import derive

MOST_SEATS = 9
DEFAULT_BOT = "agent"
DEFAULT_THINK = 1.0  # about the pause that a person gets anyway

# What a guest may ask for. Never a path: that would let them run the host's files.
OPPONENTS = ("agent", "tight-aggressive", "loose-aggressive", "tight-passive", "loose-passive")
_MOST_THINK, _MOST_DEPTH = 5, 1000
Deals = Callable[[Game, int], Deal]  # from a hand's game and number to its cards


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
    profiles: bool = False  # the house remembers guests from one sitting to the next
    shared: bool = False  # other machines can connect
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
    def counts_chips(self) -> bool:
        """Big blinds of different sizes do not add up to a result."""
        return self.knockout or self.blinds_up is not None

    @property
    def grace(self) -> float:
        """Seconds for which play waits on a person who has lost their connection."""
        return min(self.hold, self.clock)

    @property
    def players_to_start(self) -> int:
        return self.start_at or (self.seats if self.knockout else 2)

    def chosen(self, choice: TableChoice) -> "TableSettings":
        """A guest's own game, under the house's clock."""
        for allowed, problem in (
            (2 <= choice.seats <= MOST_SEATS, f"a table has 2 to {MOST_SEATS} seats"),
            (2 <= choice.depth <= _MOST_DEPTH, f"a stack is 2 to {_MOST_DEPTH:,} big blinds"),
            (0 <= choice.think <= _MOST_THINK, f"a bot thinks for at most {_MOST_THINK} seconds"),
            ({*choice.bots} <= {*OPPONENTS}, f"the opponents are {', '.join(OPPONENTS)}"),
            (choice.stacks in list(Stacks), f"the stacks are {', '.join(Stacks)}"),
            (choice.blinds_up is None or choice.blinds_up > 0, "a level lasts at least a hand"),
        ):
            if not allowed:
                raise BadInput(problem)
        return replace(
            self,
            game=with_players(self.game, choice.seats).with_depth(choice.depth),
            bots=choice.bots,
            think=choice.think,
            stacks=Stacks(choice.stacks),
            blinds_up=choice.blinds_up,
            start_at=None,
            study=choice.study,
        )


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


@lru_cache(maxsize=64)
def with_players(game: Game, players: int) -> Game:
    """The same game and stakes for another number of players."""
    if players == game.players:
        return game
    stacks, ante = (max(game.stacks),) * players, min(game.antes)
    if min(game.blinds) == max(game.blinds):  # everyone posts alike, as in Kuhn and Leduc
        blinds, first = game.blinds[:1] * players, (0,) * game.rounds
    else:
        *_, small, big = sorted(game.blinds)
        usual = holdem(stacks, small, big)
        blinds, first = usual.blinds, usual.first_player[: game.rounds]
    return replace(game, stacks=stacks, blinds=blinds, first_player=first, antes=(ante,) * players)


def blind_multiple(level: int) -> int:
    """How many times the first blinds each level is.

    >>> [blind_multiple(level) for level in range(8)]
    [1, 2, 3, 4, 6, 8, 12, 16]
    """
    doublings, between = divmod(level + 1, 2)
    return 1 << doublings if not between else 3 << doublings >> 1


def game_for_hand(settings: TableSettings, number: int, stacks: Sequence[int]) -> Game:
    """`stacks` are by position. At a table that resets them, only their number matters."""
    game = at_level_of(settings, number, with_players(settings.game, len(stacks)))
    if settings.stacks is Stacks.RESET:
        return game
    return replace(game, stacks=tuple(stacks), rules="casino")  # ACPC rules would split a chip


def at_level_of(settings: TableSettings, number: int, game: Game) -> Game:
    """With the blinds of hand `number`. They stop rising once the big blind is a starting stack."""
    if not settings.blinds_up:
        return game
    level = number // settings.blinds_up
    most = max(max(game.stacks) // game.big_blind, 1)
    multiple = min(blind_multiple(min(level, 2 * most.bit_length())), most)

    def scaled(amounts: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([multiple * amount for amount in amounts])

    return replace(
        game,
        blinds=scaled(game.blinds),
        antes=scaled(game.antes),
        raise_sizes=scaled(game.raise_sizes),
        min_bet=multiple * game.min_bet,
    )


def shuffled_deals(seed: int | None, table: str) -> Deals:
    """From the system's secure source, unless there is a seed."""
    rng = random.SystemRandom() if seed is None else random.Random(derive(seed, "deals", table))
    return lambda game, _number: shuffled_deal(game, rng)
