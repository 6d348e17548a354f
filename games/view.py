"""What one seat may know during a hand."""

from typing import NamedTuple

from regretless.games.cards import Cards
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game


class View(NamedTuple):
    """The betting, the board so far and one seat's own cards. It has no room for a hidden card."""

    betting: Betting
    position: int
    hole: Cards
    board: Cards
    hand: int = 0  # the hand's number in its match
    names: tuple[str, ...] = ()  # by position; a player keeps one name for the match
    knockout: bool = False  # whoever goes broke is out, and the last one left wins

    @property
    def game(self) -> Game:
        return self.betting.game

    @property
    def round(self) -> int:
        return self.betting.round

    @property
    def pot(self) -> int:
        return self.betting.pot

    @property
    def to_call(self) -> int:
        return self.betting.to_call

    @property
    def stack(self) -> int:
        """The chips that this seat has left."""
        return self.betting.behind(self.position)

    @property
    def can_raise(self) -> bool:
        return self.betting.max_raise > 0

    @property
    def min_raise(self) -> int:
        return self.betting.min_raise

    @property
    def max_raise(self) -> int:
        return self.betting.max_raise

    def pot_raise(self, fraction: float) -> Action:
        """The legal raise closest to this share of the pot, or a call if none is allowed."""
        return self.betting.pot_raise(fraction)

    def public_at(self, betting: Betting) -> "View":
        """What the player to act at `betting` sees, less their cards: a spot for a whole range.

        `betting` is an earlier state of this hand, or a later one in the same round.
        """
        board = self.board[: betting.game.board_size[betting.round]]
        return View(betting, betting.actor, (), board, self.hand, self.names, self.knockout)
