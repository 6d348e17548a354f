"""How a game meets a network: its betting tree, the inputs, and an output for each action."""

from functools import lru_cache

import numpy as np

from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.policies.network.encoding import BettingEncoding, CardEncoding
from regretless.policies.solving.tree import RAISED, Tree

_CACHED_NODES = 2**17


def require_two_players(game: Game) -> Game:
    if game.players != 2:
        raise BadInput(f"this needs a two-player game, not {game.describe()}")
    return game


class NetworkLayout:
    """Outputs are called slots: fold, call, the raises from small to large, and all-in last."""

    def __init__(self, game: Game, tree: Tree) -> None:
        self.game, self.tree = game, tree
        self.encode_cards, self._encode_betting = CardEncoding(game), BettingEncoding(game)
        self.features = self.encode_cards.size + self._encode_betting.size
        self.betting_features = lru_cache(_CACHED_NODES)(self._betting_features)

        parents = tree.parents()[1:]
        nodes, kinds = np.arange(1, len(tree.actor)), tree.kind[1:]
        raises = np.bincount(parents[kinds == RAISED], minlength=len(tree.actor))
        self.slots = RAISED + int(raises.max())
        larger = (tree.first_child + tree.children - 1)[parents] - nodes
        raise_slots = np.where(larger, RAISED + raises[parents] - 1 - larger, self.slots - 1)
        self._slots = np.r_[0, np.where(kinds == RAISED, raise_slots, kinds)]

        self.children = np.full((len(tree.actor), self.slots), -1)  # [node, slot]
        self.children[parents, self._slots[1:]] = nodes
        self.legal = self.children >= 0

    def path(self, node: int) -> list[tuple[int, int]]:
        """Each node on the way to `node`, with the slot taken there."""
        return [(parent, self._slots.item(child)) for parent, child in self.tree.path(node)]

    def _betting_features(self, node: int) -> Floats:
        return self._encode_betting(self.tree.betting(self.game, node))
