"""Each player's tendencies over a log, overall and by position."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from regretless.games.positions import POSITION_ORDER, position_names
from regretless.games.record import HandRecord
from regretless.games.tendencies import Tendencies, tendencies_of

# Each rate, and the count that is its sample size.
RATES = {
    "vpip": "preflop_decisions",
    "pfr": "preflop_decisions",
    "three_bet": "three_bet_chances",
    "fold_to_three_bet": "three_bets_faced",
    "aggression": "postflop_moves",
    "fold_to_bet": "bets_faced",
    "went_to_showdown": "flops",
}

HandCounts = list[tuple[str, Tendencies]]  # one hand: each position's player and counts
NameType = Callable[[Tendencies, int], str]  # from the counts and the size of the table


def counts_of(hand: HandRecord) -> HandCounts:
    return list(zip(hand.names, tendencies_of(hand.betting), strict=True))


@dataclass(slots=True)
class PlayerCounts:
    by_position: dict[str, Tendencies] = field(default_factory=lambda: defaultdict(Tendencies))
    seats: int = 0  # summed over the hands

    def to_json(self, name_type: NameType, by_position: bool) -> dict[str, Any]:
        overall = sum(self.by_position.values(), Tendencies())
        data = _rates(overall) | {"type": name_type(overall, round(self.seats / overall.hands))}
        if by_position:
            played = [position for position in POSITION_ORDER if position in self.by_position]
            data["positions"] = {
                position: _rates(self.by_position[position]) for position in played
            }
        return data


class PlayerStatistics:
    def __init__(self) -> None:
        self._players: dict[str, PlayerCounts] = defaultdict(PlayerCounts)

    def add(self, seen: HandCounts) -> None:
        for position, (name, counts) in zip(position_names(len(seen)), seen, strict=True):
            profile = self._players[name]
            profile.by_position[position] += counts
            profile.seats += len(seen)

    def to_json(self, name_type: NameType, by_position: bool = False) -> dict[str, dict[str, Any]]:
        """By name, those with the most hands first."""
        players = {name: it.to_json(name_type, by_position) for name, it in self._players.items()}
        return dict(sorted(players.items(), key=lambda item: (-item[1]["hands"], item[0])))


def _rates(counts: Tendencies) -> dict[str, Any]:
    samples = {rate: getattr(counts, sample) for rate, sample in RATES.items()}
    return {"hands": counts.hands, **{it: getattr(counts, it) for it in RATES}, "samples": samples}
