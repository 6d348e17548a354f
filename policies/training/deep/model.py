"""A two-player game as arrays: its betting tree, its payoffs, its deals and their features."""

import math
from typing import NamedTuple

import numpy as np

from regretless.games.strength.evaluator import evaluate_many
from regretless.games.support.arrays import Floats, Ints
from regretless.policies.network.layout import NetworkLayout
from regretless.policies.solving.tree import FOLDED
from regretless.policies.training.deep.infosets import MOST_NUMBERED, CardCodes, Infosets, Numbering


class DealBatch(NamedTuple):
    codes: Ints  # [position, round, deal]: the cards seen
    outcomes: Ints  # 0, 1 or 2 as position 0 would lose, tie or win a showdown


class GameModel:
    """Node 0 is the start of a hand. An action is known by its slot, the network's output."""

    def __init__(self, layout: NetworkLayout) -> None:
        self.layout, self.game = layout, layout.game
        self.children, self.legal, tree = layout.children, layout.legal, layout.tree
        self.actor, self.round = tree.actor, tree.round
        # [node, outcome]: what position 0 wins, in big blinds
        shares = np.where(tree.kind[:, None] == FOLDED, 1.0, [-1, 0, 1]) * (tree.actor < 0)[:, None]
        self.payoffs = shares * tree.stakes(self.game)[:, None] / self.game.big_blind
        # Networks predict regrets in this many big blinds: midway, by ratio, to the largest loss.
        self.regret_unit = math.sqrt(max(np.abs(self.payoffs).max(), 1))

        self._codes = CardCodes(self.game)
        numbering = Numbering(len(tree.actor), self._codes.count)
        self.numbering = numbering if numbering.size <= MOST_NUMBERED else None

    def features(self, infosets: Infosets) -> Floats:
        nodes, rows = np.unique(infosets.nodes, return_inverse=True)
        betting = np.array([self.layout.betting_features(node) for node in nodes.tolist()])
        return np.hstack(
            [self.layout.encode_cards(self._codes.unpack(infosets.codes)), betting[rows]]
        )

    def deal(self, count: int, rng: np.random.Generator) -> DealBatch:
        return self.deals_from(rng.permuted(np.tile(self.game.holdings.deck, (count, 1)), axis=1))

    def deals_from(self, decks: Ints) -> DealBatch:
        """Deal from the top of each row: each position's hole cards in turn, then the board."""
        each, shown = self.game.hole_cards, self.game.board_size
        board = decks[:, 2 * each : 2 * each + shown[-1]]
        hands = [np.hstack([decks[:, start : start + each], board]) for start in (0, each)]
        codes = [[self._codes.pack(hand[:, : each + size]) for size in shown] for hand in hands]
        first, second = (evaluate_many(hand).astype(int) for hand in hands)
        return DealBatch(np.array(codes), np.sign(first - second) + 1)
