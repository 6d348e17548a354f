import random
from dataclasses import replace
from itertools import permutations, product
from types import SimpleNamespace

import numpy as np
import pytest

from regretless.bot.arena.exploitability import AsPlayed
from regretless.bot.arena.local_best_response import LocalBestResponse
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.variance import any_table, deals, public_tree
from regretless.bot.arena.variance.aivat import luck_in
from regretless.bot.arena.variance.one_seat import SeatEstimate
from regretless.bot.arena.variance.public_tree import PublicTree
from regretless.bot.arena.variance.showdowns import (
    HoleAgainstRange,
    RangeAgainstRange,
    exact_showdown,
)
from regretless.bot.arena.variance.strategies import Strategies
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
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, holdem
from regretless.games.strength.equity import adjusted_net, equities
from regretless.policies.artefact import SHIPPED
from regretless.policies.registry import load_policy
from regretless.policies.solving.best_response import expected_value
from tests.arena.players import Costly, Quirky, Secretive, Tweaked, spec

# Small enough to walk every deal and line: side pots, all-ins and a second street are all there.
TINY = replace(LEDUC, stacks=(3, 4), raise_sizes=(), max_raises=(1, 1), ranks=2)
THREE_KUHN = replace(KUHN, stacks=(9,) * 3, blinds=(1,) * 3, antes=(), ranks=4)
TINY_FOR_THREE = replace(TINY, stacks=(2, 4, 4), blinds=(1,) * 3, antes=(), max_raises=(1, 0))
# Any dice give a sound value function. With these it is the same one in every hand.
LOADED_DICE = SimpleNamespace(random=lambda shape: np.full(shape, 0.3))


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
        (TINY_FOR_THREE, (Quirky, Secretive, Costly)),
        (replace(THREE_KUHN, ranks=3), (Secretive,) * 3),
    ],
)
def test_over_every_hand_the_outcome_is_the_true_value_and_luck_is_zero(game, kinds):
    seats = [Seat(f"p{at}", kind(at), seed=at) for at, kind in enumerate(kinds)]
    assert_unbiased(game, seats, lambda hand: [(terms_of(hand, seats), 1)])


def terms_of(hand, seats):
    return luck_in(hand, adjusted_net(hand, count_folded=True), seats, LOADED_DICE)


def assert_unbiased(game, seats, scorings):
    """`scorings` gives each way in which a hand may be scored, with its probability."""
    true, mean, size = 0, 0, 0
    for hand, chance in every_hand(game, seats):
        true += chance * np.array(hand.net)
        for terms, share in scorings(hand):
            mean += chance * share * terms
            size += chance * share * np.abs(terms[:, OUTCOME + 1 :]).sum()
    assert mean[:, OUTCOME] == pytest.approx(true, abs=1e-9)
    assert mean[:, OUTCOME + 1 :] == pytest.approx(0, abs=1e-9)
    assert size > 0.3


def with_lbr(game, kind, position, first_round=0):
    seats = [Seat(f"p{at}", kind(), seed=at) for at in range(1, game.players)]
    lbr = LocalBestResponse(kind, (1.0,), first_round)
    lbr.meet(seats)
    lbr.prepare(game)
    return [*seats[:position], Seat("lbr", lbr, seed=0), *seats[position:]]


def test_over_every_hand_lbr_at_a_table_of_three_is_scored_at_what_it_wins():
    seats = with_lbr(THREE_KUHN, Quirky, 1)
    assert_unbiased(THREE_KUHN, seats, lambda hand: [(terms_of(hand, seats), 1)])


class Scripted(PublicTree):
    """Takes the random turns that its script says, and then the first of each."""

    def __init__(self, strategies, lbr, script):
        super().__init__(strategies, lbr, None)
        self.script, self.forks = script, []

    def fork(self, chances):
        self.forks.append(chances)
        return [*self.script, *[0] * len(self.forks)][len(self.forks) - 1]

    def happens(self, chance):
        return bool(self.fork([1 - chance, chance]) if 0 < chance < 1 else chance)

    def dealt_to(self, board, cards):
        deck = self.game.holdings.deck
        return (deck[self.fork([1 / len(deck)] * len(deck))],)


@pytest.mark.parametrize("position", [0, 1])
def test_over_every_hand_and_every_choice_of_lines_lbr_is_scored_at_what_it_wins(
    position, monkeypatch
):
    monkeypatch.setattr(public_tree, "_WORTH_FOLLOWING", (1.5, 2.0)[position])
    game = replace(LEDUC, ranks=2, raise_sizes=(1, 1), max_raises=(1, 1))
    seats, means, forks = with_lbr(game, Costly, position, first_round=1), {}, []

    def mean_value(strategies, script=()):
        tree = Scripted(strategies, seats[position].policy, script)
        value = tree.value()
        if len(tree.forks) == len(script):
            return value
        forks.append(chances := tree.forks[len(script)])
        return sum(it * mean_value(strategies, (*script, at)) for at, it in enumerate(chances))

    true = scored = 0
    for hand, chance in every_hand(game, seats):
        if (public := (hand.betting, hand.board)) not in means:
            means[public] = mean_value(Strategies(hand, seats))
        true, scored = true + chance * hand.net[0], scored + chance * means[public]
    assert scored == pytest.approx(true, abs=1e-9)
    assert {len(it) for it in forks} == {2, 4}, "both lines and boards are left to chance"


def fitting(game, real, ranges):
    """Each way to give the ranges their holdings, with its probability."""
    found = {}
    for held in product(*[np.flatnonzero(it).tolist() for it in ranges.values()]):
        deal = dict(enumerate(real.tolist())) | dict(zip(ranges, held, strict=True))
        cards = [card for it in deal.values() for card in game.holdings.all[it]]
        if len(set(cards)) == len(cards):
            found[tuple(deal.values())] = np.prod([ranges[at][deal[at]] for at in ranges])
    return {deal: weight / sum(found.values()) for deal, weight in found.items()}


def test_a_sample_of_one_deal_beside_the_real_one_is_still_exactly_unbiased(monkeypatch):
    game, script, draws = replace(THREE_KUHN, ranks=3), {}, []
    seats = [Seat(f"p{at}", Quirky(at), seed=at) for at in range(3)]

    def scripted(game, real, ranges, most, rng):
        draws.append(fitting(game, real, ranges))
        return np.array([script.get(len(draws) - 1, real)]).T

    def scored(hand, changes):
        script.clear(), draws.clear(), script.update(changes)
        return terms_of(hand, seats)

    def every_draw(hand):
        """What the draws add to the terms is a sum, so they can be varied one at a time."""
        yield scored(hand, {}), 1 - len(draws)
        for number, outcomes in enumerate(draws.copy()):
            yield from [(scored(hand, {number: it}), share) for it, share in outcomes.items()]

    monkeypatch.setattr(any_table, "_MOST_DEALS", 1)
    monkeypatch.setattr(deals, "drawn_holdings", scripted)
    assert_unbiased(game, seats, every_draw)


def test_drawn_deals_come_as_often_as_card_removal_allows():
    game, board = holdem([1000] * 4, 50, 100), parse_cards("KsTh7h4c")
    holes = [parse_cards(it) for it in ("AhQh", "AsAd", "9h8h", "AcJh")]
    ranges = {at: np.zeros(len(HOLDEM)) for at in range(3)}
    for at, others in enumerate(["AhAs KdKc AcAd", "AhAd KdQd 9h9d", "Kd9d AsQh 6h5h"]):
        for weight, hole in enumerate([holes[at], *map(parse_cards, others.split())], 1):
            ranges[at][HOLDEM.index(hole)] = weight
    rng, everyone = np.random.default_rng(0), np.ones((4, 1), bool)
    exact = deals.possible_deals(game, holes, board, ranges, 10_000, rng)
    drawn = [deals.possible_deals(game, holes, board, ranges, 1000, rng) for _ in range(30)]
    assert np.ptp(exact.weights) > 0 == np.ptp(drawn[0].weights)
    shares = np.mean([it.shares(everyone) @ it.weights for it in drawn], axis=0)
    assert shares == pytest.approx(exact.shares(everyone) @ exact.weights, abs=0.01)
    held = np.hstack([it.holdings for it in drawn]).T
    for deal, chance in fitting(
        game, held[0], {at: it * HOLDEM.unblocked(holes[3]) for at, it in ranges.items()}
    ).items():
        assert (held == deal).all(axis=1).mean() == pytest.approx(chance, abs=0.008)


def exact_leads(hole, board):
    return (2 * equities(HUNL, hole, board) - 1) * HOLDEM.unblocked(hole + board)


@pytest.mark.parametrize("cards", ["", "KsTh7h", "KsTh7h4c"])
def test_range_against_range_agrees_with_equities(cards):
    board, rng = parse_cards(cards), np.random.default_rng(0)
    weights = rng.random(len(HOLDEM)) * HOLDEM.unblocked(board)
    weight, lead = exact_showdown(HUNL, board).meet(0, weights[None])
    for hole in map(parse_cards, ("AhQh", "KdKc", "2c3d")):
        assert weight[0, HOLDEM.index(hole)] == pytest.approx(weights @ HOLDEM.unblocked(hole))
        assert lead[0, HOLDEM.index(hole)] == pytest.approx(
            -weights @ exact_leads(hole, board), abs=1e-3
        )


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
    score = run_match(Match(HUNL, ["blueprint", str(SHIPPED / "hunl-100.npz")], 240, 1)).scores[0]
    assert score.ci95 < 0.4 * score.raw_ci95


def test_a_policy_that_misstates_its_strategy_turns_aivat_off(caplog):
    result = run_match(Match(KUHN, [spec("Liar"), spec("Quirky")], 1000, seed=1))
    assert result.method == "equity"
    assert "did not play its own strategy" in caplog.records[0].reason
    true = 1000 * expected_value(AsPlayed(Seat("liar", Tweaked(), 0)), Quirky(), KUHN)
    assert result.scores[0].mbb_per_hand == pytest.approx(true, abs=2 * result.scores[0].ci95)


def test_a_learner_is_asked_for_its_whole_strategy_only_if_it_searches():
    class Learner(Costly):
        def observe(self, hand, position):
            pass

    seats = [Seat("quick", Learner(), 0), Seat("slow", Learner(), 1, think=1.0)]
    hand, _ = next(every_hand(KUHN, seats))
    assert Strategies(hand, seats).known == [False, True]


def test_one_seat_is_estimated_from_records_alone():
    seats = [Seat(name, load_policy(name), seed=1) for name in ("raise", "call")]
    estimate, shuffler = SeatEstimate(), random.Random(1)
    for number in range(200):
        hand = play_hand(HUNL, by_position(seats, number), shuffled_deal(HUNL, shuffler), number)
        estimate.add(hand, hand.names.index("raise"))
    assert estimate.reduced.ci95 < estimate.raw.ci95
    assert abs(estimate.reduced.mean) < 2 * estimate.reduced.ci95
