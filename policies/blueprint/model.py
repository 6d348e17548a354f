"""A blueprint, and its form as an artefact."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Array, Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.policies.artefact import Artefact, load_shared
from regretless.policies.blueprint.cards import (
    CardAbstraction,
    ExactCards,
    HoldemBuckets,
    shipped_buckets,
)
from regretless.policies.blueprint.rows import Rows
from regretless.policies.solving.ranges import narrow
from regretless.policies.solving.tree import Tree

KIND = "blueprint"


@dataclass(frozen=True, eq=False)
class Blueprint:
    game: Game
    tree: Tree
    cards: CardAbstraction
    weights: Array  # each node's [row, action] table in turn; a row is in proportion, never all 0
    rarity: Ints  # by node: about -log2 of its chance of arising in self-play
    training: Mapping[str, Any]  # the method, its settings, the seed and the cost
    pools: Ints | None = None  # of buckets, which `Rows` explains

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.cards.counts, self.pools)

    @cached_property
    def stages(self) -> Ints:
        return self.rows.stages(self.tree)

    @cached_property
    def offsets(self) -> Ints:
        """Where each node's table starts in `weights`, and where the last one ends."""
        sizes = self.tree.children * np.array(self.rows.counts, dtype=np.int64)[self.stages]
        return np.concatenate([[0], np.cumsum(sizes)])

    def table(self, node: int) -> Floats:
        """[bucket, action] -> probability."""
        rows = self.weights[self.offsets[node] : self.offsets[node + 1]]
        weights = rows.reshape(-1, self.tree.children[node]).astype(np.float64)
        chances: Floats = weights / weights.sum(axis=1, keepdims=True)
        return chances if self.pools is None else chances[self.rows.of(self.stages[node])]

    def strategy(self, node: int, board: Cards) -> Floats:
        """[holding, action] -> probability. The board may go past the node's round."""
        shown = board[: self.game.board_size[self.tree.round[node]]]
        return np.asarray(self.table(node).take(self.cards.buckets(shown), axis=0))

    def range_at(self, node: int, board: Cards) -> Floats:
        """The range with which the player to act comes to a node in self-play."""
        tree, possible = self.tree, self.game.holdings.unblocked(board)
        weights: Floats = possible / possible.sum()
        for parent, child in tree.path(node):
            if tree.actor[parent] == tree.actor[node]:
                column = child - tree.first_child[parent]
                weights = narrow(weights, self.strategy(parent, board)[:, column])
        return weights

    @property
    def iterations(self) -> int:
        """Those of its warm starts too."""
        runs = (self.training.get(run) or {} for run in ("cost", "start"))
        return sum(run.get("iterations", 0) for run in runs)

    @cached_property
    def visits(self) -> Floats:
        """By node, about how many deals its regrets were learned from.

        Sampling tries all of a player's own actions, so only the others' make a node rare.
        """
        tree, training = self.tree, self.training
        if training.get("traversal") != "sampled" or "against" in training:
            return np.full(len(tree.actor), np.inf, dtype=np.float32)
        parents, nodes = tree.parents(), np.arange(len(tree.actor))
        rarities = np.zeros(tree.put.shape, dtype=np.int16)  # by whose actions they are due to
        rarities[nodes, tree.actor[parents]] = self.rarity.astype(np.int16) - self.rarity[parents]
        for depth in tree.depths():
            rarities[depth] += rarities[parents[depth]]
        reach = np.exp2(rarities[nodes, tree.actor] - self.rarity)
        return np.asarray(self.iterations * reach, np.float32)

    def row(self, node: int, bucket: int) -> list[float]:
        """One bucket's weights, which need not sum to 1."""
        width = self.tree.children.item(node)
        place = bucket if self.pools is None else self.pools.item(self.stages[node], bucket)
        start = self.offsets.item(node) + place * width
        row: list[float] = self.weights[start : start + width].tolist()
        return row

    def to_artefact(self, with_cards: bool = True) -> Artefact:
        """A file with its own cards outlives the shipped ones."""
        arrays = self.tree.to_arrays()
        arrays.update(weights=self.weights, rarity=self.rarity)
        if self.pools is not None:
            arrays["pools"] = self.pools
        abstraction: dict[str, Any] = {"cards": "exact"}
        if isinstance(self.cards, HoldemBuckets):
            source = self.cards.artefact
            abstraction = {"cards": "buckets", "checksum": source.checksum, **source.manifest}
            if with_cards:
                arrays.update({f"cards.{name}": array for name, array in source.arrays.items()})
        manifest = {"game": self.game.to_json(), "abstraction": abstraction}
        return Artefact(KIND, {**manifest, "training": self.training}, arrays)

    @classmethod
    @lru_cache(maxsize=16)
    def from_artefact(cls, artefact: Artefact, path: Path) -> "Blueprint":
        manifest, arrays = artefact.manifest, artefact.arrays
        try:
            game = Game.from_json(manifest["game"])
            tree = Tree.from_arrays(arrays, game)
            cards = _cards_of(artefact, game)
            strategy = arrays["weights"], arrays["rarity"]
            made = cls(game, tree, cards, *strategy, manifest["training"], arrays.get("pools"))
            if made.weights.shape != (made.offsets[-1],) or made.rarity.shape != tree.actor.shape:
                raise ValueError("its strategy does not fit its tree")
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise BadInput(f"{path} is not a usable blueprint: {error}") from error
        return made

    @classmethod
    def load(cls, path: Path) -> "Blueprint":
        return cls.from_artefact(load_shared(path, KIND), path)


def _cards_of(artefact: Artefact, game: Game) -> CardAbstraction:
    described = dict(artefact.manifest["abstraction"])
    if described.pop("cards") == "exact":
        return ExactCards(game)
    checksum = described.pop("checksum")
    own = {
        name.removeprefix("cards."): array
        for name, array in artefact.arrays.items()
        if name.startswith("cards.")
    }
    if own:
        return HoldemBuckets(Artefact("cards", described, own))
    if shipped_buckets().artefact.checksum != checksum:
        raise ValueError("it needs a card abstraction other than the shipped one")
    return shipped_buckets()
