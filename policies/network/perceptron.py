"""A multilayer perceptron as plain arrays. The same code runs on numpy's arrays and on JAX's."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from regretless.games.support.arrays import Array, Bools, Floats

Layers = list[tuple[Floats, Floats]]  # each layer's weights and biases


def new_layers(sizes: Sequence[int], rng: np.random.Generator) -> Layers:
    """He initialisation, but for a last layer of zeros: a new network has no preference."""
    layers: Layers = []
    for inputs, outputs in pairwise(sizes):
        weights = rng.normal(0, np.sqrt(2 / inputs), (inputs, outputs))
        layers.append((weights.astype(np.float32), np.zeros(outputs, np.float32)))
    layers[-1][0][:] = 0
    return layers


def forward(layers: Layers, features: Any) -> Any:
    """[row, feature] -> [row, output], with ReLU between the layers."""
    for weights, biases in layers[:-1]:
        features = features @ weights + biases
        features *= features > 0
    weights, biases = layers[-1]
    return features @ weights + biases


def softmax(scores: Floats, legal: Bools) -> Floats:
    """Along the last axis, with no probability for what is not `legal`."""
    scores = np.where(legal, scores, -np.inf).astype(np.float64)
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def layers_to_arrays(layers: Layers, name: str) -> dict[str, Array]:
    arrays = {}
    for depth, (weights, biases) in enumerate(layers):
        arrays[f"{name}.weights{depth}"], arrays[f"{name}.biases{depth}"] = weights, biases
    return arrays


def layers_from_arrays(arrays: Mapping[str, Array], name: str) -> Layers:
    layers: Layers = []
    while f"{name}.weights{len(layers)}" in arrays:
        depth = len(layers)
        layers.append((arrays[f"{name}.weights{depth}"], arrays[f"{name}.biases{depth}"]))
    return layers
