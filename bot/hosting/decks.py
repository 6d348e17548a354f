"""Where a hosted table's cards come from."""

import random
from collections.abc import Callable

from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.support.seeds import derive

Deals = Callable[[Game, int], Deal]  # from a hand's game and number to its cards


def shuffled_deals(seed: int | None, table: str) -> Deals:
    """From the system's secure source, unless there is a seed."""
    rng = random.SystemRandom() if seed is None else random.Random(derive(seed, "deals", table))
    return lambda game, _number: shuffled_deal(game, rng)
