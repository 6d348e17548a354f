import numpy as np
import pytest

from regretless.games.cards import parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.strength.evaluator import evaluate
from regretless.games.support.jit import accelerate, accelerated
from regretless.policies.blueprint.cards import _buckets_on, shipped_buckets
from regretless.policies.training.abstraction import river_model, turn_features
from regretless.policies.training.regrets.holdem_deals import bucket_hands, deal_cards, holdem_deals


def test_the_trainer_and_the_player_agree_on_every_bucket(either_speed):
    cards = shipped_buckets()
    decks, holes = deal_cards(800, np.random.default_rng(1))
    trainer = bucket_hands(cards, decks, holes)
    for deck, hands, expected in zip(decks.tolist(), holes.tolist(), trainer, strict=True):
        for street, shown in enumerate((0, 3, 4, 5)):
            board = tuple(deck[:shown])
            at_once = _buckets_on.__wrapped__(cards, board)[[HOLDEM.index(it) for it in hands]]
            singly = [cards.bucket(tuple(hole), board) for hole in hands]
            assert at_once.tolist() == singly == expected[:, street].tolist()


@pytest.mark.parametrize("board", ["AsKsQsJsTs", "2c2d2h2s3c", "AcAdAhKcKd"])
def test_numpy_and_numba_agree_on_boards_that_block_whole_classes(board):
    board, before, answers = parse_cards(board), accelerated(), []
    for compiled in (False, True):
        accelerate(compiled)
        answers.append(_buckets_on.__wrapped__(shipped_buckets(), board)[HOLDEM.unblocked(board)])
    accelerate(before)
    assert np.array_equal(*answers)


def test_dealt_results_are_the_showdowns_and_earlier_ones_their_means():
    deals = holdem_deals(shipped_buckets(), 20_000, np.random.default_rng(2))
    decks, holes = deal_cards(20_000, np.random.default_rng(2))
    for deal in range(200):
        board, pair = divmod(deal, holes.shape[1] // 2)
        first, second = (
            evaluate((*hole, *decks[board, :5].tolist()))
            for hole in holes[board, 2 * pair : 2 * pair + 2].tolist()
        )
        assert deals.results[deal, 3] == np.sign(first - second)
    with_aces = deals.results[deals.buckets[:, 0, 0] == 0, 0]
    assert with_aces.mean() == pytest.approx(2 * 0.852 - 1, abs=0.1)
    assert np.all(np.diff(deals.results.var(axis=0)) > 0)


def test_suits_do_not_matter_but_draws_do():
    def bucket(hole, board):
        return shipped_buckets().bucket(parse_cards(hole), parse_cards(board))

    assert bucket("9h8h", "7h6h2c") == bucket("9s8s", "2d6s7s")
    assert bucket("9h8h", "7h6h2c") != bucket("9s8s", "7h6h2c")
    assert (
        bucket("7c2d", "AsKsQh9d4h") < bucket("AcKd", "AsKsQh9d4h") < bucket("JcTc", "AsKsQh9d4h")
    )


def test_a_draw_and_a_made_hand_of_like_equity_have_unlike_features():
    features = turn_features(parse_cards("Kh7h6c2s"))
    draw, made = (features[HOLDEM.index(parse_cards(hole))] for hole in ("9h8h", "3c3d"))
    assert draw[0] < made[0] - 30 and draw[-1] > made[-1] + 60


def test_river_centres_are_numbered_by_strength():
    model = river_model(12, np.random.default_rng(0), boards=30)
    assert model.centres.shape == (8, 12)
    assert np.all(np.diff(model.centres.sum(axis=0)) > 0)
