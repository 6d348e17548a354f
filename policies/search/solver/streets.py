"""A subgame laid out for the kernels, round by round, and one player's pass over all of it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats, Ints
from regretless.policies.search.solver import bucket_kernels, kernels
from regretless.policies.search.solver.boards import Boards
from regretless.policies.search.solver.buckets import Buckets, buckets_after, showdown_errors
from regretless.policies.search.solver.kernels import Forest, Scratch, Side, Step
from regretless.policies.search.solver.subgame import Subgame
from regretless.policies.solving.lanes import LANES, aligned_zeros, in_blocks
from regretless.policies.solving.tree import RoundTree

Mapper = Callable[[Callable[[Any], Floats], Iterable[Any]], Iterable[Floats]]

_CACHED_CELLS = 80_000  # nodes times hands whose reach and values fit in a core's own cache
_RIVERS_PER_JOB = 8


class Part:
    """Some of a round's betting trees, which are walked together on each board."""

    def __init__(
        self, subgame: Subgame, boards: Boards | Buckets, tree: RoundTree, roots: Ints
    ) -> None:
        self.tree, self._subgame, self._boards = tree, subgame, boards
        actor, first, _ = tree.shape
        counts = [np.diff(first) * (actor == player) for player in (0, 1)]
        action = np.where(actor == 0, *(count.cumsum() - count for count in counts))
        self._actions = [int(count.sum()) for count in counts]
        self._leaves = np.r_[tree.folds, tree.ends] if boards.last_round else tree.folds
        forced = np.zeros((len(boards.hands[0].counts), len(tree)), dtype=np.float32)
        leaves = in_blocks(self._leaves, len(tree))
        self.forest = Forest(roots, actor, first, action, forced, leaves)

    def _tables(self, player: int) -> int:
        """The third is taken only where something is forced."""
        subgame, first = self._subgame, self.tree.states[0]
        locked = any(state.round == first.round for state, _ in subgame.locks)
        trembles = subgame.tremble and first == subgame.root and player == self.forest.actor[0]
        return 2 + bool(locked or trembles)

    def _cells(self, player: int) -> int:
        return self._actions[player] * int(self._boards.hands[player].start[-1])

    @property
    def nbytes(self) -> int:
        return (
            sum(2 * self._tables(it) * self._cells(it) for it in (0, 1)) + self.forest.forced.nbytes
        )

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
            aligned_zeros((self._tables(player), self._cells(player)), np.uint16),
            self._actions[player],
            rows,
            in_blocks(rows[leaves], rows[0]),
            np.stack([in_blocks(it, 0) for it in payoffs], axis=1),
        )

    def cells(self, board: int, node: int) -> Ints:
        """A view of the table of the player to act: [kind, action, hand]."""
        side, children = self.sides[self.forest.actor[node]], self.tree.children(node)
        start, end = side.hands.start[board : board + 2]
        rows = side.table[:, start * side.actions : end * side.actions]
        first = self.forest.action[node]
        actions = slice(first, first + children.stop - children.start)
        return rows.reshape(-1, side.actions, end - start)[:, actions, : side.hands.counts[board]]


def unit_of_value(subgame: Subgame, player: int) -> float:
    """Values are in pots won from the whole opposing range, so that any regret can be packed."""
    return subgame.root.pot * float(subgame.live_ranges()[1 - player].sum())


class _Round:
    """A round on all of its boards, and through `next` the rounds after it."""

    next: "_Round | None" = None

    def __init__(
        self, subgame: Subgame, roots: Sequence[Betting], boards: Boards | Buckets
    ) -> None:
        self._boards, tree, rows = boards, RoundTree(roots, subgame.menu), np.arange(len(roots))
        self._onward = [tree.states[end] for end in tree.ends]
        pieces = 1
        if boards.last_round:
            pieces = min(1 + len(tree) * max(boards.widths) // _CACHED_CELLS, len(roots))
        self.parts = []
        for piece in range(pieces):
            own = RoundTree(roots[piece::pieces], subgame.menu) if pieces > 1 else tree
            self.parts.append(Part(subgame, boards, own, rows[piece::pieces].copy()))
        self._local = threading.local()

    def _scratch_shapes(self) -> list[tuple[int, int]]:
        rows = max(len(it.tree) + it.tree.roots for it in self.parts)
        width, cards = max(self._boards.widths), max(it.cards.max() for it in self._boards.hands)
        return [(rows, width)] * 2 + [(width + 1, LANES)] * 2 + [(int(cards) + 1, LANES)]

    @property
    def scratch(self) -> Scratch:
        """This thread's. After a pass it holds the reach and values of the last part and board."""
        if not hasattr(self._local, "scratch"):
            self._local.scratch = Scratch(*map(aligned_zeros, self._scratch_shapes()))
        scratch: Scratch = self._local.scratch
        return scratch

    def onward(self) -> list["_Round"]:
        return [self, *(self.next.onward() if self.next else ())]

    def nbytes(self, threads: int) -> int:
        scratch = 4 * threads * sum(rows * width for rows, width in self._scratch_shapes())
        own = self._boards.nbytes + scratch + sum(part.nbytes for part in self.parts)
        return own + (self.next.nbytes(threads) if self.next else 0)


class Street(_Round):
    """With exact cards."""

    next: "Street | Lookahead | None"

    def __init__(self, subgame: Subgame, roots: Sequence[Betting], before: Boards | None) -> None:
        self.boards = boards = Boards(subgame, before)
        super().__init__(subgame, roots, boards)
        self._above = before.widths if before else [len(subgame.ranges[0])] * 2
        if not boards.last_round:
            kind = Lookahead if subgame.bucketed else Street
            self.next = kind(subgame, self._onward, boards)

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
                later = self.next.walk_after(board, player, step, leaving, mapper)
                if len(self.boards.swaps[board]) > 1:
                    later = later[:, self.boards.mirrors(player, board)].mean(axis=1)
                scratch.values[part.tree.ends, : later.shape[1]] = later
                kernels.ascend(*sides, board, step, scratch, chances, totals)
        return totals

    def walk_after(
        self, parent: int, player: int, step: Step, arriving: Floats, mapper: Mapper
    ) -> Floats:
        boards = self.boards.after(parent)
        # The jobs are the same for any number of threads, and so is the rounding of their sum.
        size = 1 if self.next else len(boards) if self.boards.parents[-1] else _RIVERS_PER_JOB
        jobs = [boards[start : start + size] for start in range(0, len(boards), size)]
        return np.asarray(sum(mapper(partial(self.walk, player, step, arriving), jobs)))


class BucketedStreet(_Round):
    """Its boards are small, so each kernel takes them all at once."""

    next: "BucketedStreet | None"

    def __init__(self, subgame: Subgame, roots: Sequence[Betting], buckets: Buckets) -> None:
        super().__init__(subgame, roots, buckets)
        self.buckets = buckets
        if buckets.after:
            self.next = BucketedStreet(subgame, self._onward, buckets.after)

    def walk(self, player: int, step: Step, arriving: Floats) -> Floats:
        """[root, hand of the round before]: the player's values, given the opponent's reach."""
        buckets, scratch = self.buckets, self.scratch
        arriving = later = buckets.down(1 - player, arriving)
        totals = np.empty_like(arriving)
        for part in self.parts:
            forest, ours, theirs = part.forest, part.sides[player], part.sides[1 - player]
            ends = part.tree.ends if self.next else part.tree.ends[:0]
            if self.next:
                leaving = np.empty((len(ends), buckets.total), dtype=np.float32)
                passing = step._replace(share=0.0)  # the walk below adds to the average
                bucket_kernels.leave(
                    forest, theirs, passing, arriving, scratch.reach, ends, leaving
                )
                later = self.next.walk(player, step, leaving)
            bucket_kernels.walk(forest, ours, theirs, step, scratch, arriving, ends, later, totals)
        return buckets.up(player, totals)


class Lookahead(BucketedStreet):
    """The first bucketed round. Its roots are worth their exact equity, plus what betting adds."""

    def __init__(self, subgame: Subgame, roots: Sequence[Betting], before: Boards) -> None:
        super().__init__(subgame, roots, buckets_after(subgame, before))
        self._errors = showdown_errors(subgame.board, before, self.buckets)
        stakes = np.zeros((len(roots), 1), dtype=np.float32)
        for part in self.parts:
            stakes[part.forest.roots, 0] = part.tree.stakes[: part.tree.roots]
        self._stakes = [stakes / unit_of_value(subgame, player) for player in (0, 1)]

    def walk_after(
        self, parent: int, player: int, step: Step, arriving: Floats, mapper: Mapper
    ) -> Floats:
        errors = self._errors[player]
        arriving = np.ascontiguousarray(arriving[:, : errors.shape[1]])
        corrections = self._stakes[player] * self.buckets.multiply(errors, arriving)
        return np.asarray(self.walk(player, step, arriving) + corrections)
