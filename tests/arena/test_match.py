from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from regretless.bot.arena.entrants import Entrant
from regretless.bot.arena.intervals import SequentialTest, anytime_radius
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.results import difference
from regretless.bot.arena.tournament import run_tournament
from regretless.games.cards import parse_cards
from regretless.games.rules.deals import Deal
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, holdem
from regretless.games.support.errors import BadInput
from regretless.games.support.intervals import RunningMean
from regretless.policies.registry import load_policy
from regretless.policies.solving.best_response import expected_value
from tests.arena.players import Moody, SlowLearner, spec


def logged(match):
    hands = []
    return run_match(match, sink=hands.append), hands


@pytest.mark.parametrize("seats", [2, 3, 10])
def test_each_policy_holds_each_hand_of_a_deal_once(seats):
    game = holdem([2000] * seats, 50, 100)
    result, hands = logged(Match(game, ["random"] * seats, 3 * seats - 1, seed=1))
    assert [hand.number for hand in hands] == list(range(3 * seats)) == list(range(result.hands))
    held = Counter(
        (name, hole, it.holes)
        for it in hands
        for name, hole in zip(it.names, it.holes, strict=True)
    )
    assert len(held) == 3 * seats * seats
    assert len({hand.holes for hand in hands}) == 3
    assert sum(score.mbb_per_hand for score in result.scores) == pytest.approx(0, abs=1e-6)
    for score in result.scores:
        won = np.mean([hand.net[hand.names.index(score.name)] for hand in hands])
        assert score.raw_mbb_per_hand == pytest.approx(10 * won)


def test_the_interval_covers_the_true_value_on_leduc():
    true = 1000 * expected_value(load_policy("random"), load_policy("raise"), LEDUC)
    runs = [Match(LEDUC, ["random", "raise"], 100, seed, aivat=False) for seed in range(60)]
    scores = [run_match(match).scores[0] for match in runs]
    assert sum(abs(it.mbb_per_hand - true) <= it.ci95 for it in scores) >= 53
    assert sum(abs(it.mbb_per_hand - true) <= it.ci95 / 2 for it in scores) <= 50


def test_a_learner_plays_whole_matches_and_starts_each_afresh():
    match = Match(HUNL, [spec("SlowLearner", after=10), "raise"], 120, 1, match_hands=20)
    result = run_match(replace(match, aivat=False))
    curves = result.by_match(0)
    assert curves.shape == (3, 20)
    assert (curves[:, :10] == -750).all()
    assert (curves[:, 10:] == 0).all()  # it calls down, and duplicate deals cancel


def test_the_interval_of_a_learner_is_over_matches():
    """Its hands look alike within a match, so an interval over hands would be far too narrow."""
    match = Match(KUHN, [Entrant("moody", Moody), "raise"], 120, 0, match_hands=10, aivat=False)
    scores = [run_match(replace(match, seed=seed)).scores[0] for seed in range(30)]
    assert sum(abs(score.mbb_per_hand + 500) <= score.ci95 for score in scores) >= 24
    assert np.mean([score.ci95 for score in scores]) > 250


def test_a_lone_match_of_a_learner_has_an_interval_that_allows_for_drift():
    result = run_match(Match(KUHN, [Entrant("slow", SlowLearner), "raise"], 200, 1, aivat=False))
    assert result.matches == [100]
    assert result.scores[0].ci95 > 3 * RunningMean.of(result.by_deal[:, 0]).ci95


@pytest.mark.parametrize(
    ("hands", "blocks"), [(6000, [3000]), (10_000, [1000] * 5), (60_000, [3000] * 10)]
)
def test_learners_play_one_match_or_at_least_five(hands, blocks):
    assert Match(KUHN, [spec("Moody"), "call"], hands, 1).blocks == blocks


def test_two_runs_with_one_seed_are_paired():
    first, second = (
        run_match(Match(LEDUC, [spec(name), "random"], 300, seed=1, aivat=False))
        for name in ("Quirky", "Tweaked")
    )
    gain, radius = difference(first, second)
    assert gain == pytest.approx(first.scores[0].mbb_per_hand - second.scores[0].mbb_per_hand)
    assert 0 < radius < 0.7 * np.hypot(first.scores[0].ci95, second.scores[0].ci95)


def test_deals_can_come_from_a_schedule():
    def aces_first(game, seed, index, rotation):
        return Deal((parse_cards("AsAh"), parse_cards("7c2d")), parse_cards("KdQc9s5h3c"))

    result, hands = logged(Match(HUNL, ["call", "call"], 6, 1, deals=aces_first))
    assert result.method == "equity"
    assert [hand.net for hand in hands] == [(100, -100)] * 6


def test_progress_only_rises_and_ends_with_the_last_hand():
    heard = []
    match = Match(KUHN, ["raise", "fold"], 40, 1, aivat=False)
    run_match(match, progress=lambda *update: heard.append(update))
    counts = [hands for hands, _ in heard]
    assert counts == sorted(counts) and counts[0] == 2
    assert heard[-1] == (40, "+1,000 mbb/hand")


def test_ctrl_c_keeps_the_finished_blocks():
    def interrupt(hands, note):
        if hands > 100:
            raise KeyboardInterrupt

    result = run_match(Match(KUHN, ["random", "call"], 640, 1, aivat=False), progress=interrupt)
    assert (result.interrupted, result.hands) == (True, 100)


def test_ctrl_c_before_any_result_says_so(caplog):
    def interrupt(hands, note):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_match(Match(KUHN, ["random", "call"], 640, 1, aivat=False), progress=interrupt)
    assert "no result: interrupted within the first block" in caplog.text


def test_the_anytime_interval_survives_being_looked_at():
    def ever_misses(samples, radius_of):
        seen = RunningMean()
        return any(seen.add(sample) or abs(seen.mean) > radius_of(seen) for sample in samples)

    runs = np.random.default_rng(0).normal(size=(300, 150)).tolist()
    assert sum(ever_misses(run, anytime_radius) for run in runs) <= 0.05 * len(runs)
    assert sum(ever_misses(run, lambda seen: seen.ci95) for run in runs) > 0.25 * len(runs)


@pytest.mark.parametrize(
    ("policies", "verdict"),
    [(["raise", "fold"], "better"), (["fold", "raise"], "worse"), (["random"] * 2, "not better")],
)
def test_a_sequential_match_stops_when_it_is_settled(policies, verdict):
    test = SequentialTest(margin=400)
    result = run_match(Match(KUHN, policies, 100_000, 1, aivat=False, sequential=test))
    assert result.verdict == verdict
    assert result.hands < 4000


def test_a_few_blocks_that_agree_do_not_settle_it_where_pots_are_large():
    """These two tie on every duplicate deal, but so would two who differ in one rare spot."""
    test = SequentialTest(margin=50)
    result = run_match(Match(HUNL, ["raise", "call"], 1400, 1, aivat=False, sequential=test))
    assert not result.by_deal.any()
    assert result.verdict is None


def test_a_tournament_has_every_pairing_once():
    def play(table, seed):
        return run_match(Match(HUNL, table, 20, seed, aivat=False))

    result = run_tournament(["raise", "fold", "fold"], 2, 1, play)
    raiser, _, second = result.standings
    assert (result.hands, raiser.overall.mean) == (60, 750)
    assert second.against == {"raise": (-750, 0), "fold": (0, 0)}


def test_the_policies_must_fill_the_table():
    with pytest.raises(BadInput, match="needs 2 policies, not 3"):
        Match(HUNL, ["call"] * 3, 10, 1)
