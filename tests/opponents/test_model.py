import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import KMeans

from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.cards import parse_cards
from regretless.games.holdings import CLASS_OF_HOLDING
from regretless.games.rules.presets import HUNL
from regretless.games.strength import board
from regretless.games.strength.equity import equities, equity
from regretless.games.strength.win_rates import win_rates
from regretless.games.support import jit
from regretless.policies.opponents import fitting
from regretless.policies.opponents.fitting import Sample, fit
from regretless.policies.opponents.spots import Setting, Sighting, Spot
from regretless.policies.opponents.thresholds import COMMON_SENSE, SPREAD, Thresholds
from regretless.policies.opponents.types import Clusters, shipped_types
from regretless.policies.registry import load_policy
from regretless.policies.sparring.types import Style, StylePlayer

TURN = parse_cards("Ks Th 7h 4c")


@pytest.fixture(scope="module")
def sample():
    """A player with α 0.6 and β 0.8, as the other seat saw them."""
    player = StylePlayer(Style(0.99, 0.05, 0.99, 0.02, 0.6, 0.8, 0.02, 0.4, 0.5))
    bettor = StylePlayer(Style(0.99, 0.05, 0.99, 0.02, 0.3, 0.5, 0.3, 0.4, 0.6))
    hands = play_hands(HUNL, [Seat("watched", player, 1), Seat("us", bettor, 2)], 600, seed=3)
    seen = [(hand, hand.names.index("watched")) for hand in hands]
    sightings = [Sighting.of(hand.seen_by(1 - at), at) for hand, at in seen]
    assert sum(bool(it.shown) for it in sightings) < len(sightings) / 2
    return Sample([it for it in sightings if it.turns], shipped_types().holdem_drift)


def test_thresholds_are_recovered_though_folded_hands_are_never_shown(sample):
    assert Thresholds(COMMON_SENSE).alpha_and_beta(1) != pytest.approx((0.6, 0.8), abs=0.1)
    fitted = Thresholds(fit(sample, COMMON_SENSE))
    assert fitted.alpha_and_beta(1) == pytest.approx((0.6, 0.8), abs=0.05)


def test_models_that_a_refit_replaced_do_not_pile_up_their_predictions():
    spots = [Spot(Setting(1), bet, 1, 6.0, True) for bet in np.linspace(0.1, 3, 500).tolist()]
    models = [Thresholds(COMMON_SENSE) for _ in range(40)]
    tracemalloc.start()
    size = sum(it.nbytes for model in models for it in model.at(spots))
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < size / 4


def test_the_gradient_is_that_of_the_likelihood(sample):
    direction = np.random.default_rng(0).normal(size=SPREAD.shape) * SPREAD * 1e-6
    up, down = (fitting.log_likelihood(sample, COMMON_SENSE + it * direction) for it in (1, -1))
    gradient = fitting._scores(sample, fitting._explain(sample, COMMON_SENSE)).sum(axis=0)
    assert gradient @ direction[SPREAD > 0] == pytest.approx((up - down) / 2, rel=1e-4)


def test_the_live_k_means_agrees_with_scikit_learn():
    library = shipped_types()
    clusters = Clusters(library)
    for _ in range(30):
        clusters.add(np.array([100.0, 100.0, 100.0]))
    start = clusters.centres
    clusters.add(np.array([60.0, 5.0, 0.0]))
    points = np.vstack([library.windows, *clusters.live]) / library.scale
    theirs = KMeans(4, init=start / library.scale, n_init=1, tol=0).fit(points)
    assert clusters.centres == pytest.approx(theirs.cluster_centers_ * library.scale, abs=1e-3)
    assert not np.allclose(clusters.centres, library.centres, atol=1)
    assert clusters.name(np.array([90.0, 10.0, 3.0])) == "loose-passive"


@pytest.mark.parametrize("compiled", [False, True])
def test_the_quick_figures_of_a_board_match_the_exact_ones(compiled, monkeypatch):
    exact_rates, hole = win_rates(HUNL, TURN), parse_cards("Qh Jh")
    exact_equities = equities(HUNL, hole, TURN)
    board.final_strengths(HUNL, TURN)
    monkeypatch.setattr(jit, "_accelerated", compiled)
    errors = abs(board.quick_win_rates.__wrapped__(HUNL, TURN) - exact_rates)
    assert errors.mean() < 0.01
    assert errors.max() < 0.04
    quick = board.equities_of.__wrapped__(HUNL, TURN, HUNL.holdings.index(hole))
    assert quick == pytest.approx(exact_equities)


def test_a_types_artefact_can_be_given_to_the_agent(tmp_path):
    library = shipped_types()
    library._replace(centres=library.centres[::-1]).to_artefact({}).save(tmp_path / "mine.npz")
    agent = load_policy(f"agent,types={tmp_path / 'mine.npz'}")
    assert np.array_equal(agent.reader.library.centres, library.centres[::-1])


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("cards", [(), TURN, (*TURN, 0)])
def test_equities_by_group_count_blockers_for_any_number_of_holdings(cards, compiled, monkeypatch):
    monkeypatch.setattr(jit, "_accelerated", compiled)
    free, groups = HUNL.holdings.unblocked(cards), CLASS_OF_HOLDING % 3
    weights, ours = free * (1.0 + CLASS_OF_HOLDING), np.flatnonzero(free)[::400]
    met, beaten = board.against_groups(HUNL, cards, ours, weights, groups, 3)
    for row, holding in enumerate(ours):
        hole = HUNL.holdings.all[holding]
        exact = [equity(HUNL, hole, cards, weights * (groups == it)) for it in range(3)]
        assert beaten[row] / met[row] == pytest.approx(exact)
