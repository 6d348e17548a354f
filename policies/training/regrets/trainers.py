"""The trainers: each holds a regret table and drives one of the walks."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

import numpy as np
import psutil

from regretless.games.rules.game import Game
from regretless.games.support.arrays import Array, Floats
from regretless.games.support.errors import BadInput
from regretless.policies.blueprint.cards import ExactCards
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.training.regrets import chance, range_walk, sampled_walk
from regretless.policies.training.regrets.export import export, warm_start
from regretless.policies.training.regrets.settings import Settings
from regretless.policies.training.regrets.table import entry_type
from regretless.policies.training.runs import Budget, Cost, train

_BASE_BYTES = 300 * 2**20  # Python, numba and the card tables
DEALS_AT_ONCE = 4096
_BATCHES_PER_STEP = 8
_CELLS_PER_STEP = 10**7  # of [board, node, holding]


def _require_memory(needed: float) -> None:
    if needed > (available := psutil.virtual_memory().available):
        raise BadInput(
            f"this needs about {needed / 2**30:,.1f} GB of memory, and the machine has "
            f"{available / 2**30:,.1f} GB free: offer fewer bet sizes or buckets"
        )


class RegretTrainer(ABC):
    """`tables` has one row, or one for each position where the two learn in separate games."""

    copies = 1

    def __init__(self, settings: Settings) -> None:
        self.exact = isinstance(settings.cards, ExactCards)
        entry = entry_type(np.float64 if settings.traversal == "ranges" else np.float32)
        self.plan, self.layout, self.iterations = settings, settings.layout, 0
        table_bytes = self.copies * self.layout.entries * entry.itemsize
        # Resuming reads a second copy of the table for a moment, so leave room for the export too.
        self.memory = _BASE_BYTES + self._work_bytes() + table_bytes + 3 * self.layout.entries
        _require_memory(self.memory)
        self.tables = np.zeros((self.copies, self.layout.entries), dtype=entry)
        # A warm start stands for earlier iterations, or growing weights would swamp it at once.
        self.head_start = self._iterations_behind(settings.start) if settings.start else 0
        if settings.start:
            for number in self.layout.decisions():
                for table in self.tables:
                    self._warm(table, number, settings.start.table(number))

    @abstractmethod
    def advance(self, most: int) -> None: ...

    @abstractmethod
    def seconds_per_iteration(self) -> float:
        """A rough forecast."""

    @abstractmethod
    def _work_bytes(self) -> int: ...

    @abstractmethod
    def _iterations_worth_a_start(self) -> int: ...

    def _iterations_behind(self, start: Blueprint) -> int:
        """Sampling counts on from a sampled start, or one visit would swamp a rare node."""
        goes_on = start.training.get("traversal") == self.plan.traversal == "sampled"
        return max(self._iterations_worth_a_start(), start.iterations if goes_on else 0)

    def _warm(self, table: Array, number: int, strategy: Floats) -> None:
        """`strategy` is by bucket."""
        strategy = self.layout.rows.pooled(self.layout.nodes["stage"][number], strategy)
        powers = (self.plan.regret_power, self.plan.rule.average_power)
        regret, average = (float(self.head_start) ** power for power in powers)
        if self.plan.traversal == "ranges":  # there a visit counts only by its chance
            regret /= len(strategy)
        warm_start(self.layout, table, number, strategy, (regret, average))

    @property
    def settings(self) -> Mapping[str, Any]:
        return self.plan.to_json()

    def convergence(self) -> Mapping[str, float]:
        """Mean positive regret, in chips a hand: CFR's bound on the abstract game's error."""
        power = self.plan.regret_power + 1
        weight = max(self.iterations + self.head_start, 1) ** power / power
        regret = sum(self.layout.positive_regret(table["total"]) for table in self.tables)
        return {"mean_regret": regret / weight / self.plan.game.players / self.copies}

    def state(self) -> Mapping[str, Array]:
        return {"tables": self.tables, "head_start": np.array(self.head_start)}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        saved = arrays["tables"]
        if (saved.shape, saved.dtype) != (self.tables.shape, self.tables.dtype):
            raise BadInput("the checkpoint's regrets do not fit this tree")
        self.tables = saved
        # A checkpoint of 0.1.0 lacks it, and had the least.
        least = self._iterations_worth_a_start() if self.plan.start else 0
        self.head_start = int(arrays.get("head_start", least))

    def blueprint(self, cost: Cost | None = None) -> Blueprint:
        weights, rarity = export(self.layout, self.tables, self.exact)
        training = {**self.settings, "cost": asdict(cost or Cost(self.iterations))}
        del training["game"], training["cards"]  # the manifest has its own place for these
        plan, pools = self.plan, self.layout.rows.pools
        if plan.start:
            training["start"] = {**(training["start"] or {}), "iterations": plan.start.iterations}
        return Blueprint(plan.game, self.layout.tree, plan.cards, weights, rarity, training, pools)


class RangeTrainer(RegretTrainer):
    """Whole ranges: on every board in a small game, else on one sampled board an iteration."""

    def __init__(self, settings: Settings) -> None:
        cards = settings.cards
        self._every_board = chance.every_board(cards) if isinstance(cards, ExactCards) else None
        example = self._every_board or chance.sampled_board(
            settings.game, cards, np.random.default_rng(0)
        )
        self._board_count, self._holdings = example.strengths.shape
        super().__init__(settings)
        layout = self.layout
        self._work = range_walk.new_work(len(layout.nodes), self._holdings, layout.entries)
        second = min((it.start for it in layout.blocks if it.actor), default=layout.entries)
        self._owners = np.array([0, second, layout.entries])

    def _work_bytes(self) -> int:
        return 8 * (4 * len(self.layout.nodes) * int(self._holdings) + self.layout.entries)

    def _iterations_worth_a_start(self) -> int:
        return 30

    def _cells(self) -> int:
        return int(self._board_count * self._holdings * len(self.layout.nodes))

    def seconds_per_iteration(self) -> float:
        return 3e-8 * self._cells()

    def advance(self, most: int) -> None:
        plan, done = self.plan, self.iterations + self.head_start
        count = min(most, max(_CELLS_PER_STEP // self._cells(), 1)) if self._every_board else 1
        boards = self._every_board or chance.sampled_board(
            plan.game, plan.cards, np.random.default_rng([plan.seed, done])
        )
        range_walk.walk_boards(
            *(
                self.layout.nodes,
                self.layout.payoffs,
                self.tables[0],
                self._owners,
                boards,
                self._work,
            ),
            *(plan.rule, plan.regret_power, done, count),
        )
        self.iterations += count


class SampledTrainer(RegretTrainer):
    """External sampling. Threads share the table without locks, so only one job repeats exactly."""

    def __init__(self, settings: Settings, jobs: int = 1) -> None:
        self.jobs = jobs
        super().__init__(settings)
        self.model = np.zeros(0, dtype=np.float32)  # by entry, for a modelled position

    def _work_bytes(self) -> int:
        return self.jobs * 64 * len(self.layout.nodes)

    def _iterations_worth_a_start(self) -> int:
        return max(self.layout.entries // 4, 1000)

    def seconds_per_iteration(self) -> float:
        return self.copies * (2e-6 + 1e-7 * math.sqrt(len(self.layout.nodes))) / self.jobs

    def advance(self, most: int) -> None:
        end = self.iterations + min(most, self.jobs * _BATCHES_PER_STEP * DEALS_AT_ONCE)
        self.walk(self.iterations, end)
        self.iterations = end

    def walk(self, first: int, end: int) -> None:
        """Do these iterations on `tables`."""
        starts = range(first, end, DEALS_AT_ONCE)
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(lambda at: self._walk_batch(at, min(DEALS_AT_ONCE, end - at)), starts))

    def _walk_batch(self, first: int, count: int) -> None:
        plan, layout, rng = self.plan, self.layout, np.random.default_rng([self.plan.seed, first])
        deals = chance.sampled_deals(plan.cards, layout.rows, plan.game.players, count, rng)
        work, done = sampled_walk.new_work(layout), first + self.head_start
        prune_below = -plan.prune * layout.largest_stake if plan.prune else -math.inf
        how = sampled_walk.Sampling(plan.rule, plan.regret_power, prune_below, plan.tremble)
        for copy, table in enumerate(self.tables):
            game = sampled_walk.Arrays(layout.nodes, layout.payoffs, table, self.model)
            modelled = 1 - copy if self.model.size else sampled_walk.NOBODY
            sampled_walk.walk_deals(game, deals, work, how._replace(modelled=modelled), done)


def new_trainer(settings: Settings, jobs: int = 1) -> RegretTrainer:
    if settings.traversal == "ranges":
        return RangeTrainer(settings)
    return SampledTrainer(settings, jobs)


def train_blueprint(method: str, game: Game, iterations: int, seed: int = 0) -> Blueprint:
    """Train with a method's default settings, on one core."""
    trainer = new_trainer(Settings.of(method, game, seed))
    return trainer.blueprint(train(trainer, Budget(iterations)).cost)
