"""The node of a tree that most resembles a spot which the tree lacks, or has hardly learned."""

from typing import NamedTuple

import numpy as np

from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Bools, Floats, Ints
from regretless.policies.solving.translation import stack_in_play
from regretless.policies.solving.tree import LEAF, RAISED, Tree

_PARTS = 16
_RARITY = 0.03  # between like nodes, prefer the better trained


class _Spots(NamedTuple):
    actor: Ints
    round: Ints
    unfolded: Ints  # as bits
    put: Ints  # [spot, position]
    raisers: Ints  # [spot, round]: who raised last, or -1
    raises: Ints  # [spot, round]


class SimilarNodes:
    def __init__(self, game: Game, tree: Tree, rarity: Ints, usable: Bools) -> None:
        """A node that is not `usable` is found only where no other has its round and its bet."""
        nodes = np.flatnonzero(tree.actor != LEAF)
        facing = tree.put[nodes].max(axis=1) > tree.put[nodes, tree.actor[nodes]]
        groups = 2 * tree.round[nodes] + facing
        kept = usable[nodes] | ~np.isin(groups, groups[usable[nodes]])
        nodes, groups = nodes[kept], groups[kept]
        # In parts, since a competition's memory limit counts the peak.
        parts = zip(
            *(np.array_split(it, _PARTS) for it in _spots_of(game, tree, nodes)), strict=True
        )
        features = np.hstack([_features(game, _Spots(*part), min(game.all_in)) for part in parts])
        features = np.vstack([features, _RARITY * rarity[nodes]], dtype=np.float32)
        self._groups = {
            group: (nodes[groups == group], features.compress(groups == group, axis=1))
            for group in np.unique(groups).tolist()
        }

    def nearest(self, betting: Betting) -> int | None:
        if (group := self._groups.get(2 * betting.round + (betting.to_call > 0))) is None:
            return None
        nodes, features = group
        gaps = features[:-1] - _features(betting.game, _spot(betting), stack_in_play(betting))
        return int(nodes[(np.abs(gaps, out=gaps).sum(axis=0) + features[-1]).argmin()])


def _features(game: Game, spots: _Spots, stack: int) -> Floats:
    """[feature, spot], from the side of the player to act. Each is scaled by how much it matters.

    One unit is about as much as stacks that are e times as deep.
    """
    actor, street, unfolded, put, raisers, raises = spots
    seats, rows = np.arange(game.players), np.arange(len(actor))
    others = (unfolded[:, None] >> seats & 1 > 0) & (seats != actor[:, None])
    put = np.minimum(put, stack)
    top, own = put.max(axis=1), put[rows, actor]
    called = np.maximum(put.sum(axis=1) + sum(game.stacks) - sum(game.all_in) + top - own, 1)

    turns = (seats - np.array(game.first_player)[street, None]) % game.players
    behind = (others & (turns > turns[rows, actor, None])).sum(axis=1)
    opponents, preflop = others.sum(axis=1), street == 0
    # How late each seat acts before the flop, which says how wide its range is.
    lateness = (seats - game.first_player[0]) % game.players - game.players
    last_raiser, raised = raisers[rows, street], raisers >= 0
    columns = (
        np.log(called / (called + 2.0 * (stack - top))),
        10 * (top - own) / called,
        np.where(preflop, 0.5 * behind, (behind > 0) + 0.5 * (behind == opponents)),
        np.where(preflop, 0.3 * (others & (put == top[:, None])).sum(axis=1), 0),
        np.where(preflop, 2.0 * (own > np.array(game.blinds)[actor]), 3 * (opponents > 1)),
        np.where(preflop, 1, 0.1) * lateness[actor] + 5 * (game.players == 2) * (behind > 0),
        np.where(preflop, 0.3, 0.05) * np.where(raised[:, 0], lateness[raisers[:, 0]], 0),
        0.5 * (raised[rows, street] & (turns[rows, last_raiser] > turns[rows, actor])),
        np.where(preflop, 2, 0.4) * raises[:, 0],
        *(np.where(street == at, 0.6, 0.25) * raises[:, at] for at in range(1, game.rounds)),
        *(0.4 * (raisers == actor[:, None]).T),
    )
    return np.array(columns, dtype=np.float32)


def _spot(betting: Betting) -> _Spots:
    raisers, raises = [-1] * betting.game.rounds, [0] * betting.game.rounds
    for before, action in betting.steps():
        if action.kind == "r":
            raisers[before.round], raises[before.round] = before.actor, before.raises + 1
    unfolded = sum([1 << at for at in betting.unfolded])
    facts = (betting.actor, betting.round, unfolded, betting.put, raisers, raises)
    return _Spots(*(np.array([fact]) for fact in facts))


def _spots_of(game: Game, tree: Tree, nodes: Ints) -> _Spots:
    parents = tree.parents()
    raisers = np.full((len(parents), game.rounds), -1, dtype=np.int8)
    raised = np.flatnonzero(tree.kind == RAISED)
    raisers[raised, tree.round[parents[raised]]] = tree.actor[parents[raised]]
    raises = (raisers >= 0).astype(np.int16)
    for depth in tree.depths():
        raisers[depth] = np.where(raises[depth], raisers[depth], raisers[parents[depth]])
        raises[depth] += raises[parents[depth]]
    facts = (tree.actor, tree.round, tree.unfolded(), tree.put, raisers, raises)
    return _Spots(*(fact[nodes] for fact in facts))
