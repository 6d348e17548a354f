"""Pools like buckets of hold'em, for the smaller tables of a game with many seats."""

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from regretless.games.support.arrays import Floats, Ints
from regretless.policies.blueprint.cards import HoldemBuckets
from regretless.policies.training.regrets.holdem_deals import bucket_hands, deal_cards

POOLS = (64, 24)  # a street, with two players left and with more
_DEALS = 200_000
_QUANTILES = (np.arange(8) + 0.5) / 8


def pool_buckets(cards: HoldemBuckets) -> Ints:
    """[stage, bucket] -> pool, from the weakest. Before the flop, each class is its own.

    Ward's method draws nothing at random, so a run that resumes finds the same pools.
    """
    rounds = len(cards.counts)
    pools = np.zeros((len(POOLS), rounds, max(cards.counts)), dtype=np.uint8)
    pools[:, 0, : cards.counts[0]] = np.arange(cards.counts[0])
    for street, features in enumerate(_describe(cards), 1):
        for by_round, most in zip(pools, POOLS, strict=True):
            labels = AgglomerativeClustering(min(most, len(features))).fit_predict(features)
            strength = np.bincount(labels, features.mean(axis=1)) / np.bincount(labels)
            by_round[street, : len(labels)] = strength.argsort().argsort()[labels]
    return pools.reshape(len(POOLS) * rounds, -1)


def _describe(cards: HoldemBuckets) -> list[Floats]:
    """By street, [bucket, feature]: before the river, quantiles of its final strength."""
    river = cards.river.centres.T.astype(float)
    dealt = bucket_hands(cards, *deal_cards(_DEALS, 2, np.random.default_rng(0))).reshape(-1, 4)
    described = []
    for street in (1, 2):
        ends = np.full((cards.counts[street], len(river)), 1e-9)
        np.add.at(ends, (dealt[:, street], dealt[:, -1]), 1)
        below = ends.cumsum(axis=1) / ends.sum(axis=1, keepdims=True)
        described.append(river.mean(axis=1)[(below[:, None] < _QUANTILES[:, None]).sum(axis=2)])
    return [*described, river]
