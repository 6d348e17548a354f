"""A View for a turn whose history was lost, or broke our rules."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from regretless.adapters.venues.common.hands import Seating, Stakes, clockwise
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.betting import Betting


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
    """The shortest story that comes close to this pot, these stacks and this price.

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
    betting = _play_up_to(table, seating, share, table.bets.get(table.seat, 0))
    if betting.round != table.round or betting.finished:  # it took a raiser who has since folded
        betting = _play_up_to(table, seating, share, ours=0)
    return seating, betting


def _play_up_to(table: Snapshot, seating: Seating, share: int, ours: int) -> Betting:
    """Each player puts in `share` before this street. On it, we bet `ours` and others raise."""
    position, top = seating.position(table.seat), max(table.bets.values(), default=0)
    betting = Betting(seating.game)
    while not betting.finished and betting.round <= table.round:
        seat, base = seating.seats[betting.actor], betting.round_base
        if betting.round < table.round:
            wanted = share if not betting.round and share >= 2 * table.stakes.big_blind else 0
        elif seat != table.seat:
            wanted = base + table.bets.get(seat, 0) if betting.put[position] >= base + ours else 0
        elif betting.top < min(base + top, seating.game.all_in[position]):
            wanted = base + ours
        else:
            break
        action = betting.nearest_raise(wanted) if wanted > betting.top else CALL
        betting = betting.after(FOLD if seat in table.folded else action)
    return betting
