"""From a venue's account of a hand to ours, with no socket involved."""

import random

import pytest

from regretless.adapters.venues.chipzen.hands import History
from regretless.adapters.venues.common.hands import (
    Blinds,
    Lineup,
    Mismatch,
    SeatAction,
    Snapshot,
    approximate_hand,
)
from regretless.adapters.venues.common.notation import format_action, parse_actions
from regretless.adapters.venues.common.offers import Offer, Reply
from regretless.games.notation.betting import format_betting, parse_betting
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from tests.venues.mocks.server import Mock

STAKES = Blinds(50, 100)


def history(*entries):
    return History(
        [dict(zip(("seat", "action", "amount", "phase"), it, strict=False)) for it in entries]
    )


def test_seats_with_gaps_become_positions_from_the_button():
    seating = Lineup.of({0: 900, 1: 0, 3: 700, 5: 800}, 3, STAKES, {0: "a", 3: "a", 5: "b"})
    assert seating.seats == (5, 0, 3)
    assert seating.game.stacks == (800, 900, 700)
    assert seating.names == ("b", "a seat 0", "a seat 3")


def test_street_amounts_become_totals():
    moves = [SeatAction(0, "raise_to", 300), SeatAction(1, "call"), SeatAction(1, "raise_to", 200)]
    moves += [SeatAction(0, "raise_by", 600), SeatAction(1, "all_in"), SeatAction(0, "all_in")]
    betting = Lineup.of({0: 2000, 1: 3000}, 0, STAKES, {}).replay(moves)
    assert format_betting(betting) == "r300c/r500r900r3000c//"


def test_a_raise_that_casino_rules_forbid_is_still_followed():
    seating = Lineup.of({0: 9000, 1: 1200, 2: 9000}, 0, STAKES, {})
    moves = [
        SeatAction(0, "raise_to", 1000),
        SeatAction(1, "all_in"),
        SeatAction(2, "call"),
        SeatAction(0, "all_in"),
    ]
    assert format_betting(seating.replay(moves)) == "r1000r1200cr9000"


def test_a_player_who_leaves_folds_when_the_turn_comes():
    seating = Lineup.of(dict.fromkeys(range(3), 1000), 0, STAKES, {})
    assert format_betting(seating.replay([SeatAction(1, "fold"), SeatAction(0, "call")])) == "cf"
    with pytest.raises(Mismatch, match="out of turn"):
        seating.replay([SeatAction(1, "call")])


@pytest.mark.parametrize("call", [200, 300])
def test_a_chipzen_call_may_be_the_chips_added_or_the_total(call):
    posts = (0, "post_small_blind", 50, "preflop"), (1, "post_big_blind", 100, "preflop")
    hand = history(*posts, (0, "raise", 300, "preflop"), (1, "call", call, "preflop"))
    assert hand.paid(pot=600) == {0: 300, 1: 300}
    with pytest.raises(Mismatch):
        hand.paid(pot=601)


@pytest.mark.parametrize(("small", "big"), [(200, 130), (70, 400)])
def test_a_short_post_does_not_lower_the_level(small, big):
    hand = history((0, "post_small_blind", small), (1, "post_big_blind", big))
    stacks = {0: 70, 1: 19_930} if small == 70 else {0: 19_870, 1: 130}
    assert hand.stakes(stacks, earlier=STAKES) == Blinds(200, 400)


def test_an_approximate_hand_keeps_the_turn_and_nearly_always_the_stack_price_and_pot():
    house, rng, spots, exact, near_pots = Mock(seed=1), random.Random(1), 0, 0, 0
    for _ in range(300):
        stacks = {seat: rng.randint(3000, 20_000) for seat in range(rng.randint(2, 6))}
        seating = Lineup.of(stacks, 0, STAKES, {})
        real, seats = Betting(seating.game), seating.seats
        while not real.finished:
            behind = {seat: real.behind(at) for at, seat in enumerate(seats)}
            bets = {seat: max(real.put[at] - real.round_base, 0) for at, seat in enumerate(seats)}
            folded = {seat for at, seat in enumerate(seats) if at not in real.unfolded}
            table = Snapshot(
                seats[real.actor], 0, STAKES, real.round, real.pot, behind, bets, folded
            )
            _, told = approximate_hand(table, {})
            assert (told.round, told.actor) == (real.round, real.actor)
            spots += 1
            exact += (told.to_call, told.behind(told.actor)) == (real.to_call, behind[table.seat])
            near_pots += abs(told.pot - real.pot) <= 0.2 * real.pot
            real = real.after(house.house_action(real))
    assert min(exact, near_pots) > 0.9 * spots


@pytest.mark.parametrize(
    ("offer", "action", "reply"),
    [
        (("check raise", 100, 19_700), raise_to(700), Reply("raise", 400)),
        (("check raise", 100, 19_700), raise_to(20_000), Reply("raise", 19_700)),
        (("check raise all_in", 100, 19_700), raise_to(20_000), Reply("all_in")),
        (("fold call raise", 900, 600), raise_to(400), Reply("raise", 600)),
        (("fold call", 900, 600), raise_to(1000), Reply("call")),
        (("fold all_in", 0, 0), CALL, Reply("all_in")),
        (("fold check", 0, 0), FOLD, Reply("check")),
    ],
)
def test_the_venues_offer_has_the_last_word(offer, action, reply):
    names, least, most = offer
    flop = parse_betting(HUNL, "r300c/")
    assert Offer(frozenset(names.split()), least, most).reply(flop, action) == reply


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("b200b1250c/kb750b18650b18750", "r200r1250c/cr2000r19900r20000"),
        ("b200b1103c/b940c/b778b6957b13136b17957", "r200r1103c/r2043c/r2821r9000r15179r20000"),
        ("b20000c///", "r20000c///"),
        ("b20000c", "r20000c///"),
        ("ck", "cc/"),
    ],
)
def test_slumbots_actions(text, ours):
    betting = parse_actions(text)
    assert format_betting(betting) == ours
    assert "".join(format_action(*step) for step in betting.steps()) == text.replace("/", "")


@pytest.mark.parametrize("text", ["b150", "x", "b", "ff"])
def test_impossible_slumbot_actions_are_refused(text):
    with pytest.raises(BadInput):
        parse_actions(text)
