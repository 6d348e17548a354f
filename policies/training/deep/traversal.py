"""External sampling, a whole level of the tree at a time, so that network calls come in batches."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Bools, Floats, Ints
from regretless.policies.training.deep.buffers import Samples
from regretless.policies.training.deep.infosets import Infosets
from regretless.policies.training.deep.model import DealBatch, GameModel

Strategies = Callable[[Infosets], Floats]  # -> [infoset, slot] probabilities for whoever is to act


class _Level(NamedTuple):
    """The histories that are the same number of actions deep, over all deals."""

    payoffs: Floats  # by history; those that go on get their value on the way back
    going_on: Ints  # the fields below have a row for each of these
    infosets: Infosets
    ours: Bools
    strategy: Floats
    followed: Bools  # every action of the traverser, and one drawn for the opponent


def traverse(
    model: GameModel,
    deals: DealBatch,
    traverser: int,
    strategies: Strategies,
    rng: np.random.Generator,
) -> tuple[Samples, Samples]:
    """One traversal of each deal. Returns the traverser's regrets and the opponent's strategies."""
    regrets, played = [], []
    below: Floats = np.zeros(0)  # the values of the histories one action deeper
    for level in reversed(_descend(model, deals, traverser, strategies, rng)):
        action_values = np.zeros(level.followed.shape)
        action_values[level.followed] = below
        chances = np.where(level.ours[:, None], level.strategy, level.followed)
        values = np.einsum("ij,ij->i", chances, action_values)
        below = level.payoffs
        below[level.going_on] = values

        ours, theirs = np.flatnonzero(level.ours), np.flatnonzero(~level.ours)
        gains = (action_values[ours] - values[ours, None]) * level.followed[ours]
        regrets.append(Samples(level.infosets.at(ours), gains))
        played.append(Samples(level.infosets.at(theirs), level.strategy[theirs]))
    return Samples.joined(regrets), Samples.joined(played)


def _descend(
    model: GameModel,
    deals: DealBatch,
    traverser: int,
    strategies: Strategies,
    rng: np.random.Generator,
) -> list[_Level]:
    levels = []
    deal = np.arange(len(deals.outcomes))
    nodes = np.zeros_like(deal)
    while len(nodes):
        payoffs = model.payoffs[nodes, deals.outcomes[deal]] * (-1 if traverser else 1)
        going_on = np.flatnonzero(model.actor[nodes] >= 0)
        nodes, deal = nodes[going_on], deal[going_on]
        actors = model.actor[nodes]
        infosets = Infosets(nodes, deals.codes[actors, model.round[nodes], deal])
        ours, strategy = actors == traverser, strategies(infosets)
        followed = np.where(ours[:, None], model.legal[nodes], _draw(strategy, rng))
        levels.append(_Level(payoffs, going_on, infosets, ours, strategy, followed))
        rows, slots = np.nonzero(followed)
        nodes, deal = model.children[nodes[rows], slots], deal[rows]
    return levels


def _draw(strategy: Floats, rng: np.random.Generator) -> Bools:
    """Mark one slot in each row, never one without probability."""
    running = np.cumsum(strategy.T, axis=0)
    drawn = np.count_nonzero(running <= rng.random(len(strategy)) * running[-1], axis=0)
    return np.asarray(drawn[:, None] == np.arange(strategy.shape[1]))
