"""Head to head between blueprints of one tree, with every line of each deal weighed exactly.

That leaves only the luck of the cards, so it is far more precise than a match of equal cost.
"""

import numpy as np

from regretless.games.support.intervals import RunningMean
from regretless.games.support.jit import kernel
from regretless.policies.solving.tree import FOLDED
from regretless.policies.training.regrets.holdem_deals import holdem_deals

DEALS_AT_ONCE = 8192


@kernel
def _first_seats_values(tree, stakes, weights, offsets, buckets, results):
    """By deal. `weights`, `offsets` and `buckets` are each a pair, by position."""
    values = np.zeros(len(results))
    nodes, chances = np.empty(len(tree.actor), np.int64), np.empty(len(tree.actor))
    for deal in range(len(results)):
        nodes[0], chances[0], waiting = 0, 1.0, 1
        while waiting:
            waiting -= 1
            node, chance = nodes[waiting], chances[waiting]
            actor, street, width = tree.actor[node], tree.round[node], tree.children[node]
            if actor < 0:
                result = 1.0 if tree.kind[node] == FOLDED else results[deal, street]
                values[deal] += chance * stakes[node] * result
                continue
            start = offsets[actor][node] + np.int64(buckets[actor][deal, actor, street]) * width
            row = weights[actor][start : start + width]
            for action in np.flatnonzero(row):
                nodes[waiting] = tree.first_child[node] + action
                chances[waiting] = chance * row[action] / row.sum()
                waiting += 1
    return values


def lead_of(ours, theirs, deals, seed):
    """What `ours` wins, in mbb/hand. A batch is one sample, since its deals share boards."""
    assert all(map(np.array_equal, ours.tree, theirs.tree))
    lead, stakes = RunningMean(), ours.tree.stakes(ours.game)
    for batch in range(deals // DEALS_AT_ONCE):
        dealt = {
            it: holdem_deals(
                it.cards, it.rows, 2, DEALS_AT_ONCE, np.random.default_rng([seed, batch])
            )
            for it in (ours, theirs)
        }
        one, other = dealt[ours].strengths.astype(int).swapaxes(0, 1)
        results = np.average(np.sign(one - other), axis=-1, weights=one * other > 0)
        first, second = (
            _first_seats_values(
                ours.tree,
                stakes,
                tuple(side.weights for side in sides),
                tuple(side.offsets for side in sides),
                tuple(dealt[side].rows for side in sides),
                results,
            ).mean()
            for sides in ((ours, theirs), (theirs, ours))
        )
        lead.add(1000 * (first - second) / 2 / ours.game.big_blind)
    return lead
