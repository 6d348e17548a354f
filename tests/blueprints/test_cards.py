import numpy as np
import pytest

from regretless.games.cards import parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.strength.evaluator import evaluate
from regretless.games.support.jit import accelerate, accelerated
from regretless.policies.blueprint.cards import _buckets_on, shipped_buckets
from regretless.policies.blueprint.rows import Rows
from regretless.policies.training.abstraction import river_model, turn_features
from regretless.policies.training.regrets.holdem_deals import (
    DEALS_PER_BOARD,
    bucket_hands,
    deal_cards,
    holdem_deals,
)


def test_the_trainer_and_the_player_agree_on_every_bucket(either_speed):
    cards = shipped_buckets()
    decks, holes = deal_cards(250, 2, np.random.default_rng(1))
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


@pytest.mark.parametrize("players", [2, 6])
def test_dealt_hands_are_apart_and_their_strengths_are_those_at_the_showdown(players):
    cards = shipped_buckets()
    deals = holdem_deals(cards, Rows(cards.counts), players, 20_000, np.random.default_rng(2))
    decks, holes = deal_cards(20_000, players, np.random.default_rng(2))
    for deal in range(200):
        board, place = divmod(deal, DEALS_PER_BOARD)
        seated = holes[board].take(range(players * place, players * (place + 1)), 0, mode="wrap")
        assert len({*seated.ravel(), *decks[board, :5]}) == 2 * players + 5
        strengths = [evaluate((*hole, *decks[board, :5].tolist())) for hole in seated.tolist()]
        assert (strengths == deals.strengths[deal, :, :, 0].T).all()
    ours, theirs = deals.strengths[deals.rows[:, 0, 0] == 0, :2, 0].swapaxes(0, 1)  # with aces
    dealt = (ours > 0) & (theirs > 0)
    assert (ours > theirs)[dealt].mean() == pytest.approx(0.85, abs=0.04)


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
