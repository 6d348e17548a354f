"""Each player's statistics over a log, overall and by position, beside a reference player's."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from statistics import median
from typing import Any, NamedTuple

from regretless.games.positions import POSITION_ORDER, position_names
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.rules.presets import LIMIT, holdem
from regretless.games.tendencies import Tendencies, tendencies_of
from regretless.replays.payouts import winnings

# Each rate, and the count that is its sample size.
RATES = {
    "vpip": "preflop_decisions",
    "pfr": "preflop_decisions",
    "three_bet": "three_bet_chances",
    "fold_to_three_bet": "three_bets_faced",
    "aggression": "postflop_moves",
    "fold_to_bet": "bets_faced",
    "went_to_showdown": "flops",
    "steal": "steal_chances",
    "fold_to_steal": "steals_faced",
    "four_bet": "four_bet_chances",
    "cbet": "cbet_chances",
    "fold_to_cbet": "cbets_faced",
    "check_raise": "check_raise_chances",
    "won_at_showdown": "showdowns",
}
LEAST_HANDS = 20  # for a type or a comparison
_DEPTHS = (10, 20, 40, 100, 200)
_USUAL_ANTE = 12  # to blinds of 50 and 100
_STANDS_OUT = 3  # standard errors: with so many rates, two would mark one by chance

NameType = Callable[[Tendencies, int], str]  # from the counts and the size of the table
Reference = Mapping[Game, Mapping[str, Tendencies]]  # by table, then position
Counts = Mapping[tuple[Game | None, str], Tendencies]  # by table and position


class HandCounts(NamedTuple):
    table: Game | None
    names: tuple[str, ...]
    counts: list[Tendencies]


def counts_of(hand: HandRecord) -> HandCounts:
    paid = [at for at, won in enumerate(winnings(hand)) if won > 0] if hand.betting.showdown else []
    return HandCounts(standard_table(hand.game), hand.names, tendencies_of(hand.betting, paid))


def standard_table(game: Game) -> Game | None:
    """The nearest of a few games, at which a reference player can be watched."""
    if not game.is_holdem:
        return game
    if game.limit:
        return LIMIT if game.players == 2 else None
    stack = min(game.stacks) if game.players == 2 else median(game.stacks)
    depth = min(_DEPTHS, key=lambda it: abs(math.log(it * game.big_blind / stack)))
    return _no_limit(game.players, depth, min(game.antes) > 0 or max(game.antes) >= game.big_blind)


@cache
def _no_limit(players: int, depth: int, antes: bool) -> Game:
    return holdem([100 * depth] * players, 50, 100, _USUAL_ANTE * antes)


def by_position(hands: Iterable[HandRecord]) -> dict[str, Tendencies]:
    """What everyone at one table did, as a part of a `Reference`."""
    totals: dict[str, Tendencies] = defaultdict(Tendencies)
    for _, names, counts in map(counts_of, hands):
        for position, each in zip(position_names(len(names)), counts, strict=True):
            totals[position] += each
    return totals


class PlayerStatistics:
    def __init__(self) -> None:
        self.hands = Counter[str]()
        self._seats = Counter[str]()  # summed over the hands
        self._counts: dict[str, dict[tuple[Game | None, str], Tendencies]] = defaultdict(dict)

    def add(self, hand: HandCounts) -> None:
        table, names, counts = hand
        self.hands.update(names)
        for position, name, each in zip(position_names(len(names)), names, counts, strict=True):
            earlier = self._counts[name].get(key := (table, position))
            self._counts[name][key] = earlier + each if earlier else each
            self._seats[name] += len(names)

    def most_seen(self) -> list[str]:
        return sorted(self.hands, key=lambda name: (-self.hands[name], name))

    def tables(self, names: Iterable[str]) -> Counter[Game]:
        """The hands played at each, by those of these players who have enough to compare."""
        tables = Counter[Game]()
        for name in names:
            for (table, _), counts in self._counts[name].items():
                if table and self.hands[name] >= LEAST_HANDS:
                    tables[table] += counts.hands
        return tables

    def to_json(
        self, name: str, name_type: NameType, reference: Reference, positions: bool
    ) -> dict[str, Any]:
        counts, hands = self._counts[name], self.hands[name]
        reference = reference if hands >= LEAST_HANDS else {}
        data = _rates(counts, reference)
        data["type"] = name_type(
            sum(counts.values(), Tendencies()), round(self._seats[name] / hands)
        )
        if positions:
            data["positions"] = {
                position: _rates(here, reference)
                for position in POSITION_ORDER
                if (here := {key: it for key, it in counts.items() if key[1] == position})
            }
        return data


def _rates(counts: Counts, reference: Reference) -> dict[str, Any]:
    total = sum(counts.values(), Tendencies())
    rates = {rate: getattr(total, rate) for rate in RATES}
    samples = {rate: getattr(total, sample) for rate, sample in RATES.items()}
    pairs = [
        (it, reference[game][at]) for (game, at), it in counts.items() if game and game in reference
    ]
    if 2 * sum(ours.hands for ours, _ in pairs) < total.hands:
        pairs = []
    compared = {rate: _compare(rate, pairs) for rate in RATES}
    return {
        "hands": total.hands,
        **rates,
        "samples": samples,
        "blueprint": {rate: value for rate, (value, _) in compared.items()},
        "stands_out": [rate for rate, (_, differs) in compared.items() if differs],
    }


def _compare(rate: str, pairs: list[tuple[Tendencies, Tendencies]]) -> tuple[float | None, bool]:
    """The reference's rate in the seats that a player had, and whether theirs clearly differs."""
    chances = times = expected = variance = 0.0
    for ours, theirs in pairs:
        count, watched = getattr(ours, RATES[rate]), getattr(theirs, RATES[rate])
        if count and watched:
            share = getattr(theirs, rate) / 100
            chances += count
            times += count * getattr(ours, rate) / 100
            expected += count * share
            smoothed = (share * watched + 1) / (watched + 2)  # "never" is an estimate too
            variance += smoothed * (1 - smoothed) * count * (1 + count / watched)
    if not chances:
        return None, False
    return 100 * expected / chances, (times - expected) ** 2 > _STANDS_OUT**2 * variance
