"""What Local Best Response wins heads-up, range against range, over more lines than were played.

Most of the variance lies in a few large pots. So besides the real line, the walk follows other
actions and deals other boards, as often as their probability times their pot deserves. A line that
is left out counts at a rough value, and one that is followed corrects that value, weighted by one
over its chance of being followed. The result is unbiased whatever the rough values are.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from regretless.bot.arena.seats import Inspector
from regretless.bot.arena.variance.showdowns import (
    RangeAgainstRange,
    Showdown,
    exact_showdown,
    settled,
)
from regretless.bot.arena.variance.strategies import Strategies
from regretless.games.cards import Cards
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats

# A line is sure to be followed once its weight times its pot comes to this many big blinds,
_WORTH_FOLLOWING = 12.0
_GROWTH = 1.5  # the pot being taken to grow by this much in each round to come.
_MOST_BOARDS = 4  # at one node
_FLOP = 1
_RUN_OUTS = 16  # for rough values on the flop, unless LBR has worked out exact ones
_NEGLIGIBLE = 1e-12


class _Node(NamedTuple):
    betting: Betting
    board: Cards
    ranges: tuple[Floats, ...]  # by position
    weight: float  # of this node's value in the result
    step: int | None  # how many actions led here, or None off the real line


class PublicTree:
    """Every value is position 0's mean result, given the public state."""

    def __init__(
        self, strategies: Strategies, lbr: Inspector, sampler: np.random.Generator
    ) -> None:
        self.strategies, self.lbr, self.sampler = strategies, lbr, sampler
        self.hand, self.game = strategies.hand, strategies.hand.game
        self._real = self.hand.betting.actions()
        self._showdowns: dict[Cards, Showdown] = {}
        self._boards: dict[Cards, list[Cards]] = {}

    def value(self) -> float:
        anything = np.ones(len(self.game.holdings))
        start = _Node(Betting(self.game), (), (anything, anything), 1.0, 0)
        return self._checked_down(start)[1] if start.betting.finished else self._act(start)

    def happens(self, chance: float) -> bool:
        return chance >= 1 or (chance > 0 and self.sampler.random() < chance)

    def dealt_to(self, board: Cards, cards: int) -> Cards:
        deck = [card for card in self.game.holdings.deck if card not in board]
        return board + tuple(self.sampler.permutation(deck)[:cards].tolist())

    def _act(self, node: _Node) -> float:
        betting, board, ranges, weight, step = node
        actor, real = betting.actor, None if step is None else self._real[step]
        if step is None:
            actions, chances = self.strategies.asked(betting, board)
        else:
            actions, chances = self.strategies.played(step, betting, self._real[step])
        branches = np.ascontiguousarray(chances.T * ranges[actor])
        met, leads = (it * ranges[1 - actor] for it in self._showdown(node).meet(actor, branches))
        masses, value = met.sum(axis=1), 0.0
        for index in np.flatnonzero(masses > _NEGLIGIBLE * masses.sum()).tolist():
            action, mass, scale = actions[index], masses[index], branches[index].max()
            after, chance = betting.after(action), mass / masses.sum()
            rough = self._rough(after, board, actor, met[index] / mass, leads[index] / mass)
            value += chance * rough
            if after.finished:
                continue
            by_play = 0.0 if step is None else chance
            followed = max(by_play, min(self._deserves(after, weight * chance), 1.0))
            by_choice = (followed - by_play) / (1 - by_play) if followed > by_play else 0.0
            if action != real and not self.happens(by_choice):
                continue
            narrowed = (*ranges[:actor], branches[index] / scale, *ranges[actor + 1 :])
            next_step = step + 1 if step is not None and action == real else None
            child = _Node(after, board, narrowed, weight * chance / followed, next_step)
            new_round = after.round > betting.round
            closer = self._deal(child, rough, mass / scale) if new_round else self._act(child)
            value += chance / followed * (closer - rough)
        return value

    def _deal(self, node: _Node, rough: float, mass: float) -> float:
        """`rough` is the value of checking down, which new cards leave as it is on average."""
        betting, earlier, ranges, weight, step = node
        game, value = self.game, rough
        cards, deck = game.board_cards[betting.round], len(game.holdings.deck) - len(earlier)
        usual_mass = mass * comb(deck - 2 * game.hole_cards, cards) / comb(deck, cards)
        count = min(max(round(self._deserves(betting, weight)), 1), _MOST_BOARDS)
        boards = [] if step is None else [self.hand.board[: len(earlier) + cards]]
        # All lines share the other boards, and so what is cached for them.
        others = self._boards.setdefault(earlier, [])
        while len(boards) + len(others) < count:
            others.append(self.dealt_to(earlier, cards))
        for number, board in enumerate([*boards, *others][:count]):
            free, real = game.holdings.unblocked(board), number < len(boards)
            unblocked = tuple([it * free for it in ranges])
            child = _Node(betting, board, unblocked, weight / count, step if real else None)
            left, checked_down = self._checked_down(child)
            if left > _NEGLIGIBLE * mass:
                # The real cards came from what the two ranges leave, and ours from the whole deck.
                share = 1.0 if real else left / usual_mass
                value += share * (self._act(child) - checked_down) / count
        return value

    def _deserves(self, betting: Betting, weight: float) -> float:
        pot, to_come = 2 * betting.top / self.game.big_blind, self.game.rounds - 1 - betting.round
        return float(weight * pot * _GROWTH**to_come / _WORTH_FOLLOWING)

    def _rough(self, after: Betting, board: Cards, actor: int, met: Floats, leads: Floats) -> float:
        """If a raise gets a fold or a call, and the hand is checked down. Exact at its end.

        By the other player's holding, `met` is its probability and `leads` the actor's part.
        """
        sign = -1 if actor else 1
        if after.last.kind != "r" or after.finished:
            return float(settled(after, sign * leads.sum()))
        if_folded, if_called = (
            sign * np.asarray(settled(after.after(it), sign * leads, met)) for it in (FOLD, CALL)
        )
        if self.strategies.policy_at(actor) is not self.lbr:
            plays = after.round >= self.lbr.first_round
            return sign * float((np.minimum(if_folded, if_called) if plays else if_called).sum())
        folds = self.lbr.expected_folds(self.strategies.view(after, board))
        return sign * float(if_called.sum() + folds @ (if_folded - if_called))

    def _checked_down(self, node: _Node) -> tuple[float, float]:
        """The weight of the pairs of holdings that can meet, and the value."""
        (met,), (leads,) = self._showdown(node).meet(0, node.ranges[0][None])
        mass = float(met @ node.ranges[1])
        return mass, float(settled(node.betting, leads @ node.ranges[1] / (mass or 1)))

    def _showdown(self, node: _Node) -> Showdown:
        if (board := node.board) not in self._showdowns:
            costly = self.game.is_holdem and node.betting.round == _FLOP < self.lbr.first_round
            self._showdowns[board] = (
                RangeAgainstRange(self.game, board, _RUN_OUTS, self.sampler)
                if costly
                else exact_showdown(self.game, board)
            )
        return self._showdowns[board]
