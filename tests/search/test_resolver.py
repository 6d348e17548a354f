import gc
import json
import math
import subprocess
import sys
import time
import weakref

import numpy as np
import pytest

from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.cards import parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.notation.betting import parse_betting
from regretless.games.policy import Context
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.presets import HUNL, LEDUC, LIMIT, SIX_MAX, holdem
from regretless.games.support.errors import BadInput
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.registry import load_policy
from regretless.policies.search import budget
from regretless.policies.search.hand import HandSearch, _shelf
from regretless.policies.search.policy import SearchPolicy
from regretless.policies.search.resolver import Resolver
from regretless.policies.sparring.baselines import AlwaysCall, RandomPlayer
from tests.support import ROOT, run_json, view_from

QUICK = Context.seeded(1, think=0.08)
RIVER = "0:0:r300c/cc/cc/{}:AdKc|/KsTh7d/4c/2s"


def river_resolver():
    return Resolver(BlueprintPolicy(), turn=False)


@pytest.fixture
def solves(monkeypatch):
    """Each spot that goes to the solver, with its solution."""
    seen, run = [], HandSearch.run

    def recording(self, spot, iterations, target):
        seen.append((spot, run(self, spot, iterations, target)))
        return seen[-1][1]

    monkeypatch.setattr(HandSearch, "run", recording)
    return seen


@pytest.mark.parametrize(
    ("view", "think"),
    [
        (view_from(RIVER.format("")), 0),
        (view_from(RIVER.format("")), 0.001),
        (view_from("0:0:r300c/:AdKc|/KsTh7d"), 0.9),
        (view_from("0:0:cc/:As|/Ks", LEDUC), 9),
        (view_from("0:0:fffccc/ccc/ccc/:AdKc|||||/KsTh7d/4c/2s", SIX_MAX), 9),
    ],
)
def test_the_blueprint_keeps_what_search_cannot_do(view, think):
    assert Resolver(BlueprintPolicy()).decide(view, Context.seeded(1, think)) is None


def test_a_solve_that_is_cut_short_is_not_trusted():
    class HurriedContext(Context):
        checks = iter(range(10**6))

        @property
        def cancelled(self):
            return next(self.checks) > 5

    assert river_resolver().decide(view_from(RIVER.format("")), HurriedContext.seeded(1, 1)) is None


def test_a_decision_is_a_row_of_the_strategy_and_owes_nothing_to_earlier_questions():
    view, resolver = view_from(RIVER.format("cr777")), river_resolver()
    resolver.decide(view_from(RIVER.format("cr2000")), QUICK)
    decision = resolver.decide(view, QUICK)
    _shelf.cache_clear()
    strategy = river_resolver().strategy(view._replace(hole=()), QUICK)
    row = strategy.probabilities[HOLDEM.index(view.hole)]
    assert decision.probabilities == dict(zip(strategy.actions, row, strict=True))
    assert json.loads(json.dumps(decision.reasons))["solved"] is True


def test_two_copies_of_a_policy_share_a_solve(solves):
    for seed in (1, 2):
        river_resolver().decide(view_from(RIVER.format("")), Context.seeded(seed, think=0.08))
    assert solves[0][1] is solves[1][1]


def test_live_play_keeps_no_solve_past_its_hand(solves):
    view, resolver = view_from(RIVER.format("cr555")), river_resolver()
    resolver.decide(view._replace(hand=1), QUICK)  # so that the kernels are ready
    live = Context(QUICK.rng, think=QUICK.think, deadline=time.monotonic() + 60)
    resolver.decide(view._replace(hand=2), live)
    solution = weakref.ref(solves[-1][1])
    solves.clear()
    resolver.decide(view._replace(hand=3), live)
    gc.collect()
    assert solution() is None


def test_the_ev_of_a_last_call_is_equity_times_the_pot_less_the_price():
    decision = river_resolver().decide(view_from(RIVER.format("cr777")), QUICK)
    assert decision.evs[FOLD] == 0
    assert decision.evs[CALL] == pytest.approx(decision.reasons["equity"] * 1554 - 477, abs=1)


def test_a_bet_in_the_tree_needs_no_second_solve(solves):
    resolver, first = river_resolver(), view_from(RIVER.format(""))
    resolver.decide(first, QUICK)
    checked = first.betting.after(CALL)
    assert resolver.decide(first._replace(betting=checked.after(checked.pot_raise(0.8))), QUICK)
    assert len(solves) == 1


def test_an_odd_raise_goes_into_the_tree_against_the_range_that_we_bet(solves):
    resolver, asked = river_resolver(), view_from("1:0:r300c/cc/cc/c:|AdKc/KsTh7d/4c/2s")
    before = resolver.strategy(asked, QUICK)
    bet = max(before.actions[1:], key=lambda action: before.chance_of(action).sum())
    raised = asked.betting.after(bet).after(raise_to(4567))
    assert resolver.decide(asked._replace(betting=raised), QUICK)
    (first, _), (second, again) = solves
    assert again.tree.find(raised) is not None
    expected = first.ranges[1] * (before.chance_of(bet) + 1e-4)
    assert np.allclose(second.ranges[1], expected / expected.sum())


def test_our_river_range_is_the_one_that_the_solved_turn_left(solves):
    resolver, context = Resolver(BlueprintPolicy()), Context.seeded(1, think=0.3)
    river = view_from("0:0:r1000c/r4000c/r6400c/:AdKc|/KsTh7d/4c/2s", HUNL.with_depth(100))
    turn = river.public_at(river.betting.previous.previous)
    resolver.decide(river, context)
    (at_turn, _), (at_river, _) = solves
    strategy = resolver.strategy(turn, context)
    bet = min(strategy.actions[1:], key=lambda action: abs(math.log((action.to - 4000) / 2400)))
    expected = at_turn.ranges[0] * (strategy.chance_of(bet) + 1e-4) * HOLDEM.unblocked(river.board)
    assert np.allclose(at_river.ranges[0], expected / expected.sum(), rtol=1e-3)
    assert at_river.ranges[1][HOLDEM.unblocked(river.board)].min() > 0


def test_a_review_prices_the_action_that_was_played():
    policy, view = SearchPolicy(turn=False), view_from(RIVER.format(""))
    assert raise_to(777) not in policy.decide(view, QUICK).evs
    assert policy.review(view, raise_to(777), QUICK).evs[raise_to(777)] > 0


def test_our_range_is_the_one_that_we_really_played(solves):
    view = view_from("1:0:cc/cc/cc/c:|AdKc/KsTh7d/4c/2s")
    river_resolver().decide(view, QUICK, own=AlwaysCall())
    [(subgame, _)] = solves
    assert np.ptp(subgame.ranges[1][HOLDEM.unblocked(view.board)]) < 1e-9


def test_turns_that_we_played_unsolved_are_asked_about_once_and_never_solved(solves, monkeypatch):
    own, asked = AlwaysCall(), []
    monkeypatch.setattr(own, "strategy", lambda *it: asked.append(it) or AlwaysCall().strategy(*it))
    resolver, context = Resolver(BlueprintPolicy()), Context.seeded(1, think=0.3)
    for river in ("c", "r300"):
        assert resolver.decide(view_from(f"1:0:cc/cc/cc/{river}:|AdKc/KsTh7d/4c/2s"), context, own)
    assert len(asked) == 3 and [it.root.round for it, _ in solves] == [3, 3]


def test_the_flop_is_searched_with_an_odd_bet_and_the_turn_goes_on_from_it(solves):
    policy, context = SearchPolicy(), Context.seeded(1, think=1)
    view = view_from("1:0:r300c/r777:|AsQs/KsTh7s", HUNL.with_depth(20))
    decision = policy.decide(view, context)
    assert decision.reasons["solved"] and decision.probabilities[FOLD] == 0
    calls = policy.strategy(view, context).chance_of(CALL) + 1e-4
    turn = view_from("1:0:r300c/r777c/c:|AsQs/KsTh7s/2d", view.game)
    assert policy.decide(turn, context).reasons["solved"]
    (flop, _), (later, _) = solves
    expected = flop.ranges[1] * calls * HOLDEM.unblocked(turn.board)
    assert np.allclose(later.ranges[1], expected / expected.sum(), rtol=2e-3)


@pytest.mark.parametrize("preflop", ["fffr250fc", "r250ffcff", "ffffr300c", "ffr250fcf"])
@pytest.mark.parametrize("river", ["r533", "cr533", "r533r1234"])
def test_an_odd_bet_is_searched_from_any_seats_of_a_full_table(preflop, river):
    betting = parse_betting(SIX_MAX, f"{preflop}/cc/cc/{river}")
    view = View(betting, betting.actor, parse_cards("KhKc"), parse_cards("KsTh7d4c2s"))
    assert not river_resolver().decide(view, QUICK).probabilities.get(FOLD)


def test_the_last_two_of_a_table_are_searched_with_the_dead_money_and_the_shorter_stack():
    game = holdem([9_000, 50_000, 700, 9_000], 50, 100)
    view = view_from("1:0:cccc/cccc/cccc/ccr300ff:|AdKc||/KsTh7d/4c/2s", game)
    decision = river_resolver().decide(view, QUICK)
    assert decision.evs[CALL] == pytest.approx(decision.reasons["equity"] * 800 - 200, abs=1)
    assert list(decision.evs) == [FOLD, CALL, raise_to(50_000)]


@pytest.mark.parametrize(
    "game", [LIMIT, holdem([3_100, 1_750], 25, 50, ante=5)], ids=["limit", "casino"]
)
def test_it_plays_legally_against_a_wild_player(game):
    seats = [Seat("search", SearchPolicy(), 1, think=0.08), Seat("wild", RandomPlayer(), 2)]
    hands = list(play_hands(game, seats, 60, seed=3))
    assert seats[0].fallbacks == 0
    assert any(view.round == 3 for hand in hands for view, _ in hand.turns())


def test_more_time_buys_a_larger_tree():
    root = view_from(RIVER.format("")).betting
    poor, rich = (budget.level_for(root, seconds) for seconds in (0.02, 2))
    assert len(poor(root)) < len(rich(root))
    assert budget.iterations_in(math.inf, root, rich) > 10**6


def test_a_bad_option_is_refused():
    with pytest.raises(BadInput, match="turn must be true or false"):
        load_policy("search,turn=sometimes")


def test_advise_shows_solved_evs_and_the_grid():
    state = f"MATCHSTATE:{RIVER.format('cr777')}"
    answer = run_json("advise", state, "--policy", "search", "--think", 0.08, "--grid")
    assert answer["reasons"]["solved"] and answer["grid"]
    assert all(option["ev"] is not None for option in answer["actions"])


PROGRAM = """
import sys, time
from regretless.games.policy import Context, Strategy
from regretless.policies.search.policy import SearchPolicy
from tests.support import view_from
assert sys.modules.get("numba") is None

def solved(hand, deadline):
    context = Context.seeded(1, think=0.08)
    context.deadline = deadline
    view = view_from({state!r})._replace(hand=hand)
    return "solved" in SearchPolicy().decide(view, context).reasons
"""


def run_program(before, after):
    program = before + PROGRAM.format(state=RIVER.format("")) + after
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_on_a_live_clock_the_blueprint_answers_until_the_kernels_are_warm():
    run_program(
        "",
        "assert not solved(0, time.monotonic() + 100)\n"
        "while not solved(1, time.monotonic() + 100): time.sleep(0.5)",
    )


def test_without_numba_the_blueprint_answers():
    said = run_program(
        "import sys; sys.modules['numba'] = None", "assert not solved(0, float('inf'))"
    )
    assert "search is off" in said
