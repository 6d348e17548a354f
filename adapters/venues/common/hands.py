"""From a venue's seats and amounts, which are per street, to our positions and totals."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from regretless.games.cards import Cards
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import check_cards
from regretless.games.rules.game import Game
from regretless.games.rules.presets import holdem
from regretless.games.support.errors import IllegalAction
from regretless.games.view import View


class Mismatch(ValueError):
    """What the venue has told us does not add up to a hand."""


class Blinds(NamedTuple):
    small_blind: int
    big_blind: int
    ante: int = 0

    def posted_by(self, order: Sequence[int]) -> dict[int, int]:
        """The blinds by seat, given the seats by position. Heads-up, the button posts the small."""
        small, big = order[:2] if len(order) > 2 else order[::-1]
        return {small: self.small_blind, big: self.big_blind}


class SeatAction(NamedTuple):
    seat: int
    kind: Literal["fold", "call", "raise_to", "raise_by", "all_in"]  # a check is a call
    amount: int = 0  # raise_to: the seat's total on this street; raise_by: the chips that it adds


@dataclass(frozen=True, slots=True)
class Lineup:
    """Who is dealt in. `seats` and `names` are by position."""

    seats: tuple[int, ...]
    names: tuple[str, ...]
    game: Game

    @classmethod
    def of(
        cls, stacks: Mapping[int, int], button: int, stakes: Blinds, names: Mapping[int, str]
    ) -> "Lineup":
        """`stacks` are by seat, before any blind. Seats may have gaps, and one with 0 is out."""
        seats = clockwise([seat for seat, stack in stacks.items() if stack > 0], after=button)
        if len(seats) < 2:
            raise Mismatch("fewer than two seats have chips")
        given = [names.get(seat, "") for seat in seats]
        distinct = [
            name if name and given.count(name) == 1 else f"{name} seat {seat}".strip()
            for seat, name in zip(seats, given, strict=True)
        ]
        return cls(tuple(seats), tuple(distinct), holdem([stacks[it] for it in seats], *stakes))

    def position(self, seat: int) -> int:
        if seat not in self.seats:
            raise Mismatch(f"seat {seat} is not in the hand")
        return self.seats.index(seat)

    def replay(self, moves: Iterable[SeatAction]) -> Betting:
        """Play `moves` by casino rules or, if the venue allowed more, by the looser ACPC ones."""
        moves = list(moves)
        try:
            return self._replay(self.game, moves)
        except IllegalAction as error:
            try:
                return self._replay(replace(self.game, rules="acpc"), moves)
            except IllegalAction:
                raise Mismatch(str(error)) from error

    def _replay(self, game: Game, moves: list[SeatAction]) -> Betting:
        betting, gone = Betting(game), set[int]()
        for move in moves:
            position = self.position(move.seat)
            if position == betting.actor:
                betting = betting.after(_action(betting, move))
            elif move.kind == "fold":  # a player who leaves the table folds out of turn
                gone.add(position)
            elif not betting.finished:  # once it is, a venue may still ask for a call of nothing
                raise Mismatch(f"seat {move.seat} acts out of turn")
            while betting.actor in gone:
                betting = betting.after(FOLD)
        return betting

    def view(self, betting: Betting, seat: int, hole: Cards, board: Cards, number: int) -> View:
        """The View of `seat`, whose turn the venue says it is."""
        game, position = betting.game, self.position(seat)
        if betting.actor != position:
            raise Mismatch("the actions so far do not lead to our turn")
        if len(hole) != game.hole_cards or len(board) != game.board_size[betting.round]:
            raise Mismatch("the cards do not fit the street")
        check_cards(game, hole + board)
        return View(betting, position, hole, board, number, self.names)

    def record(
        self,
        betting: Betting,
        holes: Mapping[int, Cards],
        board: Cards,
        final_stacks: Mapping[int, int],
        number: int,
        origin: Origin,
    ) -> HandRecord:
        """The finished hand, paid as the venue paid it. `holes` and the stacks are by seat."""
        game = betting.game
        if not betting.finished:
            raise Mismatch("the actions do not finish the hand")
        if betting.previous and len(board) < game.board_size[betting.previous.round]:
            raise Mismatch("some of the board never arrived")
        board = board[: game.board_size[betting.round]]
        known = tuple(holes.get(seat, ()) for seat in self.seats)
        if any(len(hole) not in (0, game.hole_cards) for hole in known):
            raise Mismatch("a holding has the wrong number of cards")
        check_cards(game, sum(known, board))
        net = tuple(
            final_stacks.get(seat, start - put) - start  # a player who has left wins nothing
            for seat, start, put in zip(self.seats, game.stacks, betting.put, strict=True)
        )
        mucked = tuple(at for at in betting.unfolded if betting.showdown and not known[at])
        hand = HandRecord(number, self.names, betting, known, board, net, origin=origin)
        return replace(hand, mucked=mucked, rake=max(-sum(net), 0))


def clockwise(seats: Iterable[int], after: int) -> list[int]:
    """In the order of play, beginning with the first seat past `after`."""
    return sorted(seats, key=lambda seat: (seat <= after, seat))


def _action(betting: Betting, move: SeatAction) -> Action:
    if move.kind in ("fold", "call"):
        return FOLD if move.kind == "fold" else CALL
    actor = betting.actor
    total = all_in = betting.game.all_in[actor]
    if move.kind != "all_in":
        base = betting.round_base if move.kind == "raise_to" else betting.put[actor]
        total = min(base + move.amount, all_in)
    return raise_to(total) if total > betting.top else CALL


class Snapshot(NamedTuple):
    """The table as it stands at our turn. Everything is by seat."""

    seat: int
    button: int
    stakes: Blinds
    round: int
    pot: int
    behind: Mapping[int, int]  # everyone who was dealt in
    bets: Mapping[int, int]  # on this street
    folded: Set[int]


def approximate_hand(table: Snapshot, names: Mapping[int, str]) -> tuple[Lineup, Betting]:
    """For a turn whose history was lost: the shortest one near this pot, stacks and price.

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
    lineup = Lineup.of(stacks, table.button, stakes, names)
    betting = _play_up_to(table, lineup, share, table.bets.get(table.seat, 0))
    if betting.round != table.round or betting.finished:  # it took a raiser who has since folded
        betting = _play_up_to(table, lineup, share, ours=0)
    return lineup, betting


def _play_up_to(table: Snapshot, lineup: Lineup, share: int, ours: int) -> Betting:
    """Each player puts in `share` before this street. On it, we bet `ours` and others raise."""
    position, top = lineup.position(table.seat), max(table.bets.values(), default=0)
    betting = Betting(lineup.game)
    while not betting.finished and betting.round <= table.round:
        seat, base = lineup.seats[betting.actor], betting.round_base
        if betting.round < table.round:
            wanted = share if not betting.round and share >= 2 * table.stakes.big_blind else 0
        elif seat != table.seat:
            wanted = base + table.bets.get(seat, 0) if betting.put[position] >= base + ours else 0
        elif betting.top < min(base + top, lineup.game.all_in[position]):
            wanted = base + ours
        else:
            break
        action = betting.nearest_raise(wanted) if wanted > betting.top else CALL
        betting = betting.after(FOLD if seat in table.folded else action)
    return betting
