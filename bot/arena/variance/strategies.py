"""What the scorer may know of the players' strategies in a hand that is over."""

from collections.abc import Sequence

import numpy as np

from regretless.bot.arena.seats import Inspector
from regretless.bot.arena.variance.terms import WrongStrategy, mix_of
from regretless.bot.seat import Seat
from regretless.games.cards import Cards
from regretless.games.notation.betting import format_betting
from regretless.games.policy import Policy, Strategy, has_own_strategy
from regretless.games.record import HandRecord
from regretless.games.rules.actions import FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import USER_FAULTS, describe_fault
from regretless.games.view import View

_TOLERANCE = 1e-4


def _worth_asking(seat: Seat, inspected: bool) -> bool:
    """A learner answers for all holdings at many times the cost of one, unless it searches."""
    policy = seat.policy
    repays = inspected or seat.context.think > 0 or not policy.learns
    return policy.exact_strategy or (policy.true_strategy and has_own_strategy(policy) and repays)


class Strategies:
    """A `known` player is scored with their whole range, and any other with the cards dealt."""

    def __init__(self, hand: HandRecord, seats: Sequence[Seat | None]) -> None:
        """`seats` are by position, None for a stranger."""
        self.hand, self._seats = hand, seats
        policies = [seat.policy for seat in seats if seat]
        self.inspector = next((it for it in policies if isinstance(it, Inspector)), None)
        self.known = [bool(it and _worth_asking(it, self.inspector is not None)) for it in seats]
        self._notes = {note.step: note for note in hand.notes}
        self._asked: dict[tuple[Betting, Cards], Strategy] = {}

    def policy_at(self, position: int) -> Policy | None:
        return seat.policy if (seat := self._seats[position]) else None

    def played(self, step: int, spot: Betting, action: Action) -> Strategy:
        """What a real action was drawn from. For a player who is not known it has a single row."""
        mix = mix_of(note) if (note := self._notes.get(step)) else {}
        if self.known[spot.actor]:
            strategy = self.asked(spot, self.hand.board)
            self._check(spot, strategy, mix)
            return strategy
        if action not in mix:  # a venue may have refused the draw: then it is no luck of ours
            mix = {action: 1.0}
        return Strategy(tuple(mix), np.array([list(mix.values())]))

    def folds(self, spot: Betting) -> Floats | None:
        """By holding, how often the player at `spot` folds, if that is quick to find out."""
        policy = self.policy_at(spot.actor)
        if policy is None or not policy.exact_strategy:
            return None
        return self.asked(spot, self.hand.board).chance_of(FOLD)

    def view(self, spot: Betting, board: Cards) -> View:
        board = board[: spot.game.board_size[spot.round]]
        return View(spot, spot.actor, (), board, self.hand.number, self.hand.names)

    def asked(self, spot: Betting, board: Cards) -> Strategy:
        """The strategy of a known player, in any spot."""
        view, seat = self.view(spot, board), self._seats[spot.actor]
        assert seat is not None
        if (strategy := self._asked.get((spot, view.board))) is None:
            try:
                actions, chances = seat.policy.strategy(view, seat.context)
                if np.shape(chances) != (len(spot.game.holdings), len(actions)):
                    raise ValueError("the probabilities are not by holding and action")
            except USER_FAULTS as error:
                problem = describe_fault(error)
                raise WrongStrategy(f"asking {seat.name} for its strategy: {problem}") from error
            if not np.isfinite(chances.sum()):  # rows that clash with the board may hold anything
                chances = np.nan_to_num(chances, posinf=0, neginf=0)
            strategy = self._asked[spot, view.board] = Strategy(tuple(actions), chances)
        return strategy

    def _check(self, spot: Betting, strategy: Strategy, played: dict[Action, float]) -> None:
        row = strategy.probabilities[spot.game.holdings.index(self.hand.holes[spot.actor])]
        claimed = dict(zip(strategy.actions, row.tolist(), strict=True))
        gaps = [abs(claimed.get(action, 0) - played.get(action, 0)) for action in claimed | played]
        if max(gaps) > _TOLERANCE or not all(map(claimed.get, played)):
            policy = self.policy_at(spot.actor)
            claim = "exact_strategy" if policy and policy.exact_strategy else "true_strategy"
            name = self.hand.names[spot.actor]
            raise WrongStrategy(
                f"{name} did not play its own strategy in hand {self.hand.number} "
                f"after '{format_betting(spot)}'; set {claim} = False in its class"
            )
