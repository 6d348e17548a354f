"""A run of simulated deals. One seed gives one set of records, whatever the workers."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from regretless.bot.arena.entrants import entrant_of
from regretless.bot.arena.workers import Workers
from regretless.coequal.records.holdem import require_heads_up_holdem
from regretless.coequal.records.reading import MAX_PATTERNS, MAX_RECORDS
from regretless.coequal.records.source import Kind, Source
from regretless.coequal.records.writing import Played
from regretless.coequal.simulation import doudizhu, holdem, rlcard_rules
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput

_DOUDIZHU_BATCH, _HOLDEM_BATCH = 1000, 25_000  # games
_SECRET_BITS = 128


@dataclass(frozen=True)
class Simulation:
    game: Game | None  # None is Doudizhu
    deals: int
    plays: int
    policy: str = "blueprint"
    seed: int | None = None  # None draws one that cannot be guessed, and forgets it

    def __post_init__(self) -> None:
        if self.game is not None:
            require_heads_up_holdem(self.game)
        if self.deals > MAX_PATTERNS or self.deals * self.plays > MAX_RECORDS:
            raise BadInput(
                f"the limits are {MAX_PATTERNS:,} deals and {MAX_RECORDS:,} games in all"
            )

    @property
    def source(self) -> Source:
        kind: Kind = "doudizhu" if self.game is None else "holdem"
        return Source(kind, self.game, seeded=self.seed is not None)

    def run(
        self, workers: Workers | None = None, progress: Callable[[int], None] | None = None
    ) -> Iterator[Played]:
        seed = secrets.randbits(_SECRET_BITS) if self.seed is None else self.seed
        if self.game is None:
            rlcard_rules.rule_agent()  # RLCard unpacks files on first use: not in every worker
            work, games = partial(doudizhu.play_deals, seed, self.plays), _DOUDIZHU_BATCH
        else:
            player, games = entrant_of(self.policy), _HOLDEM_BATCH
            work = partial(holdem.play_deals, self.game, player, seed, self.plays)
        size = max(games // self.plays, 1)
        batches = [range(self.deals)[first : first + size] for first in range(0, self.deals, size)]
        with closing((workers or Workers()).map(work, batches)) as results:
            for batch, played in zip(batches, results, strict=True):
                yield from played
                if progress:
                    progress(batch.stop)
