"""From a state and a board to its place in the solver's tables: to lock it, or to read it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Strategy
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.policies.search.solver import kernels
from regretless.policies.search.solver.boards import swapped, swapped_holdings
from regretless.policies.search.solver.kernels import AVERAGE, FORCED, REGRET, Step
from regretless.policies.search.solver.streets import Part, Street, unit_of_value
from regretless.policies.search.solver.subgame import Subgame
from regretless.policies.solving.lanes import LEAST_PACKED, packed, unpacked
from regretless.policies.solving.ranges import reach_met
from regretless.policies.solving.tree import LEAF, RoundTree

_TRACE = 1e-4  # of the last strategy, which settles the play of hands that seldom reach a node


class Node(NamedTuple):
    """A decision of a solved subgame, by holding."""

    strategy: Strategy  # uniform for a holding that was not in the range at the root
    # [holding, action]: chips above folding, if it plays on as well as it can. NaN for a holding
    # that was not in the range, or that the opponent's never meets here.
    evs: Floats
    ranges: tuple[Floats, Floats]  # each player's weights at the root, times the chance to be here


class _Place(NamedTuple):
    path: list[tuple[Street, int]]  # each round so far, with its board
    part: Part
    node: int
    images: Ints  # by holding: the one that stands for it, with the suits of the board solved


class Nodes:
    def __init__(self, subgame: Subgame) -> None:
        self._subgame, self.first = subgame, Street(subgame, [subgame.root], None)
        self.ranges = [weights[None].astype(np.float32) for weights in subgame.live_ranges()]
        self._first_values: dict[int, Floats] = {}
        for street in self.first.onward():
            for part in street.parts:
                _ = part.sides  # before any thread asks
        if subgame.tremble:
            self._tremble(*subgame.tremble)
        for (betting, board), probabilities in subgame.locks.items():
            self._lock(self._find(betting, board), probabilities)

    @cached_property
    def _streets(self) -> list[Street]:
        """Those with exact cards, which alone can be locked or read."""
        return [street for street in self.first.onward() if isinstance(street, Street)]

    @cached_property
    def _decisions(self) -> dict[Betting, tuple[Part, int]]:
        return {
            part.tree.states[node]: (part, node)
            for street in self._streets
            for part in street.parts
            for node in np.flatnonzero(part.forest.actor != LEAF).tolist()
        }

    def _find(self, betting: Betting, board: Cards) -> _Place:
        start, holdings = self._subgame.board, betting.game.holdings
        if betting not in self._decisions:
            raise BadInput("the solved tree has no decision after these actions")
        size = betting.game.board_size[betting.round]
        distinct = len(board) == len(set(board) & set(holdings.deck)) == size
        if not distinct or set(board[: len(start)]) != set(start):
            raise BadInput(f"this round needs the solved board, carried on to {size} cards")
        path, later = [(self.first, 0)], list(board[len(start) :])
        images: Ints = np.arange(len(holdings))
        for depth, street in enumerate(self._streets[1 : 1 + len(later)]):
            before, at = path[-1]
            swap = min(before.boards.swaps[at], key=lambda it: swapped(later[depth], it))
            later = [swapped(card, swap) for card in later]
            images = swapped_holdings(holdings, swap)[images]
            path.append((street, street.boards.index[*before.boards.cards[at], later[depth]]))
        return _Place(path, *self._decisions[betting], images)

    def _lock(self, place: _Place, probabilities: Floats) -> None:
        (street, board), part, node = place.path[-1], place.part, place.node
        actions = len(part.tree.actions(node))
        if probabilities.shape != (len(place.images), actions):
            raise BadInput(f"a lock here needs {actions} probabilities for each holding")
        rows = probabilities[street.boards.holdings(part.forest.actor[node], board)]
        if not ((rows >= 0).all() and np.allclose(rows.sum(axis=1), 1, atol=0.01)):
            raise BadInput("a lock's probabilities must add up to 1 for each holding in the range")
        part.cells(board, node)[FORCED] = packed(rows.T)
        part.forest.forced[board, node] = 1

    def _tremble(self, action: Action, chance: float) -> None:
        part, node = self._decisions[self._subgame.root]
        taken = [[float(it == action)] for it in part.tree.actions(node)]
        part.cells(0, node)[FORCED] = packed(np.array(taken))
        part.forest.forced[0, node] = chance

    def keep_first_round(self, player: int) -> None:
        """Straight after the player's best response, which would take a whole pass to repeat."""
        self._first_values[player] = self.first.scratch.values.copy()

    def drop_buckets(self) -> None:
        """Once solved: they take most of the memory, and are never read."""
        if self._subgame.bucketed:
            self.first.next = None

    def read(self, betting: Betting, board: Cards) -> Node:
        place = self._find(betting, board)
        (street, at), part, node = place.path[-1], place.part, place.node
        player = int(part.forest.actor[node])

        def by_holding(by_hand: Floats, player: int, absent: float) -> Floats:
            own = street.boards.holdings(player, at)
            rows = np.full((*by_hand.shape[:-1], len(place.images)), absent, dtype=float)
            rows[..., own] = by_hand[..., : len(own)]
            return rows[..., place.images]

        first, second = (by_holding(self._reach(place, it), it, 0) for it in (0, 1))
        values = by_holding(self._values(place, player)[part.tree.children(node)], player, np.nan)
        chips = values * unit_of_value(self._subgame, player)
        evs = _evs_above_folding(part.tree, node, chips, first if player else second)
        own = self.ranges[player][0, street.boards.holdings(player, at)]
        chances = _average(unpacked(part.cells(at, node)), own, part.forest.forced[at, node])
        weights = by_holding(chances, player, 1).T
        strategy = Strategy(part.tree.actions(node), weights / weights.sum(axis=1, keepdims=True))
        return Node(strategy, evs, (first, second))

    def _arriving(self, place: _Place, player: int) -> Floats:
        reach = self.ranges[player]
        for street, board in place.path[:-1]:
            reach = street.leaving(player, board, Step(), reach)
        return reach

    def _reach(self, place: _Place, player: int) -> Floats:
        (street, board), side = place.path[-1], place.part.sides[player]
        arriving, reach = self._arriving(place, player), street.scratch.reach
        kernels.descend(place.part.forest, side, board, Step(), arriving, reach)
        return np.array(reach[side.reach_row[place.node]])

    def _values(self, place: _Place, player: int) -> Floats:
        """[node of the part, hand]"""
        street, board = place.path[-1]
        if street is self.first:
            return self._first_values[player]
        arriving = self._arriving(place, 1 - player)
        street.walk(player, Step(), arriving, range(board, board + 1), parts=[place.part])
        return street.scratch.values


def _average(cells: Floats, weights: Floats, forced: float) -> Floats:
    """[action, hand]. `weights` are the range at the root."""

    def shares(numbers: Floats) -> Floats:
        numbers = numbers.astype(float) + LEAST_PACKED**2
        return np.asarray(numbers / numbers.sum(axis=0))

    free = shares(cells[AVERAGE] + (_TRACE * weights + LEAST_PACKED) * shares(cells[REGRET]))
    return forced * shares(cells[FORCED]) + (1 - forced) * free if forced else free


def _evs_above_folding(tree: RoundTree, node: int, values: Floats, opposing: Floats) -> Floats:
    """[holding, action], from the `values` of the node's children and the opponent's reach."""
    met = reach_met(tree.states[node].game.holdings, opposing)
    met[met <= 1e-6 * opposing.sum()] = np.nan
    evs = values.T / met[:, None] + tree.stakes[node]
    evs[:, [action.kind == "f" for action in tree.actions(node)]] *= 0
    return np.asarray(evs + 0.0)  # no negative zero
