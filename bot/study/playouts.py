"""What actions are worth where search does not reach: the hand is played out by the blueprint.

Many deals go through the betting at once. They follow the real betting to the end of the round,
and the blueprint's own tree from there.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import HOLDEM
from regretless.games.policy import Context
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.pots import paid_in, side_pots
from regretless.games.rules.presets import HUNL
from regretless.games.strength.equity import equities
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.support.arrays import Bools, Floats, Ints
from regretless.games.view import View
from regretless.policies.blueprint.cards import CardAbstraction
from regretless.policies.blueprint.following import JUST_CALL
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.ranges import likelihood_of, range_of
from regretless.policies.solving.tree import FOLDED, LEAF

DEALS = 16_000
_PREFLOP_BOARDS, _LATER_BOARDS = 2_000, 300
_BATCHES = 20  # of boards, whose spread gives the error
_TREMBLE = 0.002  # the chance that an opponent takes an action with a holding that should not


class _Boards(NamedTuple):
    masks: Ints  # [board]
    strengths: Ints  # [board, holding]
    buckets: Ints  # [round - 1, board, holding]


@lru_cache(maxsize=8)
def _boards(cards: CardAbstraction, shown: Cards) -> _Boards:
    boards = run_outs(HUNL, shown, most=_LATER_BOARDS if shown else _PREFLOP_BOARDS)
    buckets = [[cards.buckets(tuple(it[:size])) for it in boards.tolist()] for size in (3, 4, 5)]
    masks = (1 << (13 * (boards & 3) + (boards >> 2)).astype(np.int64)).sum(axis=1)
    return _Boards(masks, strengths_on(HOLDEM, boards), np.array(buckets, dtype=np.uint8))


class Playouts:
    """For a hold'em spot. Every action meets the same deals, so that their values compare well."""

    def __init__(self, policy: BlueprintPolicy, view: View, context: Context) -> None:
        self._policy, self._view, self._context = policy, view, context
        self._rng = np.random.default_rng(context.seed)
        self._boards = _boards(policy.locate(view, context)[0].blueprint.cards, view.board)
        self._holdings, self._board = self._deal()
        self._strengths = self._boards.strengths[self._board[:, None], self._holdings]
        self._draws: dict[tuple[int, int], Floats] = {}
        self._results: dict[Action, Floats] = {}

    def value(self, action: Action) -> float:
        """In chips above folding now."""
        return float(self._result(action).mean())

    def error(self, one: Action, other: Action) -> float:
        """The standard error of the difference between two values."""
        gaps, boards_sampled = self._result(one) - self._result(other), len(self._view.board) < 4
        batch = (self._board if boards_sampled else np.arange(DEALS)) % _BATCHES
        return float((np.bincount(batch, gaps) / np.bincount(batch)).std() / (_BATCHES - 1) ** 0.5)

    def equity(self) -> float:
        """At a showdown with those who have matched the bet, if there is one."""
        betting, ours = self._view.betting, self._view.position
        matched = [at for at in betting.unfolded if at == ours or betting.put[at] == betting.top]
        return float(self._share(np.arange(DEALS), matched).mean())

    def _deal(self) -> tuple[Ints, Ints]:
        """[deal, position] -> holding, and each deal's board. What clashes is drawn again."""
        view, rng = self._view, self._rng
        holdings = np.full((DEALS, view.game.players), HOLDEM.index(view.hole))
        taken = HOLDEM.masks[holdings[:, 0]]

        def draw(masks: Ints, weights: Floats) -> Ints:
            drawn, left = np.zeros(DEALS, dtype=np.intp), np.arange(DEALS)
            while len(left):
                drawn[left] = rng.choice(len(masks), len(left), p=weights / weights.sum())
                left = left[masks[drawn[left]] & taken[left] != 0]
            return drawn

        def likelihood(spot: View, action: Action) -> Floats:
            return likelihood_of(self._policy, spot, action, self._context) + _TREMBLE

        for at in view.betting.unfolded:
            if at != view.position:
                holdings[:, at] = draw(HOLDEM.masks, range_of(view, at, likelihood))
                taken = taken | HOLDEM.masks[holdings[:, at]]
        return holdings, draw(self._boards.masks, np.ones(len(self._boards.masks)))

    def _result(self, action: Action) -> Floats:
        if action not in self._results:
            self._results[action] = self._walk(self._view.betting.after(action), np.arange(DEALS))
        return self._results[action]

    def _walk(self, betting: Betting, deals: Ints) -> Floats:
        """By deal, what we take from the pot less what we add to it from the decision on."""
        view, ours = self._view, self._view.position
        folding = np.full(len(deals), float(paid_in(view.betting)[ours] - paid_in(betting)[ours]))
        if ours not in betting.unfolded:
            return folding
        if betting.finished or betting.round > view.round:
            return _or_giving_up(folding + self._winnings(betting, deals), folding)
        actions, chances = self._policy.strategy(view.public_at(betting), self._context)
        if (turn := (betting.actor, betting.raises)) not in self._draws:
            self._draws[turn] = np.random.default_rng([self._context.seed, *turn]).random(DEALS)
        chosen = _chosen(chances[self._holdings[deals, betting.actor]], self._draws[turn][deals])
        results = np.zeros(len(deals))
        for index in np.unique(chosen):
            those = chosen == index
            results[those] = self._walk(betting.after(actions[index]), deals[those])
        return _or_giving_up(results, folding) if betting.actor == ours else results

    def _share(self, deals: Ints, players: Sequence[int], staying: Bools | bool = True) -> Floats:
        """Ours of a pot that `players` contest, as far as they are `staying` [deal, player]."""
        strengths = self._strengths[deals][:, list(players)] * staying
        best = strengths == strengths.max(axis=1, keepdims=True)
        return np.asarray(best[:, players.index(self._view.position)] / best.sum(axis=1))

    def _winnings(self, betting: Betting, deals: Ints) -> Floats:
        view, players = self._view, betting.unfolded
        won = self._later_rounds(betting, deals)
        if won is None:
            pots = [pot for pot in side_pots(betting) if view.position in pot.contenders]
            won = sum((it.chips * self._share(deals, it.contenders) for it in pots), np.zeros(1))
        if len(players) == 2:  # the luck of the sampled boards is known, and comes out
            theirs = self._holdings[deals, sum(players) - view.position]
            luck = self._share(deals, players) - equities(view.game, view.hole, view.board)[theirs]
            won = won - side_pots(betting)[0].chips * luck
        return np.asarray(won)

    def _later_rounds(self, betting: Betting, deals: Ints) -> Floats | None:
        """None where they are checked down: somebody is all-in, or the tree has no such pot."""
        players = list(betting.unfolded)
        if betting.finished or not (behind := min(map(betting.behind, players))):
            return None
        follower, number = self._policy.locate(self._view.public_at(betting), self._context)
        if number == JUST_CALL:
            return None
        tree, node = follower.tree, follower.node(number)
        seats = [at for at in range(follower.game.players) if node.unfolded >> at & 1]
        if len(seats) != len(players):
            return None
        holdings = self._holdings[deals][:, players]
        buckets = self._boards.buckets[:, self._board[deals, None], holdings]
        leaves, staying = _play_on(follower.blueprint, number, seats, buckets, self._rng)
        added = (tree.put[leaves][:, seats] - tree.put[number, seats]) * (betting.pot / node.pot)
        added = np.minimum(added, behind)
        pot, ours = betting.pot + added.sum(axis=1), players.index(self._view.position)
        return np.asarray(pot * self._share(deals, players, staying) - added[:, ours])


def _or_giving_up(results: Floats, folding: Floats) -> Floats:
    """The blueprint may never have learned to let go of a hand that it would not have here."""
    return folding if results.mean() < folding[0] else results


def _play_on(
    blueprint: Blueprint, start: int, seats: list[int], buckets: Ints, rng: np.random.Generator
) -> tuple[Ints, Bools]:
    """Each deal's leaf, and who stayed in. `buckets` is [round - 1, deal, place in `seats`]."""
    tree, staying = blueprint.tree, np.ones(buckets.shape[1:], dtype=bool)
    nodes = np.full(len(staying), start)
    while len(deals := np.flatnonzero(tree.actor[nodes] != LEAF)):
        here = nodes[deals]
        player = np.searchsorted(seats, tree.actor[here])
        rows = buckets[tree.round[here] - 1, deals, player]
        if blueprint.pools is not None:
            rows = blueprint.pools[blueprint.stages[here], rows]
        widths = tree.children[here]
        columns = np.arange(widths.max())
        cells = (blueprint.offsets[here] + rows * widths)[:, None] + columns
        weights = blueprint.weights.take(cells, mode="clip") * (columns < widths[:, None])
        nodes[deals] = tree.first_child[here] + _chosen(weights, rng.random(len(deals)))
        staying[deals, player] = tree.kind[nodes[deals]] != FOLDED
    return nodes, staying


def _chosen(weights: Floats, draws: Floats) -> Ints:
    totals = weights.cumsum(axis=1, dtype=float)
    return np.asarray((totals <= draws[:, None] * totals[:, -1:]).sum(axis=1))
