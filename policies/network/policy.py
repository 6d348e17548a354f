"""Plays a network, or an ensemble of them."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import CALL
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.artefact import Artefact
from regretless.policies.blueprint.following import JUST_CALL, TreeFollower
from regretless.policies.blueprint.library import require_structure
from regretless.policies.blueprint.policy import at_the_table
from regretless.policies.network.encoding import UNSEEN
from regretless.policies.network.model import Network
from regretless.policies.network.perceptron import forward, softmax

_LEAST_CHANCE = 1e-12  # so that members still have a say where none of them would ever be


class NetworkPolicy(Policy):
    """Follows the real hand through the tree that it was trained on, as a blueprint does."""

    def __init__(self, network: Network, source: str = "this network") -> None:
        self.network, self._layout, self._source = network, network.layout, source
        self._follower = TreeFollower(self._layout.game, self._layout.tree, network.rarity)
        self._card_terms = lru_cache(maxsize=8)(self._work_out_card_terms)
        self._chances = lru_cache(maxsize=256)(self._work_out_chances)

    def prepare(self, game: Game) -> None:
        require_structure(game, self._layout.game, self._source)
        self._card_terms((), game.holdings.all[0])  # builds the evaluator's tables

    def decide(self, view: View, context: Context) -> Decision:
        actions, chances = self._answer(view, context, view.hole)
        row = chances[view.game.holdings.index(view.hole)]
        return Decision(dict(zip(actions, row.tolist(), strict=True)))

    def strategy(self, view: View, context: Context) -> Strategy:
        return self._answer(view, context, None)

    def _answer(self, view: View, context: Context, hole: Cards | None) -> Strategy:
        """For every holding; but given a `hole`, only that one's row is worked out."""
        require_structure(view.game, self._layout.game, self._source)
        node = self._follower.locate(view, context.seed)
        chances: Floats
        if node == JUST_CALL:
            actions, chances = [CALL], np.ones((1, 1))
        else:
            actions = self._follower.real_actions(node, view.betting)
            chances = self._mixture(node, view.board, hole)[:, self._layout.legal[node]]
        shape = (len(view.game.holdings), len(actions))
        return at_the_table(view, actions, np.broadcast_to(chances, shape))

    def _mixture(self, node: int, board: Cards, hole: Cards | None) -> Floats:
        """[holding, slot]: plays as if one member had been drawn for the whole hand.

        So each counts by its chance of having played this way so far. A plain mean of their
        probabilities could be more exploitable than any of them.
        """
        chances, tree = self._chances(node, board, hole), self._layout.tree
        if len(chances) == 1:
            return np.asarray(chances[0])
        reach = np.ones(chances.shape[:2])
        for earlier, slot in self._layout.path(node):
            if tree.actor[earlier] == tree.actor[node]:
                shown = board[: self._layout.game.board_size[tree.round[earlier]]]
                reach *= np.maximum(self._chances(earlier, shown, hole)[..., slot], _LEAST_CHANCE)
                reach /= reach.sum(axis=0)
        return np.asarray(np.average(chances, 0, np.broadcast_to(reach[..., None], chances.shape)))

    def _work_out_chances(self, node: int, board: Cards, hole: Cards | None) -> Floats:
        """[member, holding, slot]"""
        betting, scores = self._layout.betting_features(node), []
        for layers, cards in zip(self.network.members, self._card_terms(board, hole), strict=True):
            weights, biases = layers[0]
            hidden = cards + (betting @ weights[-len(betting) :] + biases)
            scores.append(forward(layers[1:], np.maximum(hidden, 0)))
        return softmax(np.array(scores), self._layout.legal[node])

    def _work_out_card_terms(self, board: Cards, hole: Cards | None) -> list[Floats]:
        """What the cards add to each member's first layer, which holds for a whole round."""
        encode, holdings = self._layout.encode_cards, self._layout.game.holdings
        if hole is None:  # a holding that clashes with the board borrows the cards of another
            free = holdings.unblocked(board)
            holes = np.where(free[:, None], holdings.cards, holdings.cards[free.argmax()])
        else:
            holes = np.array([hole])
        rest = [*board, *[UNSEEN] * (encode.cards - holes.shape[1] - len(board))]
        features = encode(np.hstack([holes, np.tile(np.array(rest, int), (len(holes), 1))]))
        return [features @ layers[0][0][: encode.size] for layers in self.network.members]


def from_artefact(artefact: Artefact, path: Path) -> NetworkPolicy:
    return NetworkPolicy(Network.from_artefact(artefact, path), str(path))
