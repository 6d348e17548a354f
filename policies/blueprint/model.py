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
from regretless.policies.solving.tree import Tree, check_tree, table_offsets

KIND = "blueprint"


@dataclass(frozen=True, eq=False)
class Blueprint:
    game: Game
    tree: Tree
    cards: CardAbstraction
    weights: (
        Array  # each node's [bucket, action] table in turn; a row is in proportion, never all 0
    )
    rarity: Ints  # by node: about -log2 of its chance of arising in self-play
    training: Mapping[str, Any]  # the method, its settings, the seed and the cost

    @cached_property
    def offsets(self) -> Ints:
        return table_offsets(self.tree, self.cards.counts)

    def table(self, node: int) -> Floats:
        """[bucket, action] -> probability."""
        rows = self.weights[self.offsets[node] : self.offsets[node + 1]]
        weights = rows.reshape(-1, self.tree.children[node]).astype(np.float64)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def row(self, node: int, bucket: int) -> list[float]:
        """One bucket's weights, which need not sum to 1."""
        width = self.tree.children.item(node)
        start = self.offsets.item(node) + bucket * width
        row: list[float] = self.weights[start : start + width].tolist()
        return row

    def to_artefact(self, with_cards: bool = True) -> Artefact:
        """Only shipped blueprints leave out their cards: a user's file must outlive ours."""
        arrays = {f"tree.{name}": array for name, array in self.tree._asdict().items()}
        arrays.update(weights=self.weights, rarity=self.rarity)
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
            tree = Tree(*(arrays[f"tree.{name}"] for name in Tree._fields))
            check_tree(tree, game.rounds)
            cards = _cards_of(artefact, game)
            made = cls(game, tree, cards, arrays["weights"], arrays["rarity"], manifest["training"])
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
