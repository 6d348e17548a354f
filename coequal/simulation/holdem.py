"""Heads-up hold'em, with one policy in both seats. A score is position 0's, in big blinds."""

import random
from collections.abc import Sequence

import numpy as np

from regretless.bot.arena.entrants import Entrant
from regretless.bot.arena.seats import seated
from regretless.bot.dealing import play_hand
from regretless.coequal.records.holdem import deal_key
from regretless.coequal.records.writing import Played
from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.strength.evaluator import evaluate
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import RegretlessError
from regretless.games.support.seeds import derive
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.tree import FOLDED


def play_deals(game: Game, player: Entrant, seed: int, plays: int, numbers: range) -> list[Played]:
    deals = [shuffled_deal(game, random.Random(derive(seed, "holdem", at))) for at in numbers]
    scores = replay(game, player, deals, plays, derive(seed, "plays", numbers.start))
    return list(zip(map(deal_key, deals), scores.tolist(), strict=True))


def replay(game: Game, player: Entrant, deals: Sequence[Deal], plays: int, seed: int) -> Floats:
    """[deal, play]. A blueprint in its own game needs no dealer, which is far quicker."""
    policy = player.make()
    blueprint = policy.blueprint_for(game) if type(policy) is BlueprintPolicy else None
    policy.close()
    if blueprint is not None and blueprint.game == game:
        return walk_tree(blueprint, deals, plays, seed)
    return play_at_table(game, [player, player], deals, plays, seed)


def play_at_table(
    game: Game, by_position: Sequence[Entrant], deals: Sequence[Deal], plays: int, seed: int
) -> Floats:
    """Nobody is told how a hand ended, since a learner would come to know the cards."""
    scores = np.zeros((len(deals), plays))
    with seated(by_position, game, seed, think=0.0) as seats:
        for number, (row, play) in enumerate(np.ndindex(scores.shape)):
            scores[row, play] = play_hand(game, seats, deals[row], number).net[0]
    if failed := sum(seat.fallbacks for seat in seats):
        raise RegretlessError(f"the policy failed to decide {failed:,} times: try it in `match`")
    return scores / game.big_blind


def walk_tree(blueprint: Blueprint, deals: Sequence[Deal], plays: int, seed: int) -> Floats:
    """All the plays go down the betting tree together, an action at a time."""
    tree, rng = blueprint.tree, np.random.default_rng(seed)
    buckets = np.array([_buckets(blueprint, deal) for deal in deals])  # [deal, position, round]
    nodes = np.zeros(len(deals) * plays, dtype=np.intp)
    live, columns = np.arange(len(nodes)), np.arange(tree.children.max())
    while len(live):
        at = nodes[live]
        bucket, width = buckets[live // plays, tree.actor[at], tree.round[at]], tree.children[at]
        cells = (blueprint.offsets[at] + bucket * width)[:, None] + columns
        weights = blueprint.weights.take(cells, mode="clip") * (columns < width[:, None])
        reach = weights.cumsum(axis=1, dtype=np.float64)
        action = (reach <= rng.random((len(live), 1)) * reach[:, -1:]).sum(axis=1)
        nodes[live] = tree.first_child[at] + action
        live = live[tree.actor[nodes[live]] >= 0]
    ends = nodes.reshape(len(deals), plays)
    showdowns = np.array([_showdown(deal) for deal in deals])[:, None]
    chips = tree.stakes(blueprint.game)[ends] * np.where(tree.kind[ends] == FOLDED, 1, showdowns)
    return np.asarray(chips / blueprint.game.big_blind + 0.0)  # adding 0 makes -0 into 0


def _buckets(blueprint: Blueprint, deal: Deal) -> list[list[int]]:
    boards = [deal.board[:shown] for shown in blueprint.game.board_size]
    return [[blueprint.cards.bucket(hole, board) for board in boards] for hole in deal.holes]


def _showdown(deal: Deal) -> int:
    first, second = (evaluate(hole + deal.board) for hole in deal.holes)
    return (first > second) - (first < second)
