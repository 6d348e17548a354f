"""Simulated records, against RLCard's whole engine and our own dealer."""

import random

import numpy as np
import pytest

from benchmarks.coequal_luck import moments_of, variances
from regretless.bot.arena.entrants import entrant_of
from regretless.coequal.records.doudizhu import deal_key
from regretless.coequal.records.holdem import parse_deal
from regretless.coequal.simulation import doudizhu, holdem
from regretless.coequal.simulation.runs import Simulation
from regretless.games.rules.presets import HUNL, SIX_MAX
from regretless.games.support.errors import BadInput


def rlcard_game(hands):
    from rlcard.games.base import Card
    from rlcard.games.doudizhu.game import DoudizhuGame
    from rlcard.games.doudizhu.judger import DoudizhuJudger

    game = DoudizhuGame()
    game.init_game()
    for player, hand in zip(game.players, hands, strict=True):
        player.set_current_hand(
            [Card(f"{rank}J", "") if rank in "BR" else Card("S", rank) for rank in hand]
        )
    game.judger = DoudizhuJudger(game.players, game.np_random)
    return game


@pytest.mark.parametrize("slip_rate", [0, 0.3, 1])
def test_rlcards_engine_allows_every_move_and_names_the_same_winner(slip_rate):
    rng = random.Random(0)
    for _ in range(10):
        hands = doudizhu.opening_hands(doudizhu.shuffled_groups(rng))
        trace, game = doudizhu.play_game(hands, [slip_rate] * 3, rng), rlcard_game(hands)
        for seat, move in trace:
            assert seat == game.get_player_id() and move in game.get_state(seat)["actions"]
            game.step(move)
        assert game.is_over() and game.winner_id == trace[-1][0]


@pytest.mark.parametrize(
    ("trace", "bid", "score"),
    [
        ([(0, "33"), (1, "pass"), (2, "pass"), (0, "4")], 1, 2),
        ([(0, "333344"), (1, "pass"), (2, "5555")], 2, -8),
        ([(0, "3"), (1, "4444"), (2, "6666"), (0, "BR")], 3, 48),
    ],
)
def test_the_bid_doubles_with_each_bomb_and_rocket(trace, bid, score):
    assert doudizhu.landlord_score(trace, bid) == score


def test_doudizhu_deals_are_possible_varied_and_repeatable():
    played = list(Simulation(None, deals=4, plays=12, seed=1).run())
    assert len({deal_key(deal) for deal, _ in played}) == 4
    assert all(len(scores) == 12 and len(set(scores)) > 1 for _, scores in played)
    assert doudizhu.play_deals(1, 12, range(2, 4)) == played[2:]


def test_without_a_seed_the_deals_are_new():
    first, second = (dict(Simulation(HUNL, 3, 1, "call").run()) for _ in range(2))
    assert len(first | second) == 6


def test_a_score_is_the_big_blinds_winnings():
    deals = [parse_deal("AsAd|7h2c/KhQd3c/5s/9s"), parse_deal("7h2c|AsAd/KhQd3c/5s/9s")]
    assert holdem.replay(HUNL, entrant_of("call"), deals, 2, 0).tolist() == [[1, 1], [-1, -1]]


@pytest.mark.parametrize("key", ["AsKd|QhQc/7h4d2c/5s/Ts", "9s8s|Ad5c/Ts7h2s/Kd/Js"])
def test_walking_the_tree_gives_the_scores_that_the_dealer_does(key):
    player, deals = entrant_of("blueprint"), [parse_deal(key)]
    walked = np.sort(holdem.replay(HUNL, player, deals, 20_000, 0)[0])
    dealt = np.sort(holdem.play_at_table(HUNL, [player, player], deals, 600, 0)[0])
    below = [np.searchsorted(it, walked, side="right") / len(it) for it in (walked, dealt)]
    assert np.abs(below[0] - below[1]).max() < 0.09  # Kolmogorov and Smirnov's bound at 0.0002


@pytest.mark.parametrize(
    ("game", "deals", "words"), [(SIX_MAX, 1, "heads-up hold'em"), (HUNL, 10**6, "the limits are")]
)
def test_what_cannot_be_simulated_is_refused(game, deals, words):
    with pytest.raises(BadInput, match=words):
        Simulation(game, deals, 10)


def test_the_benchmark_finds_planted_variances():
    """Classes, slots, deals and plays add 4, 1, 1 and 9 to the variance of a score."""
    rng, labels = np.random.default_rng(0), np.arange(20_000) % 2
    slots = 4 * labels + rng.normal(size=len(labels))
    scores = (slots + rng.normal(size=(2, len(slots))))[..., None]
    scores = scores + rng.normal(0, 3, (*scores.shape[:2], 5))
    assert variances(moments_of(*scores, labels)) == pytest.approx([30, 22, 20, 18], rel=0.015)
