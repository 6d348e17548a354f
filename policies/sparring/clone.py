"""A sparring partner that imitates a logged player, by boosted trees or a small network."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Array, Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.games.view import View
from regretless.policies.artefact import Artefact
from regretless.policies.network.perceptron import forward, layers_from_arrays, softmax
from regretless.policies.opponents.spots import CALLS, CHOICES, FOLDS, RAISES
from regretless.policies.sparring import clone_features as features

KIND = "clone"
MODEL_VERSION = 1
TREE_DEPTH = 5
_FEATURES = features.CARD_FEATURES + features.SPOT_FEATURES


class Trees(NamedTuple):
    """Boosted trees in one table of nodes. A leaf is its own child."""

    roots: Ints  # [iteration, output]
    feature: Ints  # [node]
    threshold: Floats
    children: Ints  # [node, whether the feature is above the threshold]
    value: Floats

    def scores(self, rows: Floats) -> Floats:
        nodes = np.broadcast_to(self.roots, (len(rows), *self.roots.shape))
        starts = np.arange(len(rows))[:, None, None] * rows.shape[1]
        for _ in range(TREE_DEPTH):
            above = rows.take(starts + self.feature.take(nodes)) > self.threshold.take(nodes)
            nodes = self.children.take(2 * nodes + above)
        return np.asarray(self.value.take(nodes).sum(axis=1))

    def check(self) -> None:
        """Raise an error unless every path stays within the table."""
        for indices, count in ((self.children, len(self.value)), (self.feature, _FEATURES)):
            if len(indices) != len(self.value) or not 0 <= indices.min() <= indices.max() < count:
                raise ValueError("a tree points outside its table")


def scorer_of(arrays: Mapping[str, Array]) -> Callable[[Floats], Floats]:
    """[row, feature] -> [row, output]: log odds, before the offsets."""
    if "roots" not in arrays:
        return partial(forward, layers_from_arrays(arrays, "network"))
    trees = Trees(*(arrays[name] for name in Trees._fields))
    trees.check()
    return trees.scores


class Clone(Policy):
    def __init__(self, artefact: Artefact) -> None:
        if artefact.manifest["model"] != MODEL_VERSION:
            raise ValueError("it was made by another version")
        arrays, self._game = artefact.arrays, Game.from_json(artefact.manifest["game"])
        self._scores = scorer_of(arrays)
        self._offsets = arrays["offsets"].reshape(CHOICES)
        self._outputs = np.eye(CHOICES)[arrays["choices"]]  # [output, choice]
        self._sizes = arrays["sizes"].reshape(2, -1)  # [before or after the flop, raise]
        trial = self._chances(Betting(self._game), np.zeros((1, features.CARD_FEATURES)))
        if not all(np.isfinite(it).all() for it in (*trial.values(), *arrays.values())):
            raise ValueError("it holds a value that is not a number")

    def prepare(self, game: Game) -> None:
        own = self._game
        if (game.holdings, game.board_cards, game.limit) != (
            own.holdings,
            own.board_cards,
            own.limit,
        ):
            raise BadInput(f"this clone is for {own.describe()}, not {game.describe()}")

    def decide(self, view: View, context: Context) -> Decision:
        holding = np.array([view.game.holdings.index(view.hole)])
        mix = self._chances(view.betting, features.card_features(view.game, view.board, holding))
        return Decision({action: float(chances[0]) for action, chances in mix.items()})

    def strategy(self, view: View, context: Context) -> Strategy:
        distinct, rows = features.distinct_card_features(view.game, view.board)
        mix = self._chances(view.betting, distinct)
        return Strategy(tuple(mix), np.column_stack(list(mix.values()))[rows])

    def _chances(self, betting: Betting, cards: Floats) -> dict[Action, Floats]:
        rows = np.empty((len(cards), _FEATURES))
        rows[:, : cards.shape[1]], rows[:, cards.shape[1] :] = (
            cards,
            features.spot_features(betting),
        )
        legal = (np.arange(CHOICES) != FOLDS) | (betting.to_call > 0)
        chances = softmax(self._scores(rows) @ self._outputs + self._offsets, legal)
        mix: dict[Action, Floats] = {FOLD: chances[:, FOLDS]} if betting.to_call else {}
        mix[CALL] = chances[:, CALLS]
        for size, shares in zip(
            self._sizes[min(betting.round, 1)], chances.T[RAISES:], strict=True
        ):
            action = betting.pot_raise(size)
            mix[action] = mix.get(action, 0) + shares
        return mix


def from_artefact(artefact: Artefact, path: Path) -> Clone:
    try:
        return Clone(artefact)
    except (KeyError, ValueError, IndexError, TypeError) as error:
        raise BadInput(f"{path} is not a clone that can play: {error}") from error
