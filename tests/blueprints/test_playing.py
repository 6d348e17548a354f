"""Blueprints at real tables: odd bets, odd stacks and other chip scales."""

import random
from dataclasses import replace

import numpy as np
import pytest

from regretless.bot.dealing import play_hand
from regretless.bot.seat import Seat
from regretless.games.policy import Context, Decision, Policy
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, LIMIT, SIX_MAX, holdem
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.errors import BadInput
from regretless.policies.artefact import SHIPPED
from regretless.policies.blueprint.library import shipped_name
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.menu import load_menu
from regretless.policies.solving.ranges import track_range
from regretless.policies.solving.translation import chance_of_smaller, map_size
from tests.support import view_from


class OddSizes(Policy):
    def decide(self, view, context):
        size = float(np.exp(context.rng.uniform(-4, 2)))
        return Decision({CALL: 1.0} | {view.pot_raise(size): 1.0})


def mix(state, game=HUNL, seeds=40):
    """The blueprint's play over many mappings of the off-tree bets."""
    view, policy, total = view_from(state, game), BlueprintPolicy(), {}
    for seed in range(seeds):
        for action, chance in policy.decide(view, Context.seeded(seed)).probabilities.items():
            total[action] = total.get(action, 0) + chance / seeds
    return total


def test_the_pseudo_harmonic_mapping():
    assert chance_of_smaller(0.25, 0, 1) == pytest.approx(0.6)
    assert map_size(0.25, [0, 1]) == (0, 0.6)
    assert [map_size(size, [0.5, 1]) for size in (0.1, 0.5, 1, 9)] == [
        (0, 1),
        (0, 1),
        (0, 0),
        (1, 1),
    ]


def test_an_off_tree_bet_is_mapped_by_the_seed_with_the_right_frequency():
    view, policy = view_from("0:0:r230:AsKd|"), BlueprintPolicy()
    nodes = [policy.locate(view, Context.seeded(seed))[1] for seed in range(1000)]
    assert nodes[7] == policy.locate(view, Context.seeded(7))[1]
    follower, _ = policy.locate(view, Context.seeded(0))
    root = follower.node(0)
    smaller, larger = (root.sizes[node - root.first_child] for node in (min(nodes), max(nodes)))
    share = nodes.count(min(nodes)) / len(nodes)
    assert share == pytest.approx(chance_of_smaller(0.65, smaller, larger), abs=0.05)


@pytest.mark.parametrize(
    "betting",
    [
        "r210c/r420c/r900c/r1900",
        "r251r777c/r1001r1777r3001c/r3111r3333r4444c/r4555r4666r4777r4888r4999",
        "r900r4000c/r9900c/cc/r10000",
        "r300c/cc/r9000c/r9100",
    ],
)
def test_the_nuts_can_still_raise_after_odd_bets(betting):
    chances = mix(f"1:0:{betting}:|AsKs/QsJsTs/2d/7h")
    assert not chances.get(FOLD)
    assert sum(chance for action, chance in chances.items() if action.kind == "r") > 0.5


def test_a_tiny_bet_does_not_fold_a_pair_and_a_huge_one_folds_air():
    assert mix("0:0:r300r900c/r1800c/cc/cr1900:7c7d|/Ks9h4d/2c/Qs").get(FOLD, 0) < 0.2
    assert mix("0:0:r300c/cr19000:7c2d|/Ks9h4s")[FOLD] > 0.95


@pytest.mark.parametrize("board", ["Ks9h4d/2c/Qs", "7h8h9h/2c/2d", "AsAd5c/Jh"])
@pytest.mark.parametrize("stacks", [(20_000, 20_000), (20_000, 90_000), (90_000, 20_000)])
def test_a_bluff_all_in_breaks_even_on_every_board(board, stacks):
    betting = "r300c/" + "cc/" * board.count("/") + "r20000"
    game = replace(HUNL, stacks=stacks)
    view, policy = view_from(f"1:0:{betting}:|3c3d/{board}", game), BlueprintPolicy()
    context = Context.seeded(1)
    calls, range_ = (
        policy.strategy(view, context).chance_of(CALL),
        track_range(policy, view, 1, context),
    )
    assert 0.9 < calls @ range_ / (600 / 20_300) < 1.5
    rates = win_rates(game, view.board)
    assert rates[calls > 0].min() >= rates[calls < 1].max() - 0.03
    assert policy.decide(view, context).probabilities == {FOLD: 1, CALL: 0}


@pytest.mark.parametrize("cards", ["Tc2d/AsKdQh/Jc/3s", "3c2d/AsKdQh/Jc/Th", "As2s/Ks9s4s/2c/Qd"])
def test_the_nuts_call_an_all_in_however_common_they_are(cards):
    assert mix(f"1:0:r300c/cc/cc/r20000:|{cards}", seeds=1)[CALL] == 1


@pytest.mark.parametrize(("sizes", "hands"), [([2], 200), (range(3, 11), 40)])
def test_it_plays_legally_at_any_table_and_answers_alike_for_a_whole_range(sizes, hands):
    rng, policy = random.Random(1), BlueprintPolicy()
    seats = [Seat("blueprint", policy, 1), Seat("odd", OddSizes(), 2)]
    seats += [Seat(f"seat {at}", rng.choice([policy, OddSizes()]), at) for at in range(3, 11)]
    for number in range(hands):
        players = rng.choice(sizes)
        stacks = [int(np.exp(rng.uniform(2, 10))) for _ in range(players)]
        game = holdem(stacks, 10, 20, rng.choice([0, 0, 2]), rng.choice(["acpc", "casino"]))
        if players > 3 and rng.random() < 0.2:
            straddled = (10, 20, 40, *game.blinds[3:])
            game = replace(game, blinds=straddled, first_player=(3, 0, 0, 0), min_bet=20)
        order = rng.sample(seats[:players], players)
        for view, _ in play_hand(game, order, shuffled_deal(game, rng), number).turns():
            actions, chances = policy.strategy(view, seats[0].context)
            row = dict(zip(actions, chances[game.holdings.index(view.hole)], strict=True))
            decided = policy.decide(view, seats[0].context).probabilities
            assert row == pytest.approx(dict.fromkeys(actions, 0) | decided)
            assert all(map(view.betting.allows, actions))
            assert np.allclose(chances.sum(axis=1), 1) and chances.min() > -1e-9
    assert not any(seat.fallbacks for seat in seats)


def test_the_chip_scale_and_the_numbering_of_positions_do_not_matter():
    usual = mix("0:0:r300c/:AsJd|/Jh7c2d")
    tenfold = mix("0:0:r3000c/:AsJd|/Jh7c2d", holdem([200_000] * 2, 500, 1000))
    assert {it._replace(to=it.to * 10): chance for it, chance in usual.items()} == tenfold
    mirrored = replace(HUNL, blinds=(50, 100), first_player=(0, 1, 1, 1))
    assert mix("1:0:r300c/:|AsJd/Jh7c2d", mirrored) == usual


@pytest.mark.parametrize(
    ("stacks", "name"),
    [
        ([99_000, 25_000], "hunl-200"),
        ([9000, 50_000], "hunl-100"),
        ([3000, 3000], "hunl-40"),
        ([1300, 9000], "hunl-15"),
        ([9000, 830], "push-fold-8"),
        ([70, 9000], "push-fold-2"),
        ([50_000, 9000, 300], "6max-100"),
        ([1100] * 9, "6max-12"),
    ],
)
def test_the_effective_stack_picks_the_blueprint(stacks, name):
    assert shipped_name(holdem(stacks, 50, 100)) == name


def test_short_stacks_push_or_fold_but_can_answer_a_limp():
    short = HUNL.with_depth(8)
    assert set(map(str, mix("1:0::|Kd9c", short))) == {"f", "r800"}
    assert mix("0:0:c:AdAc|", short).get(CALL, 0) < 1
    assert mix("0:0:r800:7d2c|", short)[FOLD] > 0.95


def test_a_blueprint_says_which_game_it_is_for():
    with pytest.raises(BadInput, match=r"limit\.npz is for 2-player limit hold'em, not"):
        BlueprintPolicy(SHIPPED / "limit.npz").prepare(HUNL)
    with pytest.raises(BadInput, match="no shipped blueprint fits"):
        BlueprintPolicy().prepare(replace(SIX_MAX, raise_sizes=(100, 100, 200, 200)))
    assert all(BlueprintPolicy().fits(game) for game in (KUHN, LEDUC, LIMIT))


def test_shipped_artefacts_stay_within_their_budget():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 38_000_000


def test_a_menu_from_a_file(tmp_path):
    path = tmp_path / "menu.toml"
    streets = "".join(f"{street} = [[0.25, 2], []]\n" for street in ("flop", "turn", "river"))
    path.write_text(f"preflop = [[1]]\n{streets}", encoding="utf-16")
    actions = load_menu(str(path))(view_from("0:0:r300c/:AsKd|/2c3c4c").betting)
    assert list(map(str, actions)) == ["c", "r450", "r1500", "r20000"]
    path.write_text(f"preflop = [1]\n{streets}")
    with pytest.raises(BadInput, match="preflop needs lists"):
        load_menu(str(path))
