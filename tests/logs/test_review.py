from dataclasses import replace

from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.bot.study.review import review
from regretless.games.policy import Decision, Policy
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.presets import HUNL
from regretless.policies.sparring.baselines import AlwaysCall, RandomPlayer
from tests.logs.hands import hand_of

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


def reviewed(hands, policy, **options):
    return review(hands, "Bob", policy, **options).to_json()


def test_a_policy_never_disagrees_with_its_own_play():
    seats = [Seat(name, RandomPlayer(), seed) for seed, name in enumerate(["Ann", "Bob"])]
    result = reviewed(play_hands(HUNL, seats, 200, seed=1), RandomPlayer())
    assert result["decisions"] > 200 and result["disagreements"] == 0


def test_an_action_mixed_in_is_no_mistake_whatever_its_ev():
    policy = Fixed({FOLD: 0.02, raise_to(250): 0.98}, {raise_to(250): 900})
    assert reviewed([OPEN_FOLD, OPEN_RAISE], policy)["disagreements"] == 0


def test_a_far_larger_raise_is_another_action():
    [spot] = reviewed([OPEN_RAISE], Fixed({raise_to(20_000): 1}))["spots"]
    assert (spot["played"], spot["ev_loss_bb"]) == ("raise to 300", None)


def test_the_costliest_come_first_and_estimates_are_marked():
    mix, evs = {CALL: 1}, {CALL: 400, raise_to(300): 350}
    result = reviewed([OPEN_RAISE, OPEN_FOLD], Fixed(mix, evs))
    assert [(it["hand"], it["ev_loss_bb"], it["estimate"]) for it in result["spots"]] == [
        (1, 4, True),
        (2, 0.5, True),
    ]
    [group] = result["groups"]
    assert (group["street"], group["position"], group["ev_loss_bb"]) == ("preflop", "BTN", 4.5)
    [worst] = reviewed([OPEN_RAISE, OPEN_FOLD], Fixed(mix, evs, {"solved": True}), top=1)["spots"]
    assert (worst["hand"], worst["estimate"]) == (1, False)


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
