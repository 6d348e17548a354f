from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from regretless.games.record import Origin
from regretless.games.rules.presets import HUNL, holdem
from regretless.games.strength.equity import adjusted_net
from regretless.replays.statistics.totals import Curve, HandResult, Totals
from tests.logs.hands import hand_of, random_hands

CARDS = "AsAh|KsKh/2c7d9h/3s/Kd"


def totals_of(hands):
    totals = Totals()
    for hand in hands:
        totals.add(HandResult.of(hand))
    return totals.to_json()


def test_an_all_in_is_paid_its_equity():
    turn = hand_of("cc/cc/r20000c/", CARDS)
    assert turn.net[0] == -20_000
    assert adjusted_net(turn)[0] == pytest.approx(40_000 * 42 / 44 - 20_000)
    preflop = adjusted_net(hand_of("r20000c///", CARDS))
    assert (preflop[0] + 20_000) / 40_000 == pytest.approx(0.8264, abs=0.0005)


def test_rake_and_side_pots_are_adjusted_too():
    hand = hand_of(
        "ccc/ccc/r100r300c/", "AsAh|KsKh|4c4d/2c7d9h/3s/Kd", holdem([100, 300, 300], 1, 2)
    )
    assert adjusted_net(hand)[0] == pytest.approx(300 * 38 / 42 - 100)
    assert sum(adjusted_net(replace(hand, rake=10))) == pytest.approx(-10)


def test_nothing_is_adjusted_without_cards_to_come_or_cards_to_see():
    river = hand_of("cc/cc/cc/r20000c", CARDS)
    hidden = replace(hand_of("r20000c///", CARDS), holes=((), river.holes[1]))
    assert adjusted_net(river) == river.net and adjusted_net(hidden) == hidden.net


def test_the_interval_is_students():
    hands = random_hands(60, game=HUNL)
    mbb = np.array([10 * hand.net[hand.names.index("Ann")] for hand in hands])
    [ann] = [row for row in totals_of(hands)["results"] if row["player"] == "Ann"]
    assert ann["mbb_per_hand"] == pytest.approx(mbb.mean())
    assert ann["ci95"] == pytest.approx(stats.t.ppf(0.975, 59) * stats.sem(mbb), rel=1e-3)


def test_currencies_are_never_added_together():
    chips = hand_of("r300f", "7c2d|AsKs")
    cash = replace(chips, names=("Ann", "Cy"), origin=Origin(currency="EUR", chips_per_unit=100))
    summary = totals_of([chips, cash])
    assert summary["net"] == {"Ann": None, "Bob": 100, "Cy": 1}
    anns = {row["currency"]: row["net"] for row in summary["results"] if row["player"] == "Ann"}
    assert anns == {"chips": -100, "EUR": -1}


def test_a_long_curve_is_thinned_and_stays_true():
    curve, latecomer = Curve(), Curve()
    for place in range(1, 9_002):
        curve.add(place, 2, 1)
        if 700 < place < 3_000:
            latecomer.add(place, 1)
    points, late = curve.points(9_001), dict(latecomer.points(9_001))
    assert late.keys() < {place for place, *_ in points}
    assert all(total == min(max(place - 700, 0), 2_299) for place, total in late.items())
    assert 500 < len(points) < 1_002 and (points[0][0], points[-1][0]) == (0, 9_001)
    assert all((total, adjusted) == (2 * place, place) for place, total, adjusted in points)
