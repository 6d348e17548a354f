"""What can be chosen about a Deep CFR run."""

import math
from dataclasses import dataclass

from regretless.games.support.errors import BadInput

DEFAULT_ITERATIONS = 300
_MOST = {
    "traversals": 100_000,
    "buffer": 50_000_000,
    "hidden": 2048,
    "batch": 16_384,
    "regret_steps": 100_000,
    "strategy_steps": 1_000_000,
}


@dataclass(frozen=True)
class DeepSettings:
    soft_lambda: float | None = None  # SoftRM's λ, per big blind; None is regret matching
    entropy: float = 0.0  # α of the entropy loss
    traversals: int = 2000  # for each player in each iteration
    buffer: int = 1_000_000  # samples in each of the three reservoirs
    hidden: int = 256  # units in each of the two hidden layers
    batch: int = 512
    regret_steps: int = 30  # for each player in each iteration
    strategy_steps: int = 2000  # once, at the end
    learning_rate: float = 0.002

    def __post_init__(self) -> None:
        for name, most in _MOST.items():
            if not 1 <= (value := getattr(self, name)) <= most:
                raise BadInput(f"{_flag(name)} must be from 1 to {most:,}, not {value:,}")
        for name in ("soft_lambda", "entropy", "learning_rate"):
            if (value := getattr(self, name)) is not None and not 0 <= value < math.inf:
                raise BadInput(f"{_flag(name)} must be a finite number, 0 or more, not {value}")
        if not self.learning_rate:
            raise BadInput("--learning-rate must be above 0")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
