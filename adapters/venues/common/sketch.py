"""A View for a turn whose history was lost, or broke our rules."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from adapters.venues.common.hands import Seating, Stakes, clockwise
from games.rules.actions import CALL, FOLD, Action
from games.rules.betting import Betting


class Snapshot(NamedTuple):
    """The table as it stands at our turn. Everything is by seat."""

    seat: int
    button: int
    stakes: Stakes
    round: int
    pot: int
    behind: Mapping[int, int]  # everyone who was dealt in
    bets: Mapping[int, int]  # on this street
    folded: Set[int]


def sketch(table: Snapshot, names: Mapping[int, str]) -> tuple[Seating, Betting]:
    """The shortest story that leads to this pot, these stacks and this price.

    Those who are out folded at once, and the rest built the earlier streets' pot with one raise.
    """
    stakes = table.stakes._replace(ante=0)
    order = clockwise(table.behind, after=table.button)
    blinds = stakes.posted_by(order)
    earlier = table.pot - sum(table.bets.values()) - sum(blinds.get(it, 0) for it in table.folded)
    share = max(earlier // (len(order) - len(table.folded)), stakes.big_blind) if table.round else 0
    stacks = {
        seat: behind + stakes.big_blind
        if seat in table.folded
        else behind + table.bets.get(seat, 0) + share
        for seat, behind in table.behind.items()
    }
    seating = Seating.of(stacks, table.button, stakes, names)
    ours, top = table.bets.get(table.seat, 0), max(table.bets.values(), default=0)

    def next_action(betting: Betting) -> Action | None:
        seat, level = seating.seats[betting.actor], betting.top - betting.round_base
        if seat in table.folded:
            return FOLD
        if betting.round < table.round:
            raises = not betting.round and level < share and 2 * stakes.big_blind <= share
            return betting.nearest_raise(share) if raises else CALL
        if seat == table.seat:
            if level >= top:
                return None
            return betting.nearest_raise(betting.round_base + ours) if ours > level else CALL
        our_bet = betting.put[seating.position(table.seat)] - betting.round_base
        raises = table.bets.get(seat, 0) == top > level and our_bet >= ours
        return betting.nearest_raise(betting.round_base + top) if raises else CALL

    betting = Betting(seating.game)
    while not betting.finished and betting.round <= table.round:
        if (action := next_action(betting)) is None:
            break
        betting = betting.after(action)
    return seating, betting
