"""The dealer's three time limits, and one seat's account against them."""

from dataclasses import dataclass

_SHARE_OF_POOL = 0.5  # of what is left, so that the rest of the hand has time too
_MARGIN = 0.1  # of the time, kept back for the network


@dataclass(frozen=True, slots=True)
class TimeLimits:
    """In seconds. The defaults are the reference dealer's."""

    response: float = 600.0
    hand: float = 600.0
    per_hand: float = 7.0  # times the number of hands: one pool for the whole match

    @classmethod
    def from_milliseconds(cls, response: int, hand: int, per_hand: int) -> "TimeLimits":
        return cls(*[min(limit, 2**63) / 1000 for limit in (response, hand, per_hand)])


@dataclass(slots=True)
class TimeAccount:
    limits: TimeLimits
    in_hand: float = 0.0
    in_match: float = 0.0

    def new_hand(self) -> None:
        self.in_hand = 0.0

    def charge(self, seconds: float) -> None:
        self.in_hand += seconds
        self.in_match += seconds

    def overdrawn(self, hands: int) -> bool:
        return self.in_hand > self.limits.hand or self.in_match > self.limits.per_hand * hands

    def allowance(self, hands: int) -> float:
        """A safe time for the next reply, in a match known to have at least this many hands."""
        limits = self.limits
        left = min(limits.hand - self.in_hand, limits.per_hand * hands - self.in_match)
        return max(min(limits.response, _SHARE_OF_POOL * left), 0) * (1 - _MARGIN)
