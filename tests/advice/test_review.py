import json
from dataclasses import replace

import numpy as np
import pytest

from regretless.bot.dealing import deal, play_hands
from regretless.bot.seat import Seat
from regretless.bot.study.judge import Judge
from regretless.bot.study.playouts import Playouts
from regretless.bot.study.review import review
from regretless.cli.review_output import print_review
from regretless.games.cards import format_cards
from regretless.games.notation.ranges import equity
from regretless.games.policy import Context, Decision, Policy
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.presets import HUNL, SIX_MAX, holdem
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.ranges import track_range
from regretless.policies.sparring.baselines import AlwaysCall, RandomPlayer
from tests.logs.hands import hand_of, random_hands
from tests.support import view_from

OPEN_FOLD = hand_of("f", "7c2d|AsAh", number=1)
OPEN_RAISE = hand_of("r300f", "7c2d|AsAh", number=2)


class Fixed(Policy):
    def __init__(self, *decision):
        self.decision, self.views, self.heard = Decision(*decision), [], []

    def decide(self, view, context):
        self.views.append(view)
        return self.decision

    def observe(self, hand, position):
        self.heard.append((hand, len(self.views)))


def reviewed(hands, *policy, **options):
    return review(hands, "Bob", *policy, **options).to_json()


def test_a_policy_never_disagrees_with_its_own_play():
    seats = [Seat(name, RandomPlayer(), seed) for seed, name in enumerate(["Ann", "Bob"])]
    result = reviewed(play_hands(HUNL, seats, 200, seed=1), RandomPlayer())
    assert result["decisions"] > 200 and result["disagreements"] == 0


def test_an_action_mixed_in_is_no_mistake_whatever_its_ev():
    policy = Fixed({FOLD: 0.02, raise_to(250): 0.98}, {raise_to(250): 900})
    assert reviewed([OPEN_FOLD, OPEN_RAISE], policy)["disagreements"] == 0


def test_a_far_larger_raise_is_another_action():
    [spot] = reviewed([OPEN_RAISE], Fixed({raise_to(1_100): 1}))["spots"]
    assert (spot["played"], spot["ev_loss_bb"]) == ("raise to 300", None)
    assert "The size was 100% of the pot, where the policy makes it 500%" in spot["reason"]


def test_the_costliest_come_first_and_estimates_are_marked():
    mix, evs = {CALL: 1}, {CALL: 400, raise_to(300): 350}
    result = reviewed([OPEN_RAISE, OPEN_FOLD], Fixed(mix, evs))
    assert [(it["hand"], it["ev_loss_bb"], it["estimate"]) for it in result["spots"]] == [
        (1, 4, True),
        (2, 0.5, True),
    ]
    [group], [kind] = result["groups"], result["kinds"]
    assert (group["street"], group["position"], group["ev_loss_bb"]) == ("preflop", "BTN", 4.5)
    assert (kind["kind"], kind["ev_loss_bb"], result["bb_per_100"]) == ("first in", 4.5, 225)
    assert result["against"] == "the policy Fixed, with its read of the opponents"
    [worst] = reviewed([OPEN_RAISE, OPEN_FOLD], Fixed(mix, evs, {"solved": True}), top=1)["spots"]
    assert (worst["hand"], worst["estimate"]) == (1, False)


def test_an_unvalued_size_borrows_the_nearest_and_says_so():
    policy = Fixed({CALL: 1}, {CALL: 400, raise_to(250): 100, raise_to(500): 0}, {"solved": True})
    [spot] = reviewed([OPEN_RAISE], policy)["spots"]
    assert (spot["ev_loss_bb"], spot["estimate"]) == (3, True) and "nearest" in spot["assumption"]


def test_a_choice_that_is_valued_above_the_advice_is_neither_charged_nor_shown_so():
    judge = Judge(Fixed({CALL: 1}, {CALL: 400, raise_to(300): 900}))
    [verdict] = judge.verdicts(OPEN_RAISE, "Bob")
    assert not verdict.disagrees and "not clearly worse" in verdict.reason
    assert [it.ev for it in verdict.options] == [None, None]


def test_sound_play_prices_and_explains_mistakes_on_any_street_at_any_table(capsys):
    loose_call = hand_of("r250ffffc/cr400f", "|7c2d|AsAh|||/Kd9s5h", SIX_MAX, number=1)
    folded_nuts = hand_of("ffr250ffc/cc/cc/cr650f", "|AhTh|||2c2d|/Kh9h5h/3s/Jd", SIX_MAX, number=2)
    result = reviewed([loose_call, folded_nuts], think=0.2)
    river = result["spots"][0]
    [preflop] = [it for it in result["spots"] if (it["hand"], it["street"]) == (1, "preflop")]
    assert (result["against"], river["street"], river["estimate"]) == ("sound play", "river", False)
    assert river["ev_loss_bb"] > 9.5
    assert river["reason"].startswith("A call needs 30%. The hand has 100% equity")
    assert (preflop["kind"], preflop["preferred"]) == ("facing a raise", "fold")
    assert 0 < preflop["ev_loss_bb"] <= 1.5 and "playing the hand out" in preflop["assumption"]
    assert preflop["grid"]["cells"]["72o"][0] > 0.9 and preflop["grid"]["held"] == "72o"
    print_review(result)
    assert f"pot 4.0 bb, ~{preflop['ev_loss_bb']:.2f} bb lost" in capsys.readouterr().out


def test_each_loss_is_the_gap_between_two_rows_and_the_advice_is_never_clearly_worse():
    judge, mistakes = Judge(think=0), 0
    for hand in random_hands(6, seed=4):
        for verdict in judge.verdicts(hand, "Bob"):
            spot = json.loads(json.dumps(verdict.to_json(), allow_nan=False))
            [best], [played] = (
                [it["ev_bb"] for it in spot["options"] if it[key]]
                for key in ("preferred", "played")
            )
            values = [it["ev_bb"] for it in spot["options"] if it["ev_bb"] is not None]
            assert all(it <= best + 0.02 * spot["pot_bb"] for it in values)
            assert spot["ev_loss_bb"] == pytest.approx(best - played if spot["disagrees"] else 0)
            mistakes += spot["disagrees"]
    assert mistakes > 2


def test_a_played_out_call_of_an_all_in_is_worth_its_equity():
    view, context = view_from("0:0:r800:KsQd|", holdem([800] * 2, 50, 100)), Context.seeded(0)
    share = equity(view.game, view.hole, (), track_range(BlueprintPolicy(), view, 1, context))
    playouts = Playouts(BlueprintPolicy(), view, context)
    assert playouts.value(CALL) == pytest.approx(share * 1600 - 700, abs=5)
    assert playouts.value(FOLD) == 0


def test_a_call_never_loses_more_than_its_price():
    view = view_from("1:0:r250ffffc/cr525r1400r3500:|KdJc||||/6sAh6c", SIX_MAX)
    assert Playouts(BlueprintPolicy(), view, Context.seeded(0)).value(CALL) >= -view.to_call


def test_a_played_out_value_is_what_the_blueprint_wins_in_real_play():
    game, policy = holdem([1_500] * 2, 50, 100), BlueprintPolicy()
    view, context = view_from("1:0:cc/c:|KsKd/Kh7c2d", game), Context.seeded(0)
    playouts, mix = Playouts(policy, view, context), policy.decide(view, context).probabilities
    theirs, won = track_range(policy, view, 0, context) * game.holdings.unblocked(view.hole), []
    for seed in range(600):
        hole = game.holdings.all[context.rng.choice(len(theirs), p=theirs / theirs.sum())]
        hand = deal(game, seed, [format_cards(hole), "KsKd"], "Kh7c2d")
        hand = hand._replace(betting=view.betting)
        while not hand.finished:
            hand = hand.after(policy.decide(hand.view(), context).draw(context.rng))
        won.append(hand.record().net[1] + 100)
    value = sum(chance * playouts.value(action) for action, chance in mix.items())
    assert value == pytest.approx(np.mean(won), abs=3 * np.std(won) / len(won) ** 0.5)


def test_more_cores_give_the_same_review(monkeypatch):
    monkeypatch.setattr("regretless.bot.study.review._HANDS_TO_START_A_CORE", 1)
    hands = [OPEN_RAISE, OPEN_FOLD]
    assert reviewed(hands, think=0, jobs=2) == reviewed(hands, think=0)


def test_the_policy_sees_only_what_the_seat_saw():
    hand = hand_of("cc/cc/cr200f", "7c2d|AsAh/Kd9s5c/3h")
    policy = Fixed({CALL: 1})
    reviewed([hand], policy)
    assert [(view.hole, len(view.board)) for view in policy.views] == [
        (hand.holes[1], size) for size in (0, 3, 4)
    ]
    [(heard, decisions_before)] = policy.heard
    assert (heard.holes, decisions_before) == (((), hand.holes[1]), 3)


def test_hands_that_cannot_be_reviewed_are_counted_by_reason():
    unseen = replace(OPEN_FOLD, holes=((), ()))
    result = reviewed([unseen, OPEN_FOLD], AlwaysCall())
    assert (result["hands"], result["left_out"]) == (
        1,
        {"the log does not show the player's cards": 1},
    )
    [reason] = reviewed([OPEN_FOLD], Fixed({raise_to(101): 1}))["left_out"]
    assert "illegal action r101" in reason
