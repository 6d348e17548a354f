"""What the solver is asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.policies.solving.ranges import reach_met
from regretless.policies.solving.tree import Menu


class Tremble(NamedTuple):
    """The player at the root takes this action with this chance, whatever they hold."""

    action: Action
    chance: float


@dataclass(frozen=True)
class Subgame:
    """The rest of a hand between the last two players in it, at any table."""

    root: Betting
    board: Cards
    ranges: tuple[Floats, Floats]  # the lower position's first; by holding, on any scale
    menu: Menu
    # By state and board: [holding, action] -> the probabilities that its player is held to.
    locks: Mapping[tuple[Betting, Cards], Floats] = field(default_factory=dict)
    tremble: Tremble | None = None
    bucketed: bool = False  # the rounds after the first, in hold'em

    def __post_init__(self) -> None:
        root, game = self.root, self.root.game
        if root.finished or len(root.unfolded) != 2:
            raise BadInput("solving needs two players in the hand, with betting still to come")
        if any(cards != 1 for cards in game.board_cards[root.round + 1 :]) or game.hole_cards > 2:
            raise BadInput("solving starts at the flop or later, with at most two hole cards")
        size = game.board_size[root.round]
        if not len(self.board) == len(set(self.board) & set(game.holdings.deck)) == size:
            raise BadInput(f"the board needs {size} different cards in this round")
        for weights in self.ranges:
            if weights.shape != (len(game.holdings),) or not _are_weights(weights):
                raise BadInput("a range needs a weight of 0 or more for each holding")
        first, second = self.live_ranges()
        if not first @ reach_met(game.holdings, second) > 1e-12 * first.sum() * second.sum():
            raise BadInput("no two holdings of these ranges can be dealt together on this board")

    def live_ranges(self) -> tuple[Floats, Floats]:
        """Without what the board blocks, and with a greatest weight of 1."""
        possible = self.root.game.holdings.unblocked(self.board)
        first, second = (weights * possible for weights in self.ranges)
        return first / (first.max() or 1), second / (second.max() or 1)


def _are_weights(numbers: Floats) -> bool:
    return bool(np.isfinite(numbers).all() and numbers.min() >= 0)


def start_of_round(board: Cards, pot: int, behind: int, min_bet: int = 1) -> Betting:
    """A hold'em hand that has come to this board, with position 0 first to act.

    The pot is made of antes, so the total of a raise counts from here.
    """
    if not 3 <= len(board) <= 5:
        raise BadInput(f"a board has 3 to 5 cards, not {len(board)}")
    if pot < 1 or behind < 1:
        raise BadInput("the pot and the chips behind must each be at least 1")
    antes = (pot // 2, pot - pot // 2)
    stacks = tuple(ante + behind for ante in antes)
    game = Game(stacks, (0, 0), (0, 0, 0, 0), antes, min_bet=min_bet)
    return Betting.of(game, [CALL] * 2 * (len(board) - 2))
