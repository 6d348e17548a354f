"""What one way of playing a spot gains over another, against a known opponent.

Both ranges are exact. To save time, a turn is followed on a sample of rivers, and a rare line is
searched only now and then; both estimates are unbiased.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from benchmarks.spots.matrices import can_meet, leaf_values
from regretless.games.cards import Cards
from regretless.games.holdings import HOLDEM
from regretless.games.policy import Strategy
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.games.view import View

Player = Callable[[View], Strategy]


class Line(NamedTuple):
    state: Betting
    board: Cards
    ours: Floats
    theirs: Floats
    weight: float = 1.0


@dataclass
class Comparison:
    start: View  # its position is the seat that changes its play
    usual: Player
    changed: Player
    opponent: Player
    rng: np.random.Generator
    rivers: tuple[int, ...] = ()
    rare: float = 0.25  # a line with this chance, times its growth of the pot, is always searched
    _leaves: dict[Cards, list[Line]] = field(default_factory=lambda: defaultdict(list))

    def gain(self, ours: Floats, theirs: Floats) -> float:
        """As a share of the pot."""
        deals = float(ours @ (can_meet() @ theirs.astype(np.float32)))
        root = Line(self.start.betting, self.start.board, ours / ours.sum(), theirs / theirs.sum())
        self._follow(root, self.changed)
        self._follow(root._replace(weight=-1.0), self.usual)
        chips = 0.0
        for board, leaves in self._leaves.items():
            states, _, own, opposing, weights = zip(*leaves, strict=True)
            values = leaf_values(list(states), board, self.start.position, np.array(opposing))
            chips += float((values * own).sum(axis=1) @ weights)
        return chips * ours.sum() * theirs.sum() / deals / self.start.pot

    def _follow(self, line: Line, player: Player) -> None:
        state = line.state
        if state.finished:
            self._leaves[line.board].append(line)
        elif state.game.board_size[state.round] > len(line.board):
            self._deal(line, player)
        elif state.actor != self.start.position:
            for action, chances in self._choices(self.opponent, line):
                if (theirs := line.theirs * chances).any():
                    self._follow(line._replace(state=state.after(action), theirs=theirs), player)
        elif player is self.usual:
            self._act(line, player)
        else:
            self._act_changed_or_stand_in(line)

    def _act(self, line: Line, player: Player) -> None:
        for action, chances in self._choices(player, line):
            if (ours := line.ours * chances).any():
                self._follow(line._replace(state=line.state.after(action), ours=ours), player)

    def _act_changed_or_stand_in(self, line: Line) -> None:
        """In a rare line the usual play stands in, and the difference is sampled."""
        size = line.ours.sum() * line.theirs.sum() * line.weight * line.state.pot / self.start.pot
        chance = min(size / self.rare, 1.0)
        share = 1 / chance if self.rng.random() < chance else 0.0
        if share:
            self._act(line._replace(weight=line.weight * share), self.changed)
        if share != 1:
            self._act(line._replace(weight=line.weight * (1 - share)), self.usual)

    def _deal(self, line: Line, player: Player) -> None:
        """The showdown value over all rivers, plus what betting adds on the sampled ones."""
        self._leaves[line.board].append(line)
        unseen = len(HOLDEM.deck) - len(line.board)
        weight = line.weight * unseen / (unseen - 4) / len(self.rivers)
        for card in self.rivers:
            free = HOLDEM.unblocked([card])
            if not line.ours[free].any():
                continue
            dealt = Line(
                line.state, (*line.board, card), line.ours * free, line.theirs * free, weight
            )
            self._leaves[dealt.board].append(dealt._replace(weight=-weight))
            self._follow(dealt, player)

    def _choices(self, player: Player, line: Line) -> zip:
        spot = self.start._replace(betting=line.state, position=line.state.actor, board=line.board)
        strategy = player(spot)
        return zip(strategy.actions, np.nan_to_num(strategy.probabilities.T), strict=True)
