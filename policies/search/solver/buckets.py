"""The rounds after the one in play, with buckets in place of holdings.

A river's buckets are percentiles of strength, so a showdown only compares their numbers. A turn's
are by strength and by how far the river may move it, which tells draws from made hands. Seen from
the flop, the rivers after each turn fall into a few classes that are played alike.
"""

from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import HOLDEM
from regretless.games.strength.board_kernels import count_margins
from regretless.games.strength.evaluator import strengths_on
from regretless.games.support.arrays import Bools, Floats, Ints
from regretless.policies.search.solver import bucket_kernels
from regretless.policies.search.solver.boards import Boards
from regretless.policies.search.solver.bucket_kernels import Links, count_moves, percentiles
from regretless.policies.search.solver.subgame import Subgame
from regretless.policies.solving.lanes import LANES, aligned_zeros, in_blocks
from regretless.policies.solving.ranges import reach_met
from regretless.policies.solving.showdown import Hands

RIVER_BUCKETS = 32  # seen from the turn
TURN_STRENGTHS, TURN_SPREADS = 12, 4
TURN_BUCKETS = TURN_STRENGTHS * TURN_SPREADS
RIVER_CLASSES, CLASS_BUCKETS = 2, 16  # seen from the flop
_ANY_CARDS = 0.1  # of the weight that places buckets, since play changes the ranges
_STEPS = 2000  # in which a share is ranked


class _Moves(NamedTuple):
    """Of one player: how much of a hand of the round before goes to each bucket of each board."""

    hands: int
    hand: Ints
    board: Ints
    bucket: Ints
    share: Floats


class Buckets:
    """Stands in for a round's `Boards`. Its hands are buckets, and block no card."""

    def __init__(
        self,
        moves: list[_Moves],
        chance: float,
        boards: int,
        size: int,
        after: "Buckets | None" = None,
    ) -> None:
        """`chance` is that of a board, which has `size` buckets."""
        self.after, self.last_round = after, after is None
        groups, width = -(-boards // LANES), size * LANES
        self.widths, self.total = [width, width], groups * width
        numbers, unused = np.arange(self.total, dtype=np.uint16), np.zeros(1, dtype=np.uint16)
        start, cards = np.arange(groups + 1) * width, np.zeros((2, 1), dtype=np.uint8)
        self.hands = [Hands(start, np.diff(start), cards, unused, unused, numbers)] * 2

        self._down, self._up = [], []
        for it in moves:
            places = _place(it.board, it.bucket, size)
            self._down.append(_links(it.hand, places, it.share, self.total))
            self._up.append(_links(places, it.hand, chance * it.share, it.hands))
        most = max(self.total, *(it.hands for it in moves))
        self._lanes = aligned_zeros((most, LANES)), aligned_zeros((most, LANES))
        self.nbytes = sum(it.nbytes for links in (*self._down, *self._up) for it in links)

    def down(self, player: int, reach: Floats) -> Floats:
        """From [row, hand of the round before] to [row, bucket]."""
        return self._carry(self._down[player], reach)

    def up(self, player: int, values: Floats) -> Floats:
        return self._carry(self._up[player], values)

    def _carry(self, links: Links, given: Floats) -> Floats:
        result = np.empty((len(given), len(links.start) - 1), dtype=np.float32)
        bucket_kernels.carry(links, given, _row_blocks(len(given)), result, *self._lanes)
        return result

    def multiply(self, matrix: Floats, given: Floats) -> Floats:
        """`given @ matrix.T`, for a matrix between hands of the round before."""
        result = np.empty((len(given), len(matrix)), dtype=np.float32)
        bucket_kernels.multiply(matrix, given, _row_blocks(len(given)), result, *self._lanes)
        return result

    def showdown(self, reach: Floats) -> Floats:
        """[row, hand of the round before]: player 1's lead over player 0's reach, with no bets."""
        reach = self.down(0, reach)
        if self.after:
            return self.up(1, self.after.showdown(reach))
        leads = np.empty_like(reach)
        bucket_kernels.showdowns(*(it.reshape(-1, self.widths[0]) for it in (reach, leads)))
        return self.up(1, leads)


def _place(board: Ints, bucket: Ints, size: int) -> Ints:
    return np.asarray((board // LANES * size + bucket) * LANES + board % LANES)


def _links(source: Ints, target: Ints, weight: Floats, targets: int) -> Links:
    order = np.argsort(target.astype(np.uint16), kind="stable")
    start = np.r_[0, np.bincount(target, minlength=targets).cumsum()].astype(np.uint32)
    return Links(start, source[order].astype(np.uint16), weight[order].astype(np.float32))


@lru_cache(maxsize=256)
def _row_blocks(rows: int) -> Ints:
    return np.asarray(in_blocks(np.arange(rows), 0))


class _RunOuts(NamedTuple):
    strengths: Ints  # [run-out, holding]
    leads: Floats  # [holding, other]: the chance to win, less the chance to lose


def _unseen(board: Cards) -> list[int]:
    return [card for card in HOLDEM.deck if card not in board]


@lru_cache(maxsize=2)
def _run_outs(board: Cards) -> _RunOuts:
    unseen, missing = _unseen(board), 5 - len(board)
    boards = np.array([board + cards for cards in combinations(unseen, missing)], dtype=np.uint8)
    strengths = strengths_on(HOLDEM, boards).astype(np.int16)
    margins = count_margins(np.ascontiguousarray(strengths.T))
    margins *= (HOLDEM.masks[:, None] & HOLDEM.masks) == 0
    return _RunOuts(strengths, margins / np.float32(comb(len(unseen) - 4, missing)))


def showdown_errors(board: Cards, boards: Boards, buckets: Buckets) -> list[Floats]:
    """By player, [hand, opposing hand]: the true lead at a showdown, less that in the buckets.

    With these added, equities are exact, and the buckets blur only what later betting adds.
    """
    first, second = (boards.holdings(player, 0) for player in (0, 1))
    errors = np.zeros(boards.widths, dtype=np.float32)
    errors[: len(first), : len(second)] = _run_outs(board).leads[first].take(second, axis=1)
    for hand in range(0, len(errors), LANES):
        alone = np.eye(LANES, len(errors), hand, dtype=np.float32)
        errors[hand : hand + LANES] += buckets.showdown(alone)
    return [errors, np.negative(errors.T, order="C")]


def buckets_after(subgame: Subgame, boards: Boards) -> Buckets:
    """For the round after the subgame's first, whose hands are those of `boards`."""
    ranges, cards = subgame.live_ranges(), len(_unseen(subgame.board))
    weights = np.array([it / it.sum() + _ANY_CARDS / len(it) for it in ranges], dtype=np.float32)
    ranks = percentiles(_run_outs(subgame.board).strengths, weights.sum(axis=0))
    if len(subgame.board) == 4:
        size, after = RIVER_BUCKETS, None
        numbers = [_by_rank(ranks, size)] * 2
    else:
        size = TURN_BUCKETS
        numbers, after = _turn_buckets(cards, ranks, weights)
    moves = []
    for player, by_card in enumerate(numbers):
        own = by_card[:, boards.holdings(player, 0)]
        card, hand = cells = np.nonzero(own >= 0)
        moves.append(_Moves(boards.widths[player], hand, card, own[cells], np.ones(len(hand))))
    # Buckets know no cards, so they meet as often as two holdings of these ranges do.
    meet = ranges[0] @ reach_met(HOLDEM, ranges[1]) / (ranges[0].sum() * ranges[1].sum())
    return Buckets(moves, meet / (cards - 4), cards, size, after)


def _turn_buckets(cards: int, ranks: Floats, weights: Floats) -> tuple[list[Ints], Buckets]:
    """Each player's buckets, [turn, holding], and the river after them."""
    pairs = np.zeros((cards, cards), dtype=np.intp)
    pairs[np.triu_indices(cards, 1)] = np.arange(len(ranks))
    rivers = (pairs + pairs.T)[~np.eye(cards, dtype=bool)].reshape(cards, -1)  # their run-outs
    mean, square = (
        np.array([it[rows].sum(axis=0) for rows in rivers]) / (cards - 3)
        for it in (ranks, ranks * ranks)
    )
    spread = np.sqrt(np.maximum(square - mean * mean, 0))
    numbers = [_by_strength_and_spread(mean, spread, it) for it in weights]

    # A river's class is by how far it reorders the holdings: from blanks to those that hit draws.
    both, last = weights.sum(axis=0), _by_rank(ranks, CLASS_BUCKETS)
    shifts = ((ranks[rows] > 0) * (ranks[rows] - it) for rows, it in zip(rivers, mean, strict=True))
    upsets = [np.einsum("rh,h->r", it * it, both) for it in shifts]
    classes = np.argsort(np.argsort(upsets, kind="stable")) * RIVER_CLASSES // (cards - 1)
    moves = [_to_rivers(*it, last, rivers, classes) for it in zip(numbers, weights, strict=True)]
    # Each player's shares hold the chance of the class, which must count only once.
    return numbers, Buckets(moves, RIVER_CLASSES, cards * RIVER_CLASSES, CLASS_BUCKETS)


def _to_rivers(before: Ints, weights: Floats, after: Ints, rivers: Ints, classes: Ints) -> _Moves:
    """From buckets by turn to buckets by run-out. The last two are [turn, river]."""
    counts = np.zeros((len(before), RIVER_CLASSES, TURN_BUCKETS, CLASS_BUCKETS), dtype=np.float32)
    for (turn, river), run_out in np.ndenumerate(rivers):
        count_moves(before[turn], after[run_out], weights, counts[turn, classes[turn, river]])
    turn, kind, source, target = cells = np.nonzero(counts)
    shares = counts[cells] / counts.sum(axis=(1, 3))[turn, source]
    hands = -(-len(before) // LANES) * LANES * TURN_BUCKETS
    board = turn * RIVER_CLASSES + kind
    return _Moves(hands, _place(turn, source, TURN_BUCKETS), board, target, shares)


def _by_rank(ranks: Floats, count: int) -> Ints:
    """Buckets narrow toward the top, where the big bets are. A blocked holding gets -1."""
    heights = 1 - np.sqrt(1 - ranks)
    return np.asarray(np.minimum(count * heights, count - 1).astype(np.int16) - (ranks == 0))


def _by_strength_and_spread(mean: Floats, spread: Floats, weights: Floats) -> Ints:
    def ranked(shares: Floats, among: Bools) -> Floats:
        return percentiles((among * (1 + _STEPS * shares)).astype(np.int16), weights)

    strengths = _by_rank(ranked(mean, mean > 0), TURN_STRENGTHS)
    within = sum(ranked(spread, strengths == it) for it in range(TURN_STRENGTHS))
    spreads = np.minimum(within * TURN_SPREADS, TURN_SPREADS - 1).astype(np.int16)
    return np.asarray(np.where(strengths < 0, -1, strengths * TURN_SPREADS + spreads), np.int16)
