"""A blueprint, and its form as an artefact."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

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

    def row(self, node: int, bucket: int) -> list[float]:
        """One bucket's weights, which need not sum to 1."""
        width = self.tree.children.item(node)
        place = bucket if self.pools is None else self.pools.item(self.stages[node], bucket)
        start = self.offsets.item(node) + place * width
        row: list[float] = self.weights[start : start + width].tolist()
        return row

    def to_artefact(self, with_cards: bool = True) -> Artefact:
        """Only shipped blueprints leave out their cards: a user's file must outlive ours."""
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
