import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

from regretless import CALL, FOLD, Betting, Context, View, parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.rules.presets import holdem
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.ranges import track_range

SENSE = tomllib.loads(Path(__file__).with_name("poker_sense.toml").read_text())
ALL_INS = SENSE["all_ins"]


def view_after(line, stacks, ante=0, board=""):
    """None where the stacks are too short for the line."""
    betting = Betting(holdem([100 * it for it in stacks], 50, 100, round(100 * ante)))
    for word in line.split():
        if word in "fc":
            betting = betting.after(FOLD if word == "f" else CALL)
        elif not betting.max_raise:
            return None
        elif word[0] == "p":
            betting = betting.after(betting.pot_raise(float(word[1:])))
        else:
            betting = betting.after(
                betting.nearest_raise(1e9 if word == "a" else 100 * float(word))
            )
        if betting.finished:
            return None
    return View(betting, betting.actor, (), parse_cards(board.replace(" ", "")))


def holding(text):
    return HOLDEM.index(parse_cards(text))


@pytest.mark.parametrize("ante", [0, 0.25])
@pytest.mark.parametrize("depth", ALL_INS["depths"])
def test_no_holding_calls_an_all_in_while_a_clearly_better_one_folds(depth, ante):
    preflop = {"board": "", "lines": ALL_INS["preflop_lines"], "chains": ALL_INS["preflop_chains"]}
    spots = [
        (line, view, spot["chains"])
        for spot in (preflop, *ALL_INS["boards"])
        for line in spot["lines"]
        for others in (0, 4)
        if (view := view_after("f " * others + line, [depth] * (2 + others), ante, spot["board"]))
    ]
    assert len(spots) >= 20
    for line, view, chains in spots:
        stays = 1 - BlueprintPolicy().strategy(view, Context.seeded(1)).chance_of(FOLD)
        for chain in chains:
            for better, worse in pairwise(chain.split()):
                where = (view.game.players, line, better, worse)
                assert stays[holding(better)] > 0.97 or stays[holding(worse)] < 0.03, where


@pytest.mark.parametrize("case", SENSE["case"], ids=[case["why"] for case in SENSE["case"]])
def test_poker_sense(case):
    view = view_after(case["line"], case["stacks"], case.get("ante", 0), case.get("board", ""))
    policy, context = BlueprintPolicy(), Context.seeded(1)
    actions, chances = policy.strategy(view, context)
    if "hole" in case:
        mix = chances[holding(case["hole"])]
    else:
        mix = track_range(policy, view, view.position, context) @ chances
    for kind in case.keys() & {"fold", "call", "raise"}:
        least, most = case[kind]
        share = sum(it for action, it in zip(actions, mix, strict=True) if action.kind == kind[0])
        assert least - 0.01 <= share <= most + 0.01


def test_a_rare_all_in_is_called_with_high_cards_and_not_with_small_suited_ones():
    view = view_after("f f f a f", [20] * 6, 0, "")
    folds = BlueprintPolicy().strategy(view, Context.seeded(1)).chance_of(FOLD)
    good, bad = ("AsTh", "As9s", "KsJs"), ("6s4s", "8s6s", "Ks5s")
    found = [folds[holding(it)] for it in good + bad]
    assert found == pytest.approx([0, 0, 0, 1, 1, 1], abs=0.01)
