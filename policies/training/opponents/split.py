"""Cleaning hands, and keeping the test apart from the training."""

from collections.abc import Iterable, Iterator

from regretless.games.record import HandRecord
from regretless.games.support.seeds import uniform

TRAINING_SHARE = 0.7


def cleaned(hands: Iterable[HandRecord]) -> Iterator[HandRecord]:
    """Finished hands, each once."""
    seen = set()
    for hand in hands:
        cards = hand.holes, hand.board
        identity = hash((hand.number, hand.names, cards, *hand.betting.actions(), hand.origin.id))
        if hand.betting.finished and identity not in seen:
            seen.add(identity)
            yield hand


def held_out(hand: HandRecord, seed: int) -> bool:
    """Whether a hand is for the test. Matches that share a deal put it on the same side.

    A deal is known by its hole cards, since the board stops where the betting did.
    """
    known = [sorted(hole) for hole in hand.holes if hole]
    whole = len(known) == len(hand.holes)
    deal = repr(sorted(known)) if whole else f"{hand.number} {hand.origin.id}"
    return uniform(seed, "split", deal) >= TRAINING_SHARE
