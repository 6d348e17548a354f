import random
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from regretless.bot.arena.exploitability import AsPlayed
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.variance.aivat import luck_in
from regretless.bot.arena.variance.one_seat import SeatEstimate
from regretless.bot.arena.variance.showdowns import HoleAgainstRange, RangeAgainstRange
from regretless.bot.arena.variance.terms import OUTCOME, TERMS
from regretless.bot.arena.variance.weights import LuckRemover
from regretless.bot.dealing import play_hand
from regretless.bot.seat import Seat
from regretless.games.cards import parse_cards
from regretless.games.hand import Hand, by_position
from regretless.games.holdings import HOLDEM
from regretless.games.notation.betting import parse_betting
from regretless.games.record import DecisionNote
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import Deal, cards_needed, shuffled_deal
from regretless.games.rules.presets import HUNL, KUHN, LEDUC
from regretless.games.strength.equity import adjusted_net, equities
from regretless.policies.artefact import SHIPPED
from regretless.policies.registry import load_policy
from regretless.policies.solving.best_response import expected_value
from tests.arena.players import Quirky, Secretive, Tweaked, spec

# Small enough to walk every deal and line: side pots, all-ins and a second street are all there.
TINY = replace(LEDUC, stacks=(3, 4), raise_sizes=(), max_raises=(1, 1), ranks=2)
THREE_KUHN = replace(KUHN, stacks=(9,) * 3, blinds=(1,) * 3, antes=(), ranks=4)


def every_hand(game, seats):
    """Each way that a hand can go, with its probability."""
    orders = list(permutations(game.holdings.deck, cards_needed(game)))
    names = tuple(seat.name for seat in seats)
    lines = [(Deal.from_cards(game, cards), Betting(game), (), 1 / len(orders)) for cards in orders]
    while lines:
        deal, betting, notes, chance = lines.pop()
        if betting.finished:
            yield Hand(betting, deal, 0, names, tuple(notes)).record(), chance
            continue
        view = Hand(betting, deal, 0, names).view()
        mix = seats[betting.actor].choose(view).decision.probabilities
        notes += (DecisionNote(len(notes), mix, {}, {}, 0.0),)
        lines += [(deal, betting.after(it), notes, chance * share) for it, share in mix.items()]


@pytest.mark.parametrize(
    ("game", "kinds"),
    [
        (TINY, (Quirky, Quirky)),
        (TINY, (Quirky, Secretive)),
        (TINY, (Tweaked, Quirky)),
        (TINY, (Secretive, Tweaked)),
        (THREE_KUHN, (Quirky, Quirky, Quirky)),
    ],
)
def test_over_every_hand_the_outcome_is_the_true_value_and_luck_is_zero(game, kinds):
    seats = [Seat(f"p{at}", kind(at), seed=at) for at, kind in enumerate(kinds)]
    sampler, true, mean, size = np.random.default_rng(0), 0, 0, 0
    for hand, chance in every_hand(game, seats):
        terms = luck_in(hand, adjusted_net(hand, count_folded=True), seats, sampler)
        true, mean = true + chance * np.array(hand.net), mean + chance * terms
        size += chance * np.abs(terms[:, OUTCOME + 1 :]).sum()
    assert mean[:, OUTCOME] == pytest.approx(true, abs=1e-9)
    assert mean[:, OUTCOME + 1 :] == pytest.approx(0, abs=1e-9)
    assert size > 0.5


def exact_leads(hole, board):
    return (2 * equities(HUNL, hole, board) - 1) * HOLDEM.unblocked(hole + board)


def test_range_against_range_agrees_with_equities():
    board, rng = parse_cards("KsTh7h4c"), np.random.default_rng(0)
    weights = rng.random(len(HOLDEM)) * HOLDEM.unblocked(board)
    weight, lead = RangeAgainstRange(HUNL, board, 48, rng).meet(0, weights[None])
    for hole in map(parse_cards, ("AhQh", "KdKc", "2c3d")):
        assert weight[0, HOLDEM.index(hole)] == pytest.approx(weights @ HOLDEM.unblocked(hole))
        assert lead[0, HOLDEM.index(hole)] == pytest.approx(-weights @ exact_leads(hole, board))


def test_sampled_leads_are_right_on_average():
    board, hole, rng = parse_cards("KsTh7h"), parse_cards("KdKc"), np.random.default_rng(0)
    weights = HOLDEM.unblocked(board)[None] / 1081
    true = -weights[0] @ exact_leads(hole, board)
    of_hole = [HoleAgainstRange.of(HUNL, 1, hole, board, 16, rng) for _ in range(30)]
    assert np.mean([it.meet(0, weights)[1] for it in of_hole]) == pytest.approx(true, abs=0.02)
    of_ranges = [RangeAgainstRange(HUNL, board, 12, rng).meet(0, weights)[1] for _ in range(60)]
    assert np.mean(of_ranges, axis=0)[0, HOLDEM.index(hole)] == pytest.approx(true, abs=0.03)


def test_a_weight_never_sees_the_deal_that_it_is_used_on():
    terms = np.random.default_rng(0).normal(size=(400, 2, TERMS))
    changed = terms.copy()
    changed[150, :, OUTCOME] += 100
    shift = LuckRemover().estimates(changed) - LuckRemover().estimates(terms)
    assert not shift[:150].any()
    assert shift[150] == pytest.approx(100)
    assert shift[200:].any()


def test_an_all_in_is_scored_by_exact_equity():
    deal = Deal((parse_cards("AsAh"), parse_cards("KsKh")), parse_cards("Kd7c2d3c9h"))
    turn = parse_betting(HUNL, "cc/cc/r20000c")
    hand = Hand(turn, deal, 0, ("a", "b")).record()
    assert adjusted_net(hand, count_folded=True)[0] == pytest.approx(40_000 * 2 / 44 - 20_000)
    river = Hand(parse_betting(HUNL, "cc/cc/cc/r20000c"), deal, 0, ("a", "b")).record()
    assert adjusted_net(river, count_folded=True) == river.net


def test_two_blueprints_get_an_interval_under_four_tenths_of_the_raw_one():
    score = run_match(Match(HUNL, ["blueprint", str(SHIPPED / "hunl-100.npz")], 400, 1)).scores[0]
    assert score.ci95 < 0.4 * score.raw_ci95


def test_a_policy_that_misstates_its_strategy_turns_aivat_off(caplog):
    result = run_match(Match(KUHN, [spec("Liar"), spec("Quirky")], 1000, seed=1))
    assert result.method == "equity"
    assert "did not play its own strategy" in caplog.records[0].reason
    true = 1000 * expected_value(AsPlayed(Seat("liar", Tweaked(), 0)), Quirky(), KUHN)
    assert result.scores[0].mbb_per_hand == pytest.approx(true, abs=2 * result.scores[0].ci95)


def test_one_seat_is_estimated_from_records_alone():
    seats = [Seat(name, load_policy(name), seed=1) for name in ("raise", "call")]
    estimate, shuffler = SeatEstimate(), random.Random(1)
    for number in range(200):
        hand = play_hand(HUNL, by_position(seats, number), shuffled_deal(HUNL, shuffler), number)
        estimate.add(hand, hand.names.index("raise"))
    assert estimate.reduced.ci95 < estimate.raw.ci95
    assert abs(estimate.reduced.mean) < 2 * estimate.reduced.ci95
