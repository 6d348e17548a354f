"""Builds the hold'em card abstraction by K-means.

Turn: a holding is described by the quantiles of its win rate over the rivers to come. Distance
between quantiles is the Wasserstein distance between the distributions, so draws and made hands of
equal equity part. Flop: by the turn descriptions that it can reach, worst turns to best, which also
tells when its fate will be known. River: by its equity against classes of starting hands.
"""

import time
from collections.abc import Callable
from math import comb

import numpy as np
from sklearn.cluster import KMeans

from regretless.games.cards import DECK_SIZE, Cards
from regretless.games.holdings import CLASS_OF_HOLDING, HOLDEM
from regretless.games.isomorphism import canonical_cards, locate, multiplicities
from regretless.games.rules.presets import HUNL
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.strength.shipped import preflop_equities, preflop_win_rates
from regretless.games.strength.win_rates import half_points
from regretless.games.support.arrays import Array, Floats, Ints
from regretless.games.support.jit import accelerate
from regretless.policies.artefact import Artefact
from regretless.policies.blueprint.river import EQUITY_STEPS, RiverModel, features_of_all

MAX_BUCKETS = 256  # a byte each
MEMORY_BYTES = 1 * 2**30
CORE_MINUTES = 2
OPPONENT_CLASSES = 8
_TURN_QUANTILES, _FLOP_GROUPS = 8, 6
_SAMPLES, _BOARDS_AT_ONCE = 200_000, 256
_RIVER_SCALE = 1000

Report = Callable[[float, str], None]  # the share done, and the stage


def stretched(equity: Floats) -> Floats:
    """Magnify the top of the scale: deep stacks go in on the gap between the nuts and nearly so."""
    return np.asarray(0.6 * equity + 0.4 * equity**8)


def build_abstraction(counts: tuple[int, int, int], seed: int, report: Report) -> Artefact:
    """`counts` are the buckets on the flop, turn and river."""
    accelerate()
    started, rng = time.process_time(), np.random.default_rng(seed)
    turn = _describe_all(4, turn_features, lambda done: report(0.5 * done, "turn equities"))
    flop = _describe_all(
        3, lambda board: flop_features(board, turn), lambda done: report(0.5 + done / 6, "flops")
    )
    arrays = {}
    for done, name, size, features in ((0.7, "flop", 3, flop), (0.8, "turn", 4, turn)):
        report(done, f"clustering the {name}")
        arrays[name] = _bucket_table(features, size, counts[size - 3], rng)
    report(0.95, "clustering the river")
    arrays.update(river_model(counts[2], rng)._asdict())
    cost = {"core_seconds": round(time.process_time() - started)}
    return Artefact("cards", {"buckets": list(counts), "seed": seed, "cost": cost}, arrays)


def _group_means(values: Array, groups: int) -> Floats:
    """Means of equal runs along the last axis."""
    length = values.shape[-1]
    members = (np.arange(length) * groups // length)[:, None] == np.arange(groups)
    return np.asarray(values @ (members / members.sum(axis=0)).astype(np.float32))


_STRETCHED_POINTS = (255 * stretched(np.linspace(0, 1, 2 * comb(45, 2) + 1))).astype(np.float32)


def turn_features(board: Cards) -> Floats:
    """[holding, quantile], from 0 to 255."""
    points = half_points(HOLDEM, strengths_on(HOLDEM, run_outs(HUNL, board)))
    ranked = np.sort(np.ascontiguousarray(points.T), axis=1)[:, 2:]  # two rivers are in the hand
    return _group_means(_STRETCHED_POINTS.take(ranked), _TURN_QUANTILES)


def flop_features(board: Cards, turn: Ints) -> Floats:
    """[holding, feature]: coarse turn descriptions, averaged over each group of turns."""
    places = [locate((*board, card)) for card in range(DECK_SIZE) if card not in board]
    reached = np.stack([turn[row].take(columns, axis=0) for row, columns in places], axis=1)
    coarse = _group_means(reached, _TURN_QUANTILES // 2)  # [holding, turn, quantile]
    order = np.argsort(_group_means(coarse, 1)[..., 0], axis=1)[:, 2:]  # two turns are in the hand
    ranked = coarse[np.arange(len(HOLDEM))[:, None], order]
    return _group_means(ranked.transpose(0, 2, 1), _FLOP_GROUPS).reshape(len(HOLDEM), -1)


def _describe_all(
    size: int, describe: Callable[[Cards], Floats], report: Callable[[float], None]
) -> Ints:
    """[canonical board, holding, feature], as bytes."""
    boards = [tuple(board) for board in canonical_cards(size).tolist()]
    features = np.empty((len(boards), *describe(boards[0]).shape), dtype=np.uint8)
    for row, board in enumerate(boards):
        features[row] = np.rint(describe(board))
        report(row / len(boards))
    return features


def _cluster(points: Array, count: int, rng: np.random.Generator) -> KMeans:
    """K-means, with the clusters numbered from weakest to strongest."""
    model = KMeans(count, n_init=1, max_iter=50, random_state=int(rng.integers(2**31)))
    centres = model.fit(points.astype(np.float32)).cluster_centers_
    model.cluster_centers_ = centres[np.argsort(centres.sum(axis=1))]
    return model


def _bucket_table(features: Ints, size: int, count: int, rng: np.random.Generator) -> Ints:
    free = np.array([HOLDEM.unblocked(board) for board in canonical_cards(size).tolist()])
    weights = multiplicities(size)
    rows = rng.choice(len(features), _SAMPLES, p=weights / weights.sum())
    columns = rng.integers(len(HOLDEM), size=_SAMPLES)
    model = _cluster(features[rows, columns][free[rows, columns]], count, rng)
    table = np.zeros(free.shape, dtype=np.uint8)
    for start in range(0, len(table), _BOARDS_AT_ONCE):
        some = slice(start, start + _BOARDS_AT_ONCE)
        table[some][free[some]] = model.predict(features[some][free[some]].astype(np.float32))
    return table


def _opponent_classes(rng: np.random.Generator) -> Ints:
    """By holding: groups of starting hands that fare alike against every other."""
    members = CLASS_OF_HOLDING[:, None] == np.arange(CLASS_OF_HOLDING.max() + 1)
    examples = [HOLDEM.all[holding] for holding in members.argmax(axis=0)]
    profiles = np.array(
        [
            preflop_equities(hole) @ members / (HOLDEM.unblocked(hole) * 1.0 @ members)
            for hole in examples
        ]
    )
    # Strong hands play the big pots, so they are worth more classes.
    weights = preflop_win_rates()[members.argmax(axis=0)] ** 4 * members.sum(axis=0)
    model = KMeans(OPPONENT_CLASSES, n_init=10, random_state=int(rng.integers(2**31)))
    labels = model.fit_predict(profiles, sample_weight=weights)
    return np.asarray(labels[CLASS_OF_HOLDING], dtype=np.uint8)


def river_model(count: int, rng: np.random.Generator, boards: int = 4000) -> RiverModel:
    stretch = np.rint(_RIVER_SCALE * stretched(np.linspace(0, 1, EQUITY_STEPS + 1)))
    no_centres = np.zeros((OPPONENT_CLASSES, 0), dtype=np.int32)
    model = RiverModel(_opponent_classes(rng), stretch.astype(np.int32), no_centres)
    samples = []
    for _ in range(boards):
        strengths = strengths_on(HOLDEM, rng.permutation(DECK_SIZE)[None, :5])[0]
        samples.append(features_of_all(model, strengths)[rng.choice(np.flatnonzero(strengths), 50)])
    centres = _cluster(np.concatenate(samples), count, rng).cluster_centers_
    return model._replace(centres=np.ascontiguousarray(np.rint(centres.T), dtype=np.int32))
