"""What a user may choose about a venue. Keys are not here: they come from the environment."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Queue = Literal["house", "rated", "none"]

DEFAULT_TRACE_MB = 20.0
HANDS_AT_ONCE, MOST_HANDS_AT_ONCE = 5, 20  # GTO Wizard's own client, and its cap
# The venues that measure strength, and the opponent's name there. They show its cards.
YARDSTICKS = {"slumbot": "Slumbot", "gtowizard": "GTO Wizard"}


@dataclass(frozen=True, slots=True)
class VenueSettings:
    url: str | None = None  # None is the live service
    trace: Path | None = None
    trace_mb: float = DEFAULT_TRACE_MB
    buy_in: int | None = None  # Open Poker
    rebuy: bool = True  # Open Poker
    queue: Queue = "house"  # Chipzen
    matches: int | None = None  # Chipzen
    hands_at_once: int = HANDS_AT_ONCE  # GTO Wizard
    hands: int | None = None  # in all, for a venue that deals to several tables
    haste: float = 1.0  # divides every wait and quota period, for play against a mock
