"""The ways in which a board can be completed."""

from functools import lru_cache
from math import comb

import numpy as np

from regretless.games.cards import Cards, card_mask
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Ints


@lru_cache(maxsize=16)
def _subsets(items: int, size: int) -> Ints:
    """[subset, member]: every way to choose `size` of `items`."""
    subsets = np.zeros((1, 0), dtype=np.uint8)
    for members in range(size):
        # Ordered by their largest member, those that lie below `top` are a prefix of the list.
        counts = [comb(top, members) for top in range(items)]
        lower = np.concatenate([subsets[:count] for count in counts])
        subsets = np.column_stack([lower, np.repeat(np.arange(items, dtype=np.uint8), counts)])
    return subsets


def run_outs(
    game: Game,
    board: Cards,
    dead: Cards = (),
    most: int | None = None,
    rng: np.random.Generator | None = None,
) -> Ints:
    """[run-out, card]: every full board that starts with `board` and avoids `dead`.

    If there are more than `most`, a sample. Without `rng` it depends only on the cards, so answers
    repeat. The sample cuts up whole shuffles, which makes each card about equally common.
    """
    seen = {*board, *dead}
    deck = np.array([card for card in game.holdings.deck if card not in seen], dtype=np.uint8)
    missing = game.board_size[-1] - len(board)
    if most is None or comb(len(deck), missing) <= most:
        endings = deck[_subsets(len(deck), missing)]
    else:
        each = len(deck) // missing
        rng = rng or np.random.default_rng([card_mask(board), card_mask(dead)])
        shuffles = rng.permuted(np.tile(deck, (-(-most // each), 1)), axis=1)
        endings = shuffles[:, : each * missing].reshape(-1, missing)[:most]
    boards = np.empty((len(endings), len(board) + missing), dtype=np.uint8)
    boards[:, : len(board)], boards[:, len(board) :] = board, endings
    return boards
