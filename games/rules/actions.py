"""What a player can do."""

from typing import Literal, NamedTuple


class Action(NamedTuple):
    """Fold, check or call, or raise.

    An amount has one meaning everywhere: the player's total for the whole hand, blind included and
    ante left out. Adapters and log formats convert at their own edge.
    """

    kind: Literal["f", "c", "r"]
    to: int = 0

    def __str__(self) -> str:
        return f"r{self.to}" if self.kind == "r" else self.kind


FOLD = Action("f")
CALL = Action("c")


def raise_to(total: int) -> Action:
    """Bet or raise, so that the player has put in `total` chips during the hand."""
    return Action("r", total)
