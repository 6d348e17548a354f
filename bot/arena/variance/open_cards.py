"""Luck at any table, valued with the cards face up.

It needs only the probabilities in each Decision, so it serves learners and search as well.
"""

from collections.abc import Sequence

import numpy as np

from regretless.bot.arena.variance import terms
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.strength.evaluator import evaluate_many
from regretless.games.strength.run_outs import run_outs
from regretless.games.support.arrays import Floats

_RUN_OUTS = 48


class _Street:
    """The worth of a hand that is checked down from one street."""

    def __init__(self, hand: HandRecord, street: int, sampler: np.random.Generator) -> None:
        game, holes = hand.game, np.array(hand.holes, dtype=np.uint8)
        board = hand.board[: game.board_size[street]]
        boards = run_outs(game, board, sum(hand.holes, ()), _RUN_OUTS, sampler)
        cards = np.hstack([holes.repeat(len(boards), axis=0), np.tile(boards, (game.players, 1))])
        self.round = street
        self._strengths = evaluate_many(cards).reshape(game.players, -1)
        self._shares: dict[tuple[int, ...], Floats] = {}

    def shares(self, unfolded: tuple[int, ...]) -> Floats:
        if unfolded not in self._shares:
            rivals = self._strengths[list(unfolded)]
            winners = rivals == rivals.max(axis=0)
            self._shares[unfolded] = np.zeros(len(self._strengths))
            self._shares[unfolded][list(unfolded)] = (winners / winners.sum(axis=0)).mean(axis=1)
        return self._shares[unfolded]

    def value(self, betting: Betting, unfolded: tuple[int, ...], stake: int) -> Floats:
        """Each position's mean result if the `unfolded` play on for `stake` each."""
        paid = np.array(betting.put, dtype=float)
        paid[list(unfolded)] = stake
        return np.asarray(self.shares(unfolded) * paid.sum() - paid)

    def values_of(self, betting: Betting, action: Action) -> Floats:
        """[position, kind]: CHOICE, then what a raise adds if it is CALLED, and if FOLDED to."""
        actor, unfolded, top = betting.actor, betting.unfolded, betting.top
        values = np.zeros((len(betting.put), 3))
        if action.kind == "f":
            unfolded = tuple([at for at in unfolded if at != actor])
        values[:, 0] = plain = self.value(betting, unfolded, top)
        if action.kind == "r":
            values[:, 1] = self.value(betting, unfolded, action.to) - plain
            values[:, 2] = self.value(betting, (actor,), top) - plain
        return values


def luck_with_open_cards(
    hand: HandRecord, by_equity: Sequence[float], sampler: np.random.Generator
) -> Floats:
    """[position, term]."""
    game, notes = hand.game, {note.step: note for note in hand.notes}
    found = np.zeros((game.players, terms.TERMS))
    found[:, terms.OUTCOME] = by_equity
    street = _Street(hand, 0, sampler)
    # Before the deal everyone's share is equal, so this value is all luck.
    stake = terms.TYPICAL_STAKE * game.big_blind
    found[:, terms.CARDS] = stake * (game.players * street.shares(tuple(range(game.players))) - 1)
    for step, (before, action) in enumerate(hand.betting.steps()):
        if before.round > street.round:
            earlier, street = street, _Street(hand, before.round, sampler)
            spot = (before, before.unfolded, before.top)
            found[:, terms.CARDS + before.round] = street.value(*spot) - earlier.value(*spot)
        # A venue may have refused the draw, and then the action is no luck of ours.
        if step in notes and len(mix := terms.mix_of(notes[step])) > 1 and action in mix:
            values = np.array([street.values_of(before, option).ravel() for option in mix])
            luck = terms.luck_of(values, list(mix.values()), list(mix).index(action))
            kinds = [terms.CHOICE + before.round, terms.CALLED, terms.FOLDED]
            found[:, kinds] += luck.reshape(game.players, -1)
    return found
