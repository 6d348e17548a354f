"""A hand in progress, as its dealer sees it. Every table deals by stepping one of these."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from regretless.games.cards import Cards
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import Deal
from regretless.games.rules.game import Game
from regretless.games.rules.pots import paid_in, side_pots
from regretless.games.strength.evaluator import evaluate
from regretless.games.support.errors import BadInput
from regretless.games.view import View

Item = TypeVar("Item")

_new = tuple.__new__  # twice as quick as a NamedTuple's constructor, on the path of every action


class Hand(NamedTuple):
    """The betting and every card. It never changes: `after` returns the next state.

    >>> from regretless import CALL, load_game, parse_cards
    >>> game = load_game("hunl")
    >>> hand = Hand.start(game, Deal.from_cards(game, parse_cards("AsAhKsKh2c7d9hJc3s")))
    >>> while not hand.finished:
    ...     hand = hand.after(CALL)  # a policy would be shown hand.view()
    >>> hand.record().net
    (100, -100)
    """

    betting: Betting
    deal: Deal
    number: int
    names: tuple[str, ...]  # by position
    notes: tuple[DecisionNote, ...] = ()

    @classmethod
    def start(cls, game: Game, deal: Deal, number: int = 0, names: Sequence[str] = ()) -> "Hand":
        """Blinds and antes are posted."""
        names = names or [f"player {position}" for position in range(game.players)]
        return cls(Betting(game), deal, number, tuple(names))

    @property
    def actor(self) -> int:
        return self.betting.actor

    @property
    def finished(self) -> bool:
        return self.betting.actor < 0

    @property
    def step(self) -> int:
        """How many actions have been taken."""
        return len(self.betting.steps())

    def view(self, position: int | None = None, knockout: bool = False) -> View:
        """The filter between the dealer's cards and a seat: by default, the seat to act."""
        betting, (holes, board), number, names, _ = self
        position = betting.actor if position is None else position
        if position < 0:
            raise BadInput("the hand is over, so nobody is to act")
        board = board[: betting.game.board_size[betting.round]]
        return _new(View, (betting, position, holes[position], board, number, names, knockout))

    def after(self, action: Action, note: DecisionNote | None = None) -> "Hand":
        betting, deal, number, names, notes = self
        notes = (*notes, note) if note else notes
        return _new(Hand, (betting.after(action), deal, number, names, notes))

    def record(self) -> HandRecord:
        """The finished hand, paid out by the rules."""
        betting, (holes, board), number, names, notes = self
        if betting.actor >= 0:
            raise BadInput("the hand cannot be paid out before its betting is over")
        board = board[: betting.game.board_size[betting.round]]
        return HandRecord(
            number, names, betting, holes, board, settle(betting, holes, board), notes
        )


def settle(betting: Betting, holes: Sequence[Cards], board: Cards) -> tuple[float, ...]:
    """Each position's net result from a finished hand. An unknown holding loses to any other."""
    net: list[float] = [-chips for chips in paid_in(betting)]
    if len(betting.unfolded) == 1:
        net[betting.unfolded[0]] -= sum(net)
        return tuple(net)
    strength = {at: evaluate(holes[at] + board) if holes[at] else 0 for at in betting.unfolded}
    prizes: dict[tuple[int, ...], int] = {}
    for chips, contenders in side_pots(betting):
        best = max([strength[at] for at in contenders])
        winners = tuple([at for at in contenders if strength[at] == best])
        prizes[winners] = prizes.get(winners, 0) + chips
    for winners, chips in prizes.items():
        share, odd_chips = divmod(chips, len(winners))
        for at in winners:
            net[at] += share
        if betting.game.rules == "casino":
            net[winners[0]] += odd_chips
        elif odd_chips:
            for at in winners:
                net[at] += odd_chips / len(winners)
    return tuple(net)


def by_position(by_seat: Sequence[Item], hand: int) -> list[Item]:
    """Move the button as the ACPC dealer does: seat s has position (s - hand) mod n."""
    shift = hand % len(by_seat)
    return [*by_seat[shift:], *by_seat[:shift]]
