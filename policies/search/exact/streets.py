"""A subgame laid out for the kernels, round by round, and one player's pass over all of it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats, Ints
from regretless.policies.search.exact import kernels
from regretless.policies.search.exact.boards import Boards
from regretless.policies.search.exact.kernels import Forest, Scratch, Side, Step
from regretless.policies.search.exact.subgame import Subgame
from regretless.policies.solving.lanes import LANES, aligned_zeros
from regretless.policies.solving.showdown import CARD_SLOTS
from regretless.policies.solving.tree import RoundTree

Mapper = Callable[[Callable[[Any], Floats], Iterable[Any]], Iterable[Floats]]

_CACHED_CELLS = 80_000  # nodes times hands whose reach and values fit in a core's own cache
_RIVERS_PER_JOB = 8


class Part:
    """Some of a round's betting trees, which are walked together on each board."""

    def __init__(self, subgame: Subgame, boards: Boards, tree: RoundTree, roots: Ints) -> None:
        self.tree, self._subgame, self._boards = tree, subgame, boards
        actor, first, _ = tree.shape
        counts = [np.diff(first) * (actor == player) for player in (0, 1)]
        action = np.where(actor == 0, *(count.cumsum() - count for count in counts))
        self._actions = [int(count.sum()) for count in counts]
        self._leaves = np.r_[tree.folds, tree.ends] if boards.last_round else tree.folds
        locked = np.zeros((len(boards.cards), len(tree)), dtype=bool)
        self.forest = Forest(roots, actor, first, action, locked, _blocks(self._leaves, len(tree)))

    def _cells(self, player: int) -> int:
        return self._actions[player] * int(self._boards.hands[player].start[-1])

    @property
    def nbytes(self) -> int:
        return 4 * (self._cells(0) + self._cells(1)) + self.forest.locked.nbytes

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        """Nearly all of the memory, taken when first asked for."""
        return self._side(0), self._side(1)

    def _side(self, player: int) -> Side:
        tree, leaves, folds = self.tree, self._leaves, len(self.tree.folds)
        payoffs = np.zeros((2, len(leaves)), dtype=np.float32)
        payoffs[0, :folds], payoffs[1, folds:] = (
            tree.fold_payoffs[player],
            tree.stakes[leaves[folds:]],
        )
        payoffs /= unit_of_value(self._subgame, player)
        rows = tree.shape.reach_row[player]
        return Side(
            player,
            self._boards.hands[player],
            aligned_zeros((2, self._cells(player)), np.uint16),
            self._actions[player],
            rows,
            _blocks(rows[leaves], rows[0]),
            np.stack([_blocks(it, 0) for it in payoffs], axis=1),
        )

    def cells(self, board: int, node: int) -> Ints:
        """A view of the table of the player to act: [REGRET or AVERAGE, action, hand]."""
        side, children = self.sides[self.forest.actor[node]], self.tree.children(node)
        start, end = side.hands.start[board : board + 2]
        rows = side.table[:, start * side.actions : end * side.actions]
        first = self.forest.action[node]
        actions = slice(first, first + children.stop - children.start)
        return rows.reshape(2, side.actions, end - start)[:, actions, : side.hands.counts[board]]


def unit_of_value(subgame: Subgame, player: int) -> float:
    """Values are in pots won from the whole opposing range, so that any regret can be packed."""
    return subgame.root.pot * float(subgame.live_ranges()[1 - player].sum())


def _blocks(items: Any, padding: int) -> Any:
    return np.pad(items, (0, -len(items) % LANES), constant_values=padding).reshape(-1, LANES)


class Street:
    """A round on all of its boards, and through `next` the rounds after it."""

    def __init__(self, subgame: Subgame, roots: Sequence[Betting], before: Boards | None) -> None:
        self.boards = boards = Boards(subgame, before)
        tree, rows = RoundTree(roots, subgame.menu), np.arange(len(roots))
        self.next: Street | None = None
        pieces = 1
        if not boards.last_round:
            self.next = Street(subgame, [tree.states[end] for end in tree.ends], boards)
        else:
            pieces = min(1 + len(tree) * max(boards.widths) // _CACHED_CELLS, len(roots))
        self.parts = []
        for piece in range(pieces):
            own = RoundTree(roots[piece::pieces], subgame.menu) if pieces > 1 else tree
            self.parts.append(Part(subgame, boards, own, rows[piece::pieces].copy()))
        self._above = before.widths if before else [len(subgame.ranges[0])] * 2
        self._local = threading.local()

    def _scratch_shapes(self) -> list[tuple[int, int]]:
        rows, width = (
            max(len(it.tree) + it.tree.roots for it in self.parts),
            max(self.boards.widths),
        )
        return [(rows, width)] * 2 + [(width + 1, LANES)] * 2 + [(CARD_SLOTS, LANES)]

    @property
    def scratch(self) -> Scratch:
        """This thread's. After a pass it holds the reach and values of the last part and board."""
        if not hasattr(self._local, "scratch"):
            self._local.scratch = Scratch(*map(aligned_zeros, self._scratch_shapes()))
        scratch: Scratch = self._local.scratch
        return scratch

    def nbytes(self, threads: int) -> int:
        scratch = 4 * threads * sum(rows * width for rows, width in self._scratch_shapes())
        own = self.boards.nbytes + scratch + sum(part.nbytes for part in self.parts)
        return own + (self.next.nbytes(threads) if self.next else 0)

    def leaving(self, player: int, board: int, step: Step, arriving: Floats) -> Floats:
        """[end of this round, hand]: the player's reach into the next."""
        [part], reach = self.parts, self.scratch.reach
        kernels.descend(part.forest, part.sides[player], board, step, arriving, reach)
        return np.asarray(reach[part.sides[player].reach_row[part.tree.ends]])

    def walk(
        self,
        player: int,
        step: Step,
        arriving: Floats,
        boards: range,
        mapper: Mapper = map,
        parts: Sequence[Part] = (),
    ) -> Floats:
        """[root, hand of the round before]: the player's values, summed over sibling `boards`.

        `arriving` is the opponent's reach. `mapper` shares out the boards of the next round.
        """
        totals = np.zeros((len(arriving), self._above[player]), dtype=np.float32)
        scratch, chances = self.scratch, self.boards.chances
        for part in parts or self.parts:
            sides = part.forest, part.sides[player], part.sides[1 - player]
            if self.next is None:
                span = boards.start, boards.stop
                kernels.walk_last_round(*sides, span, step, scratch, arriving, chances, totals)
                continue
            for board in boards:
                leaving = self.leaving(1 - player, board, step, arriving)
                later = self.next._walk_after(board, player, step, leaving, mapper)
                if len(self.boards.swaps[board]) > 1:
                    later = later[:, self.boards.mirrors(player, board)].mean(axis=1)
                scratch.values[part.tree.ends, : later.shape[1]] = later
                kernels.ascend(*sides, board, step, scratch, chances, totals)
        return totals

    def _walk_after(
        self, parent: int, player: int, step: Step, arriving: Floats, mapper: Mapper
    ) -> Floats:
        boards = self.boards.after(parent)
        # The jobs are the same for any number of threads, and so is the rounding of their sum.
        size = 1 if self.next else len(boards) if self.boards.parents[-1] else _RIVERS_PER_JOB
        jobs = [boards[start : start + size] for start in range(0, len(boards), size)]
        return np.asarray(sum(mapper(partial(self.walk, player, step, arriving), jobs)))
