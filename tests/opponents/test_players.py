import random

import numpy as np
import pytest

from regretless.games.policy import Context
from regretless.games.rules.actions import FOLD
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import HUNL
from regretless.games.tendencies import Tendencies, tendencies_of
from regretless.games.view import View
from regretless.policies.opponents.types import BOXES, TYPES, UNKNOWN, name_type
from regretless.policies.registry import load_policy
from tests.support import view_from

CONTEXT = Context.seeded(1)


def preflop_counts(player, opponent, hands):
    counts, shuffler, context = Tendencies(), random.Random(1), Context.seeded(1)
    for hand in range(hands):
        betting, ours = Betting(HUNL), hand % 2
        holes = shuffler.sample(HUNL.holdings.all, 2)
        while not betting.finished and betting.round == 0:
            view = View(betting, betting.actor, holes[betting.actor], ())
            decision = (player if betting.actor == ours else opponent).decide(view, context)
            betting = betting.after(decision.draw(context.rng))
        counts += tendencies_of(betting)[ours]
    return counts


@pytest.mark.parametrize("name", TYPES)
def test_a_type_falls_in_its_box_and_is_named_for_it(name):
    counts = preflop_counts(load_policy(name), load_policy("loose-aggressive"), 800)
    features, (least, most) = (counts.vpip, counts.pfr, counts.three_bet), BOXES[name]
    assert np.all(np.greater_equal(features, least) & np.less_equal(features, most)), features
    assert name_type(*features) == name


@pytest.mark.parametrize("name", TYPES)
@pytest.mark.parametrize("line", ["r{}:QsJd|", "cc/cr{}:QsJd|/2c7dKh"])
def test_a_type_folds_more_to_larger_bets(name, line):
    player = load_policy(name)
    views = [view_from(f"0:0:{line.format(total)}") for total in (200, 500, 2000, 20000)]
    folds = [player.strategy(view, CONTEXT).chance_of(FOLD).mean() for view in views]
    assert folds == sorted(set(folds))
    assert folds[-1] > 0.7


def test_a_full_table_is_judged_by_its_own_standard():
    assert name_type(22, 18, 8) == "tight-passive"
    assert name_type(22, 18, 8, seats=6) == "tight-aggressive"
    assert name_type(95, 5, None) == "loose-passive"
    assert name_type(None, None, None) == UNKNOWN
