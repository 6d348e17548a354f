"""What a user may choose about a venue. Keys are not here: they come from the environment."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Queue = Literal["house", "rated", "none"]

DEFAULT_TRACE_MB = 20.0


@dataclass(frozen=True, slots=True)
class VenueSettings:
    url: str | None = None  # None is the live service
    trace: Path | None = None
    trace_mb: float = DEFAULT_TRACE_MB
    buy_in: int | None = None  # Open Poker
    rebuy: bool = True  # Open Poker
    queue: Queue = "house"  # Chipzen
    matches: int | None = None  # Chipzen
    haste: float = 1.0  # divides every wait and quota period, for play against a mock
