"""A trained strategy network or an ensemble of them, and its form as an artefact."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from regretless.games.rules.game import Game
from regretless.games.support.arrays import Ints
from regretless.games.support.errors import BadInput
from regretless.policies.artefact import Artefact
from regretless.policies.network import encoding
from regretless.policies.network.layout import NetworkLayout, require_two_players
from regretless.policies.network.perceptron import (
    Layers,
    forward,
    layers_from_arrays,
    layers_to_arrays,
)
from regretless.policies.solving.tree import Tree

KIND = "network"
MAX_MEMBERS = 100


@dataclass(frozen=True, eq=False)
class Network:
    layout: NetworkLayout
    members: Sequence[Layers]  # more than one makes an ensemble
    rarity: Ints  # by node: about -log2 of its share of the training samples
    training: Sequence[Mapping[str, Any]]  # by member: the settings, the seed and the cost

    def to_artefact(self) -> Artefact:
        arrays = self.layout.tree.to_arrays()
        for index, layers in enumerate(self.members):
            arrays |= layers_to_arrays(layers, f"member{index}")
        manifest = {
            "game": self.layout.game.to_json(),
            "abstraction": {"encoding": encoding.VERSION},
            "training": list(self.training),
        }
        return Artefact(KIND, manifest, {**arrays, "rarity": self.rarity})

    @classmethod
    def from_artefact(cls, artefact: Artefact, path: Path) -> "Network":
        manifest, arrays = artefact.manifest, artefact.arrays
        try:
            if (version := manifest["abstraction"]["encoding"]) != encoding.VERSION:
                raise ValueError(f"it has encoding {version}; this version has {encoding.VERSION}")
            game, training = Game.from_json(manifest["game"]), list(manifest["training"])
            tree = Tree.from_arrays(arrays, require_two_players(game))
            members = [layers_from_arrays(arrays, f"member{at}") for at in range(len(training))]
            network = cls(NetworkLayout(game, tree), members, arrays["rarity"], training)
            network._check()
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise BadInput(f"{path} is not a usable network: {error}") from error
        return network

    @classmethod
    def load(cls, path: Path) -> "Network":
        return cls.from_artefact(Artefact.load(path, KIND), path)

    def _check(self) -> None:
        layout = self.layout
        if not 1 <= len(self.members) <= MAX_MEMBERS:
            raise ValueError(f"it must have from 1 to {MAX_MEMBERS} members")
        for layers in self.members:
            if not all(np.isfinite(array).all() for layer in layers for array in layer):
                raise ValueError("its weights are not all finite")
            blank = np.zeros((1, layout.features), np.float32)
            if len(layers) < 2 or forward(layers, blank).shape != (1, layout.slots):
                raise ValueError("its layers do not fit its game")
        if self.rarity.shape != layout.tree.actor.shape:
            raise ValueError("its node counts do not fit its tree")


def ensemble(networks: Mapping[str, Network]) -> Network:
    """One network that holds the members of all of these, which come by name."""
    (first_name, first), *others = networks.items()
    for name, other in others:
        same_tree = all(map(np.array_equal, first.layout.tree, other.layout.tree))
        if other.layout.game != first.layout.game or not same_tree:
            raise BadInput(f"{name} and {first_name} differ in their game or their bet menu")
    members = [layers for network in networks.values() for layers in network.members]
    if len(members) > MAX_MEMBERS:
        raise BadInput(f"an ensemble may have {MAX_MEMBERS} members, not {len(members)}")
    rarity = np.min([network.rarity for network in networks.values()], axis=0)
    training = [record for network in networks.values() for record in network.training]
    return Network(first.layout, members, rarity, training)
