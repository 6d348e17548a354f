"""What leaving the blueprint has earned, with the luck of the board taken out."""

import math
from itertools import pairwise

from regretless.games.record import HandRecord
from regretless.games.rules.pots import paid_in
from regretless.games.strength.board import equities_of
from regretless.policies.opponents.ranges import range_after
from regretless.policies.opponents.spots import turns_of
from regretless.policies.opponents.thresholds import Thresholds

_KEPT_EACH_HAND = 0.998
_PRIOR_SQUARES = 30.0**2  # big blinds: a few small losses prove nothing
_PRIOR_HANDS = 300  # at break-even, for what the blueprint earns
# In standard errors from the blueprint: each pair is where a ramp from 0 to 1 starts and ends.
_TRUST, _PROOF = (-2.5, -1.5), (2.0, 3.0)


def steady_result(hand: HandRecord, position: int, model: Thresholds) -> float:
    """One seat's result in a heads-up hand, in big blinds, less what the board did for it.

    A street's luck is the pot times the change in our equity against their range. Cards dealt
    after an all-in count against the holding that was shown.
    """
    game, them, result = hand.game, 1 - position, hand.net[position]
    holding, turns = game.holdings.index(hand.holes[position]), turns_of(hand.betting, them)
    starts = {before.round: before for before, _ in reversed(hand.betting.steps())}
    boards = [hand.board[: game.board_size[round_]] for round_ in sorted(starts)]
    run_out = len(hand.board) == game.board_size[-1]
    for round_, (earlier, board) in enumerate(pairwise(boards), 1):
        weights = range_after(model, game, earlier, tuple(it for it in turns if it.round < round_))
        before, after = (
            equities_of(game, cards, holding) @ possible / possible.sum()
            for cards in (earlier, board)
            for possible in [weights * game.holdings.unblocked(cards + hand.holes[position])]
        )
        result -= starts[round_].pot * (after - before)
    if run_out and boards and boards[-1] != hand.board and len(hand.holes[them]) == game.hole_cards:
        theirs = game.holdings.index(hand.holes[them])
        before, after = (equities_of(game, it, holding)[theirs] for it in (boards[-1], hand.board))
        result -= 2 * min(paid_in(hand.betting)) * (after - before)
    return float(result) / game.big_blind


class Earnings:
    """Compares recent hands played on the read with those played by the blueprint."""

    def __init__(self) -> None:
        self._hands = self._gain = self._squares = 0.0
        self._blueprint_hands = self._blueprint_total = 0.0

    def add(self, result: float, weight: float) -> None:
        """`weight` is the read's share in the hand, which was fixed before the deal."""
        gain = weight * (result - self._blueprint_total / (self._blueprint_hands + _PRIOR_HANDS))
        self._hands = _KEPT_EACH_HAND * self._hands + weight
        self._gain = _KEPT_EACH_HAND * self._gain + gain
        self._squares = _KEPT_EACH_HAND * self._squares + gain**2
        self._blueprint_hands = _KEPT_EACH_HAND * self._blueprint_hands + 1 - weight
        self._blueprint_total = _KEPT_EACH_HAND * self._blueprint_total + (1 - weight) * result

    @property
    def per_hand(self) -> float:
        return self._gain / max(self._hands, 1)

    @property
    def trust(self) -> float:
        """1 until the read is clearly behind, then down to 0. Losses fade, so it tries again."""
        return self._ramp(*_TRUST)

    @property
    def proof(self) -> float:
        """0 until the read is clearly ahead, then up to 1."""
        return self._ramp(*_PROOF)

    def _ramp(self, start: float, end: float) -> float:
        errors = self._gain / math.sqrt(self._squares + _PRIOR_SQUARES)
        return min(max((errors - start) / (end - start), 0.0), 1.0)
