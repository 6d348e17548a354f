"""Training a clone: a classifier from what a player saw to what they chose."""

import math
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from regretless.games.record import HandRecord
from regretless.games.support.arrays import Array, Floats, Ints
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.text import quoted
from regretless.policies.artefact import Artefact
from regretless.policies.network.perceptron import layers_to_arrays, softmax
from regretless.policies.opponents.fitting import Sample, fit
from regretless.policies.opponents.model import chances_of
from regretless.policies.opponents.spots import CHOICES, RAISE_SIZES, RAISES, Sighting
from regretless.policies.opponents.thresholds import Thresholds
from regretless.policies.opponents.types import UNKNOWN, shipped_types
from regretless.policies.sparring import clone
from regretless.policies.sparring.clone_features import card_features, spot_features
from regretless.policies.training.opponents.split import cleaned, held_out

MODELS = ("trees", "network")
LEAST_DECISIONS = 100
MOST_HANDS = 100_000  # the latest
_HANDS_FOR_GUESSING = 3000
_NEVER = -30.0  # the log odds of a choice that the player never made


def train_clone(
    hands: Iterable[HandRecord], player: str, model: str = "trees", seed: int = 0
) -> Artefact:
    """Trained on seven deals in ten. The manifest has its log loss on the others."""
    if model not in MODELS:
        raise BadInput(f"the model must be {' or '.join(MODELS)}, not {quoted(model)}")
    played = _hands_of(hands, player)
    decisions = list(_decisions(played, player, seed))
    if len(decisions) < LEAST_DECISIONS:
        raise BadInput(
            f"a clone needs at least {LEAST_DECISIONS} decisions, "
            f"and {quoted(player)} made {len(decisions)}"
        )
    rows, choices, sizes, later, test = map(np.array, zip(*decisions, strict=True))
    seen = np.unique(choices[~test])
    train = _trees if model == "trees" and len(seen) > 1 else _network
    arrays, offsets = train(rows[~test], choices[~test], seed % 2**32)
    # With two choices, scikit-learn scores only the second.
    arrays["choices"] = outputs = seen[1:] if len(seen) == 2 else seen
    arrays["offsets"] = np.where(np.isin(np.arange(CHOICES), seen), 0.0, _NEVER)
    arrays["offsets"][outputs] += offsets
    arrays["sizes"] = np.array([_usual_sizes(choices, sizes, later == it) for it in (False, True)])

    scores = clone.scorer_of(arrays)(rows[test]) @ np.eye(CHOICES)[outputs] + arrays["offsets"]
    chances = softmax(scores, np.ones(CHOICES, dtype=bool))[np.arange(test.sum()), choices[test]]
    frequencies = np.bincount(choices[~test], minlength=CHOICES) / (~test).sum()
    manifest = {
        "model": clone.MODEL_VERSION,
        "game": played[-1].game.to_json(),
        "player": player,
        "learner": model,
        "seed": seed,
        "hands": len(played),
        "decisions": len(rows),
        "test_log_loss": _log_loss(chances),
        "frequency_log_loss": _log_loss(frequencies[choices[test]]),
    }
    return Artefact(clone.KIND, manifest, arrays)


def _hands_of(hands: Iterable[HandRecord], player: str) -> list[HandRecord]:
    """Their hands of the kind of game that they played most."""
    played, names = deque[HandRecord](maxlen=MOST_HANDS), Counter[str]()
    for hand in cleaned(hands):
        names.update(hand.names)
        if player in hand.names:
            played.append(hand)
    if not played:
        known = ", ".join(quoted(name) for name, _ in names.most_common(10)) or "nobody"
        raise BadInput(f"no hand has the player {quoted(player)}; the most seen are {known}")
    kinds = [(hand.game.holdings, hand.game.board_cards, hand.game.limit) for hand in played]
    [(usual, _)] = Counter(kinds).most_common(1)
    return [hand for hand, kind in zip(played, kinds, strict=True) if kind == usual]


def _decisions(hands: list[HandRecord], player: str, seed: int) -> Iterator[tuple[Any, ...]]:
    """Each has its features, choice, size of raise, whether it is after the flop, and its side.

    Learning from shown hands alone would give a clone that never folds. So a hidden holding is
    drawn from the range that the player's fitted thresholds leave.
    """
    rng, thresholds = np.random.default_rng(seed), None
    for hand in hands:
        game, position = hand.game, hand.names.index(player)
        sighting = Sighting.of(hand, position)
        if sighting.shown:
            holding = game.holdings.index(hand.holes[position])
        elif sighting.turns:
            thresholds = thresholds or _fitted(hands[-_HANDS_FOR_GUESSING:], player)
            weights = game.holdings.unblocked(sum(hand.holes, hand.board)).astype(float)
            for likelihood, _ in chances_of(thresholds, game, hand.board, sighting.turns):
                weights *= likelihood
            holding = rng.choice(len(weights), p=weights / weights.sum())
        acts = [(view, action) for view, action in hand.turns() if view.position == position]
        for (view, action), turn in zip(acts, sighting.turns, strict=True):
            cards = card_features(game, view.board, np.array([holding]))[0]
            size = (action.to - view.betting.top) / (view.pot + view.to_call)
            row = [*cards, *spot_features(view.betting)]
            yield row, turn.choice, size, view.round > 0, held_out(hand, seed)


def _fitted(hands: list[HandRecord], player: str) -> Thresholds:
    library = shipped_types()
    sightings = [Sighting.of(hand, hand.names.index(player)) for hand in hands]
    sample = Sample([it for it in sightings if it.turns], library.drift(hands[0].game))
    return Thresholds(fit(sample, library.priors[UNKNOWN].weights))


def _usual_sizes(choices: Ints, sizes: Floats, among: Array) -> list[float]:
    """The player's median raise in each class. The last class stays all-in."""
    usual = list(RAISE_SIZES)
    for index in range(len(usual) - 1):
        if len(seen := sizes[among & (choices == RAISES + index)]):
            usual[index] = float(np.median(seen))
    return usual


def _trees(rows: Floats, choices: Ints, seed: int) -> tuple[dict[str, Array], Floats]:
    boosted = HistGradientBoostingClassifier(
        max_iter=60,
        max_depth=clone.TREE_DEPTH,
        max_leaf_nodes=12,
        l2_regularization=2.0,
        early_stopping=False,
        random_state=seed,
    ).fit(rows, choices)
    # scikit-learn has no public way to export these trees, so the export is checked below.
    tables = [tree.nodes for iteration in boosted._predictors for tree in iteration]
    counts = [len(table) for table in tables]
    nodes, roots = np.concatenate(tables), np.cumsum(counts) - counts
    children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, counts)[:, None]
    trees = clone.Trees(
        roots.reshape(boosted.n_iter_, -1),
        nodes["feature_idx"].astype(np.intp),
        nodes["num_threshold"],
        np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children),
        nodes["value"],
    )
    trial = rows[:500]
    offsets = boosted.decision_function(trial).reshape(len(trial), -1) - trees.scores(trial)
    if not np.allclose(offsets, offsets[0]):
        raise RegretlessError("this scikit-learn's trees cannot be exported: use --model network")
    return trees._asdict(), offsets[0]


def _network(rows: Floats, choices: Ints, seed: int) -> tuple[dict[str, Array], Floats]:
    mean, scale = rows.mean(axis=0), rows.std(axis=0).clip(0.1)
    passes = min(max(300_000 // len(rows), 10), 100)
    network = MLPClassifier(
        (48, 24), alpha=0.03, learning_rate_init=0.004, max_iter=passes, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((rows - mean) / scale, choices)
    (weights, biases), *rest = zip(network.coefs_, network.intercepts_, strict=True)
    first = weights / scale[:, None], biases - (mean / scale) @ weights
    return layers_to_arrays([first, *rest], "network"), np.zeros(1)


def _log_loss(chances: Floats) -> float | None:
    return round(-math.fsum(np.log(chances.clip(1e-4))) / len(chances), 4) if len(chances) else None
