"""Luck heads-up, where a player whose strategy is known is scored with every holding at once.

That player's real cards then play no part, which takes their luck out altogether. A player whose
strategy is not known has a range of one holding.
"""

from collections.abc import Sequence

import numpy as np

from regretless.bot.arena.variance import terms
from regretless.bot.arena.variance.showdowns import HoleAgainstRange, RangeAgainstRange, Showdown
from regretless.bot.seat import Seat
from regretless.games.cards import Cards
from regretless.games.notation.betting import format_betting
from regretless.games.policy import Strategy
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.rules.actions import FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.pots import paid_in, side_pots
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import USER_FAULTS, describe_fault
from regretless.games.view import View

# Run-outs for a value function, and for an all-in between two whole ranges.
_FOR_A_HOLE, _FOR_RANGES, _FOR_AN_ALL_IN = 16, 6, 64
_TOLERANCE = 1e-4
_NEGLIGIBLE = 1e-12


def luck_with_ranges(
    hand: HandRecord, known: Sequence[Seat | None], sampler: np.random.Generator
) -> Floats:
    """The terms of position 0. `known` holds the seats whose strategies can be asked for."""
    return _Walk(hand, known, sampler).run()


class _Walk:
    """Follows one hand, keeping each player's range given what has been seen."""

    def __init__(
        self, hand: HandRecord, known: Sequence[Seat | None], sampler: np.random.Generator
    ) -> None:
        self.hand, self.game, self.known, self.sampler = hand, hand.game, known, sampler
        self.ranges: list[Floats] = [
            np.ones(len(self.game.holdings) if seat else 1) for seat in known
        ]
        self.found = np.zeros(terms.TERMS)
        self.round, self.board = 0, Cards()
        self.showdown = self._showdown()
        self._answers: dict[Action, Strategy] = {}  # to the raises that were last considered

    def run(self) -> Floats:
        hand, notes = self.hand, {note.step: note for note in self.hand.notes}
        if not all(self.known):
            self.found[terms.CARDS] = terms.TYPICAL_STAKE * self.game.big_blind * self._lead()
        for step, (before, action) in enumerate(hand.betting.steps()):
            if before.round > self.round:
                self._deal(before)
            self._act(before, action, notes.get(step))
        self.found[terms.OUTCOME] = self._outcome() if hand.betting.showdown else hand.net[0]
        return self.found

    def _showdown(self, all_in: bool = False) -> Showdown:
        if all(self.known):
            most = _FOR_AN_ALL_IN if all_in else _FOR_RANGES
            return RangeAgainstRange(self.game, self.board, most, self.sampler)
        position = self.known.index(None)
        hole, sample = self.hand.holes[position], None if all_in else _FOR_A_HOLE
        return HoleAgainstRange.of(self.game, position, hole, self.board, sample, self.sampler)

    def _lead(self) -> float:
        """Position 0's chance of winning a showdown, less its chance of losing."""
        weight, lead = self.showdown.meet(0, self.ranges[0][None])
        return float(lead[0] @ self.ranges[1] / (weight[0] @ self.ranges[1]))

    def _deal(self, betting: Betting) -> None:
        lead = self._lead()
        self.round, self.board = betting.round, self.hand.board[: self._shown(betting)]
        free = self.game.holdings.unblocked(self.board)
        for position, seat in enumerate(self.known):
            if seat:
                self.ranges[position] = self.ranges[position] * free
        self.showdown = self._showdown()
        self.found[terms.CARDS + self.round] = betting.top * (self._lead() - lead)

    def _shown(self, betting: Betting) -> int:
        return self.game.board_size[betting.round]

    def _outcome(self) -> float:
        if self.board != self.hand.board:
            self.showdown = self._showdown(all_in=True)
        share, betting = (1 + self._lead()) / 2, self.hand.betting
        won = [
            chips * (share if len(contenders) == 2 else contenders == (0,))
            for chips, contenders in side_pots(betting)
        ]
        return sum(won) - paid_in(betting)[0]

    def _act(self, betting: Betting, action: Action, note: DecisionNote | None) -> None:
        actor, answers = betting.actor, self._answers
        self._answers = {}
        if seat := self.known[actor]:
            strategy = answers.get(betting.last) or self._strategy(seat, betting)
            self._check(seat, strategy, betting, note)
        else:
            mix = terms.mix_of(note) if note else {action: 1.0}
            strategy = Strategy(tuple(mix), np.array([list(mix.values())]))
        branches = np.ascontiguousarray(strategy.probabilities.T * self.ranges[actor])
        taken = strategy.actions.index(action)
        if np.count_nonzero(branches.any(axis=1)) > 1:
            self._correct(betting, strategy.actions, branches, taken)
        self.ranges[actor] = branches[taken] / branches[taken].max()

    def _correct(
        self, betting: Betting, actions: Sequence[Action], branches: Floats, taken: int
    ) -> None:
        """Add the luck of the draw among `actions`, each with its branch of the actor's range."""
        actor, rival = betting.actor, self.ranges[1 - betting.actor]
        weights, leads = self.showdown.meet(actor, branches)
        masses = weights @ rival
        values = np.zeros((len(actions), terms.TERMS))
        for index in np.flatnonzero(masses > _NEGLIGIBLE * masses.sum()).tolist():
            weight, lead = (by_holding[index] * rival for by_holding in (weights, leads))
            self._value(betting, actions[index], weight, lead, values[index])
            values[index] /= masses[index]
        luck = terms.luck_of(values, masses / masses.sum(), taken)
        self.found += -luck if actor else luck

    def _value(
        self, betting: Betting, action: Action, weight: Floats, lead: Floats, values: Floats
    ) -> None:
        """Fill in what `action` is worth to the actor, summed over the rival's holdings."""
        top, choice = betting.top, terms.CHOICE + betting.round
        if action.kind == "f":
            values[choice] = -betting.put[betting.actor] * weight.sum()
            return
        values[choice] = plain = top * lead.sum()
        if action.kind == "c":
            return
        if_folded, if_called = top * weight, action.to * lead
        if seat := self.known[1 - betting.actor]:
            self._answers[action] = answer = self._strategy(seat, betting, action)
            folds = answer.chance_of(FOLD)
            values[terms.ANSWERED] = if_called.sum() + folds @ (if_folded - if_called) - plain
        else:
            values[terms.JUDGED] = np.minimum(if_folded, if_called).sum() - plain
            values[terms.CALLED] = if_called.sum() - plain
            values[terms.FOLDED] = if_folded.sum() - plain

    def _strategy(self, seat: Seat, betting: Betting, after: Action | None = None) -> Strategy:
        """What `seat` does at `betting`, or in answer to the raise `after`."""
        try:
            spot = betting.after(after) if after else betting
            view = View(spot, spot.actor, (), self.board, self.hand.number, self.hand.names)
            actions, probabilities = seat.policy.strategy(view, seat.context)
            if np.shape(probabilities) != (len(self.game.holdings), len(actions)):
                raise ValueError("the probabilities are not by holding and action")
        except USER_FAULTS as error:
            problem = describe_fault(error)
            raise terms.WrongStrategy(f"asking {seat.name} for its strategy: {problem}") from error
        if not np.isfinite(probabilities.sum()):  # rows that clash with the board may hold anything
            probabilities = np.nan_to_num(probabilities, posinf=0, neginf=0)
        return Strategy(tuple(actions), probabilities)

    def _check(
        self, seat: Seat, strategy: Strategy, betting: Betting, note: DecisionNote | None
    ) -> None:
        row = strategy.probabilities[self.game.holdings.index(self.hand.holes[betting.actor])]
        claimed = dict(zip(strategy.actions, row.tolist(), strict=True))
        played = terms.mix_of(note) if note else {}
        gaps = [abs(claimed.get(action, 0) - played.get(action, 0)) for action in claimed | played]
        if max(gaps) > _TOLERANCE or not all(map(claimed.get, played)):
            raise terms.WrongStrategy(
                f"{seat.name} did not play its own strategy in hand {self.hand.number} "
                f"after '{format_betting(betting)}'; set exact_strategy = False in its class"
            )
