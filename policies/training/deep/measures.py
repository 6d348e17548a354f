"""Exact measures of a trained network, in games that are small enough."""

import numpy as np

from regretless.games.policy import Context, Policy
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.view import View
from regretless.policies.blueprint.cards import ExactCards
from regretless.policies.network.model import Network
from regretless.policies.network.policy import NetworkPolicy
from regretless.policies.solving.best_response import exploitability, is_tractable
from regretless.policies.solving.menu import MENUS

_MOST_TABLES = 5000  # nodes times boards: a second or two of work


def final_measures(network: Network) -> dict[str, float]:
    """Nothing, unless the answer is quick. In no-limit a best response has too many sizes."""
    game, nodes = network.layout.game, len(network.layout.tree.actor)
    if not (game.limit and is_tractable(game)):
        return {}
    if nodes * len(ExactCards(game).boards[-1]) > _MOST_TABLES:
        return {}
    policy = NetworkPolicy(network)
    return {"exploitability": exploitability(policy, game), "entropy": mean_entropy(policy, game)}


def mean_entropy(policy: Policy, game: Game) -> float:
    """In nats, over all the information sets of a small limit game, each counted once."""
    boards, context = ExactCards(game).boards, Context.seeded(0)
    entropies, waiting = [], [Betting(game)]
    while waiting:
        if (betting := waiting.pop()).finished:
            continue
        waiting.extend(map(betting.after, MENUS["fcpa"](betting)))
        for board in boards[betting.round]:
            strategy = policy.strategy(View(betting, betting.actor, (), board), context)
            chances = strategy.probabilities[game.holdings.unblocked(board)]
            entropies.append(-(chances * np.log(np.where(chances > 0, chances, 1))).sum(axis=1))
    return float(np.concatenate(entropies).mean())
