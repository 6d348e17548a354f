"""The two ways to classify, and the measures of them."""

import math

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from regretless.coequal.classifying import Settings, classify
from regretless.coequal.methods import affinity
from regretless.coequal.methods.bins import PAPER_EDGES, choose_edges
from regretless.coequal.methods.cohesion import ckl
from regretless.coequal.methods.patterns import Games
from regretless.coequal.methods.staged import Stages
from regretless.games.support.errors import BadInput
from tests.coequal.support import planted, records_of


def staged(records, **stages):
    return classify(records, Settings(stages=Stages(**stages), check=False))


@pytest.mark.parametrize("sizes", [[20] * 10, [5, 10, 15, 20, 30, 40, 60, 80, 100, 140]])
def test_planted_classes_are_recovered(sizes):
    records, truth = planted(sizes)
    assert adjusted_rand_score(truth, staged(records).labels()) >= 0.9


def test_classes_that_differ_only_in_shape_are_told_apart():
    rng = np.random.default_rng(0)
    shapes = ([-12, 12], [-24, 0, 0, 0, 0, 0, 0, 24])  # both have mean 0 and deviation 12
    records = records_of(*(rng.choice(shapes[at % 2], 50) for at in range(60)))
    assert adjusted_rand_score([0, 1] * 30, staged(records, classes=2).labels()) == 1


def test_clusters_cut_by_blocks_are_mended(monkeypatch):
    monkeypatch.setattr(affinity, "BLOCK", 40)
    records, truth = planted([100] * 3, plays=200)
    found = staged(records, classes=3)
    assert found.outcomes["staged"].grouping.clusters == 3
    assert adjusted_rand_score(truth, found.labels()) == 1


def test_ckl_matches_a_case_worked_on_paper():
    """Class 0 has (1/2, 1/2) and (1/4, 3/4) about their mean (3/8, 5/8); class 1 has one member.

    1/2 ln(4/3) + 1/2 ln(4/5) = 0.03227 and 1/4 ln(2/3) + 3/4 ln(6/5) = 0.03537. Their mean is
    0.03382, and class 1 has 0, so the mean over the classes is 0.01691.
    """
    records = records_of([-1] * 6 + [1] * 6, [-1] * 3 + [1] * 9, [-1] * 12)
    found = classify(records, Settings(edges="0", stages=Stages(classes=2), check=False))
    assert found.labels() == [1, 1, 0]
    assert found.to_json()["ckl"] == pytest.approx(0.01691, abs=2e-5)


def test_an_empty_bin_gives_a_finite_divergence():
    divergence = ckl(np.array([[1.0, 0.0]]), np.array([0]), np.array([[0.0, 1.0]]))
    assert divergence == pytest.approx(math.log(10_001) / 1.0002)


def test_a_rare_class_survives_beside_a_common_one():
    records, truth = planted([6, 6, 600], plays=30)
    assert adjusted_rand_score(truth, staged(records, classes=3).labels()) >= 0.9


@pytest.mark.parametrize(
    ("mean", "deviation", "name"),
    [
        (6.5, 7, "even, low deviation"),
        (6.6, 7, "better, low deviation"),
        (0, 7.1, "even, high deviation"),
        (-6.5, 45, "worse, high deviation"),
        (-23.5, 35, "much worse, low deviation"),
        (60.5, 90, "much better, high deviation"),
        (-60.5, 20, None),
        (0, 1, None),
        (0, 21.1, None),
    ],
)
def test_statistical_ranges_are_closed_above(mean, deviation, name):
    records = records_of([mean - deviation, mean + deviation] * 5, [-3, 3] * 5)
    found = classify(records, Settings("statistical", check=False)).classes
    assert next((it.name for it in found.classes if "deal 0" in it.deals), None) == name


def test_a_statistical_centre_is_the_member_nearest_the_middle():
    records = records_of([-7, 7] * 5, [-4, 4] * 5, [-2, 2] * 5)
    grouping = classify(records, Settings("statistical")).outcomes["statistical"].grouping
    assert grouping.centres()[4].tolist() == grouping.patterns.histograms[1].tolist()


def test_bins_are_closed_on_the_left():
    games = Games(np.zeros(4, dtype=int), np.array([-12_288, -6, 6, 120]))
    histogram = games.summary(np.array(PAPER_EDGES[10])).histograms[0]
    assert np.flatnonzero(histogram).tolist() == [0, 3, 4, 9]


def test_fitted_bins_are_all_used_and_set_the_big_pots_apart():
    scores = np.concatenate([[-1] * 5000, [0.5] * 5000, np.arange(-20, 20), [-200, 200] * 20])
    edges = choose_edges(scores, "holdem", 10)
    assert len(set(np.searchsorted(edges, scores, side="right"))) == 10
    assert edges[0] < -20 and edges[-1] > 19


def test_held_out_games_bear_out_real_classes_and_not_noise():
    real, _ = planted([10] * 10, plays=90)
    noise = records_of(*np.random.default_rng(0).permutation(real.scores).reshape(100, -1))
    good, bad = (classify(it, Settings()).outcomes["staged"].held_out for it in (real, noise))
    assert good.games == 3000 and good.borne_out > 0.9 and good.explained > 0.3
    assert bad.borne_out < 0.3 and bad.explained < 0.01


def test_patterns_played_seldom_are_left_out():
    found = staged(records_of([6] * 10, [6] * 9, [-12] * 10), classes=2)
    assert found.labels() == [1, None, 0] and found.classes.left_out == 1


def test_a_preference_that_gives_too_few_clusters_is_halved():
    grouping = staged(planted([15] * 4)[0], classes=8).outcomes["staged"].grouping
    assert len(set(grouping.labels)) == 8 and -0.8 < grouping.preference < 0


def test_patterns_that_are_all_alike_make_one_class_and_a_warning(caplog):
    assert staged(records_of(*[[-6, 6] * 5] * 12)).labels() == [0] * 12
    assert "too few patterns have different histograms" in caplog.text


def test_too_few_patterns_are_said_plainly():
    with pytest.raises(BadInput, match="too few patterns: 4 cannot make 10 classes"):
        staged(planted([2, 2])[0])
    with pytest.raises(BadInput, match="too few patterns: none of the 4 was played 10 times"):
        staged(planted([2, 2], plays=9)[0])


def test_a_failure_to_converge_is_said_plainly_and_spares_the_other_method():
    records, stages = planted([10] * 10)[0], Stages(iterations=2)
    with pytest.raises(affinity.NoConvergence, match="did not converge in 2 iterations"):
        classify(records, Settings(stages=stages))
    report = classify(records, Settings("statistical", stages=stages)).to_json()
    assert "did not converge" in report["methods"]["staged"]["error"] and report["ckl"] > 0
