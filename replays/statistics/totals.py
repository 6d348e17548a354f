"""Who won, in memory that does not grow with the number of hands."""

import operator
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from regretless.games.record import HandRecord
from regretless.games.strength.equity import adjusted_net
from regretless.games.support.intervals import RunningMean

CHIPS = "chips"  # the name of the unit where a hand has no currency
_CURVE_POINTS = 1_000


class HandResult(NamedTuple):
    """All that totals need of a hand. It is cheap to send between processes."""

    names: tuple[str, ...]
    net: tuple[float, ...]
    adjusted: tuple[float, ...]
    rake: float
    big_blind: int
    chips_per_unit: int
    currency: str

    @classmethod
    def of(cls, hand: HandRecord) -> "HandResult":
        units = hand.game.big_blind, hand.origin.chips_per_unit, hand.origin.currency or CHIPS
        return cls(hand.names, hand.net, adjusted_net(hand), hand.rake, *units)


@dataclass(slots=True)
class PlayerTotal:
    """One player's results in one currency."""

    net: float = 0
    adjusted_net: float = 0
    big_blinds: RunningMean = field(default_factory=RunningMean)
    adjusted_big_blinds: RunningMean = field(default_factory=RunningMean)
    blind_levels: set[int] = field(default_factory=set)  # in play chips: stakes in money may mix

    def to_json(self) -> dict[str, Any]:
        raw, adjusted = self.big_blinds, self.adjusted_big_blinds
        return {
            "hands": raw.count,
            "net": tidy(self.net),
            "mbb_per_hand": tidy(1000 * raw.mean),
            "ci95": 1000 * raw.ci95,
            "adjusted_net": tidy(self.adjusted_net),
            "adjusted_mbb_per_hand": tidy(1000 * adjusted.mean),
            "adjusted_ci95": 1000 * adjusted.ci95,
            "blinds_vary": len(self.blind_levels) > 1,
        }


class Totals:
    """Dollars, euros and tournament chips are never added together."""

    def __init__(self) -> None:
        self.hands = 0
        self.rake: dict[str, float] = defaultdict(float)
        self._players: dict[tuple[str, str], PlayerTotal] = defaultdict(PlayerTotal)

    def add(self, result: HandResult) -> None:
        names, nets, adjusted_nets, rake, big_blind, unit, currency = result
        self.hands += 1
        if rake:
            self.rake[currency] += rake / unit
        for name, net, adjusted in zip(names, nets, adjusted_nets, strict=True):
            total = self._players[name, currency]
            total.net += net / unit
            total.adjusted_net += adjusted / unit
            total.big_blinds.add(net / big_blind)
            total.adjusted_big_blinds.add(adjusted / big_blind)
            if currency == CHIPS:
                total.blind_levels.add(big_blind)

    def rows(self) -> list[dict[str, Any]]:
        """The players with the most hands first, and of those the biggest winners."""
        rows = [
            {"player": name, "currency": currency, **total.to_json()}
            for (name, currency), total in self._players.items()
        ]
        return sorted(rows, key=lambda row: (-row["hands"], -row["net"], row["player"]))

    def to_json(self) -> dict[str, Any]:
        """`net` is null for a player who played for more than one currency: see `results`."""
        rows = self.rows()
        currencies = Counter(row["player"] for row in rows)
        net = {
            row["player"]: row["net"] if currencies[row["player"]] == 1 else None for row in rows
        }
        rake = {currency: tidy(amount) for currency, amount in self.rake.items()}
        return {"hands": self.hands, "net": net, "rake": rake, "results": rows}


def tidy(amount: float) -> float:
    """Without the dust that adding cents leaves."""
    rounded = round(amount, 6)
    return int(rounded) if rounded == int(rounded) else rounded


class Curve:
    """One player's running totals, thinned as the log grows.

    All of a log's curves keep the same places, so that each is exact wherever one has a point.
    """

    def __init__(self) -> None:
        self._totals: dict[int, tuple[float, ...]] = {}  # after that many of the log's hands
        self._stride = 1

    def add(self, place: int, *amounts: float) -> None:
        """`place` counts the log's hands from 1."""
        self._thin(place)
        if not self._totals:
            self._totals[_round_up(place, self._stride) - self._stride] = (0,) * len(amounts)
        latest = next(reversed(self._totals.values()))
        self._totals[_round_up(place, self._stride)] = tuple(map(operator.add, latest, amounts))

    def points(self, hands: int) -> list[tuple[float, ...]]:
        """Each place with its totals, for a log of so many hands."""
        self._thin(hands)
        return [(min(place, hands), *totals) for place, totals in self._totals.items()]

    def _thin(self, hands: int) -> None:
        while hands > _CURVE_POINTS * self._stride:
            self._stride *= 2
            self._totals = {
                _round_up(place, self._stride) if index else place - place % self._stride: totals
                for index, (place, totals) in enumerate(self._totals.items())
            }


def _round_up(place: int, stride: int) -> int:
    return place + -place % stride
