import random
from itertools import product

import numpy as np
import pytest

from regretless.games.cards import parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.pots import paid_in, side_pots
from regretless.games.rules.presets import HUNL, holdem
from regretless.games.strength.equity import equities
from regretless.policies.expected_value import (
    Chances,
    Stakes,
    chances,
    expected_value,
    value_at_table,
)


def test_all_holdings_and_sizes_at_once_get_what_each_gets_alone():
    board, rng = parse_cards("KsTh7h4c2d"), np.random.default_rng(0)
    holes = [parse_cards(it) for it in ("AhQh", "KdKc", "3c3d")]
    weights, folds = rng.random(len(HOLDEM)) * HOLDEM.unblocked(board), rng.random((2, len(HOLDEM)))
    against = np.array([equities(HUNL, hole, board) for hole in holes])
    possible = np.array([HOLDEM.unblocked(hole) for hole in holes], dtype=float)
    betting, sizes = Betting(HUNL).after(raise_to(300)), np.array([[900], [20_000]])
    together = value_at_table(
        betting, sizes, {1 - betting.actor: chances(weights, against, folds, possible)}
    )
    for size, ours in np.ndindex(2, 3):
        odds = chances(weights * possible[ours], against[ours], folds[size])
        alone = expected_value(odds, Stakes(pot=400, cost=200, added=sizes.item(size) - 300))
        assert together[size, ours] == pytest.approx(alone)


def paid_out(betting, action, ends):
    """By the rules engine, if each opponent folds (0), calls and loses (1), or calls and wins."""
    us, state = betting.actor, betting.after(action)
    while not state.finished:
        state = state.after(FOLD if state.to_call and not ends[state.actor] else CALL)
    pots = [pot for pot in side_pots(state) if us in pot.contenders]
    won = sum(chips for chips, left in pots if all(ends.get(at) != 2 for at in left))
    return won - paid_in(state)[us] + paid_in(betting)[us]


def test_at_any_table_the_value_is_the_mean_payout_over_every_ending():
    rng, tried = random.Random(1), 0
    while tried < 150:
        stacks = [rng.choice([150, 400, 900, 2000]) for _ in range(rng.randint(2, 4))]
        betting = Betting(holdem(stacks, 50, 100, ante=rng.choice([0, 10])))
        for _ in range(rng.randint(0, 5)):
            if not betting.finished:
                moves = [CALL, betting.check_or_fold(), betting.pot_raise(rng.random())]
                betting = betting.after(rng.choice(moves))
        if betting.finished:
            continue
        action = rng.choice([CALL, betting.pot_raise(1), betting.pot_raise(99)])
        after, odds = betting.after(action), {}
        for at in set(betting.unfolded) - {betting.actor}:
            owes = after.put[at] < min(after.top, betting.game.all_in[at])
            fold, equity = owes * rng.random(), rng.random()
            odds[at] = Chances(fold, (1 - fold) * equity, (1 - fold) * (1 - equity))
        mean = 0
        for ending in product(range(3), repeat=len(odds)):
            ends = dict(zip(odds, ending, strict=True))
            mean += np.prod([odds[at][ends[at]] for at in odds]) * paid_out(betting, action, ends)
        assert value_at_table(betting, action.to, odds) == pytest.approx(mean), betting
        tried += 1
