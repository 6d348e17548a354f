"""A wide population of styles, whose matches teach the shipped types."""

import numpy as np

from regretless.games.policy import Policy
from regretless.policies.sparring import types
from regretless.policies.sparring.baselines import AlwaysCall, RandomPlayer
from regretless.policies.sparring.types import Style, StylePlayer

SPARRING = "sparring"  # starts the name of a player who is not to be learned from

_TYPES = (
    types.LooseAggressive,
    types.LoosePassive,
    types.TightAggressive,
    types.TightPassive,
)
# In log odds: one draw makes a style looser or tighter all round, and one more moves each habit.
_LOOSENESS = 0.3 * np.array([1, 1, 1, 1, -1, -1, 1])
_QUIRKS = np.array([0.2, 0.2, 0.2, 0.2, 0.55, 0.55, 0.7])


def random_style(rng: np.random.Generator) -> Style:
    """Somewhere around one of the four types, in every habit."""
    centre = np.array(_TYPES[rng.integers(len(_TYPES))]().style[: len(_QUIRKS)])
    odds = centre / (1 - centre) * np.exp(rng.normal() * _LOOSENESS + rng.normal(0, _QUIRKS))
    minds_size, bet, sharpness = rng.uniform((0.1, 0.35, 1.5), (0.7, 1.3, 8))
    return Style._make([*(odds / (1 + odds)).tolist(), minds_size, bet, sharpness])


def random_pair(rng: np.random.Generator) -> dict[str, Policy]:
    """The players of a match. Some styles meet `random`, so as to face bets of every size."""
    tag = f"{rng.integers(2**32):08x}"
    pair: dict[str, Policy] = {f"style {tag}": StylePlayer(random_style(rng))}
    draw = rng.random()
    if draw < 0.5:
        return pair | {f"{SPARRING} {tag}": RandomPlayer() if draw < 0.4 else AlwaysCall()}
    return pair | {f"other style {tag}": StylePlayer(random_style(rng))}
