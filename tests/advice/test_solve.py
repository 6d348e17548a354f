import re
from dataclasses import replace

import numpy as np
import pytest

from regretless.bot.study.solve.sizes import SizeMenu, parse_sizes
from regretless.bot.study.solve.solving import solve
from regretless.bot.study.solve.start import Start
from regretless.bot.study.solve.tree_page import tree_page
from regretless.cli.solve_output import print_solved
from regretless.games.notation.ranges import parse_range
from regretless.games.support.errors import BadInput
from regretless.policies.registry import load_policy
from tests.logs.hands import hand_of
from tests.support import run_json

# Nuts or air against a bluff-catcher, with a pot to bet: a third of the bets are bluffs, and half
# of the catchers call.
POLAR = {"board": "Ks8d4c3h2d", "oop": "QQ", "ip": "KK,JTs,T9s,76s", "pot": 100, "behind": 100}
POLAR |= {"bets": "100", "target": 0.05, "jobs": 1}


def test_a_river_comes_out_as_theory_says():
    bettor = solve(**POLAR, after="check")
    assert (bettor.solver, bettor.actions) == ("exact", ["c", "r100"])
    assert bettor.frequencies[1] == pytest.approx(4.5 / 15, abs=0.01)
    assert bettor.holdings["KhKd"]["evs"] == pytest.approx([100, 150], abs=1)
    assert bettor.at("check, all-in").frequencies == pytest.approx([0.5, 0.5], abs=0.01)
    assert len(bettor.rows()) == 2 * 15


def test_the_command_answers_in_json_and_in_the_users_units():
    options = [f"--{key}={it}" for key, it in (POLAR | {"pot": 5.5, "behind": 5.5}).items()]
    answer = run_json("solve", *options, "--after", "cr5.5")
    assert (answer["player"], answer["actions"], answer["after"]) == ("oop", ["f", "c"], "cr5.5")
    assert answer["exploitability"] <= 0.0005
    assert sum(it["weight"] for it in answer["holdings"].values()) == pytest.approx(1)
    assert answer["holdings"]["QsQh"]["evs"] == pytest.approx([0, 0], abs=0.1)


def test_a_locked_player_is_exploited(capsys):
    bettor = solve(**POLAR, after="c", locks=["> check", "cr100 > fold: QQ:0.8"])
    assert bettor.frequencies[1] == pytest.approx(1, abs=0.01)
    caller = bettor.at("cr100")
    assert caller.frequencies == pytest.approx([0.8, 0.2], abs=0.01)
    print_solved(caller, parse_range("QsQh"))
    assert re.search(
        r"OOP to act \(locked\).*\nQsQh +100% +80% ", capsys.readouterr().out, re.DOTALL
    )


def test_a_stored_profile_is_followed(tmp_path):
    store = tmp_path / "profiles.sqlite"
    agent = load_policy("agent", profiles=store)
    shown = hand_of("r300c/cr900c/cr2700c/cr8100c", "7c2d|AsAh/Kd9s5c/3h/Jd")
    for number in range(100):
        agent.observe(replace(shown, number=number), 1)
    agent.close()
    wide = POLAR | {"oop": "QQ,AJo,J9o", "after": "c"}
    sound, against = solve(**wide), solve(**wide, follow="oop=Ann", profiles=store)
    assert against.at("cr100").frequencies[1] > sound.at("cr100").frequencies[1] + 0.2
    assert against.holdings["7s6s"]["probabilities"][1] < 0.05
    with pytest.raises(BadInput, match="no profile of 'Anne'"):
        solve(**wide, follow="oop=Anne", profiles=store)


def test_actions_may_be_off_the_tree_and_cross_a_street():
    river = solve(**POLAR | {"behind": 400, "target": 1}, after="check, bet 20, call / check")
    assert (len(river.subgame.board), river.to_json()["after"]) == (4, "cr20c/c")
    assert river.actions[:2] == ["c", "r160"]


def test_a_flop_in_little_time_is_solved_quickly_street_by_street():
    spot = POLAR | {"board": "Ks8d4c", "behind": 1000, "bets": [33, 75], "target": None}
    spot |= {"oop": "22+,A2+,K9+", "ip": "22+,A2s+,KT+,QT+,JTs"}
    flop = solve(**spot, think=0.6, locks=["check"])
    assert (flop.solver, flop.frequencies[0]) == ("quick", pytest.approx(1))
    assert "later streets simplified" in tree_page(flop)
    with pytest.raises(BadInput, match="holds one street"):
        flop.at("cc", "2h")
    turn = solve(**spot | {"board": "Ks8d4c2h"}, think=1, after="cr75c/")
    assert (turn.to_json()["after"], turn.betting.pot) == ("cr75c/", 250)
    assert turn.holdings["KhQh"]["weight"] > 3 * turn.holdings["Ah3d"]["weight"]


def test_a_line_implies_the_ranges():
    solved = solve(board="Ks8d4c", line="UTG raises 2.5, BB calls", think=0.4, jobs=1)
    raiser = solved.at("check").holdings
    assert "AsAh" in raiser and "7s2h" not in raiser
    assert 100 < len(raiser) < len(solved.holdings)


def test_a_line_gives_the_pot_and_positions():
    line = "CO raises 2.5, BB calls / CO checks / CO checks / CO bets pot"
    solved = solve(board=POLAR["board"], line=line, oop="QQ", ip=POLAR["ip"], bets="100", jobs=1)
    answer = solved.to_json()
    assert (answer["pot"], answer["behind"], answer["after"]) == (550, 9750, "cr550")
    assert repr(solved).startswith("<BB on Ks8d4c3h2d: fold")


def test_no_holding_plays_an_action_that_is_clearly_worse():
    rough = solve(**POLAR | {"oop": "22+,A2+", "ip": "22+,K2+", "behind": 900, "target": 20})
    for spot in (rough, rough.at("r100")):
        for it in spot.holdings.values():
            assert (
                it["evs"][np.argmax(it["probabilities"])]
                >= max(it["evs"]) - 0.02 * spot.betting.pot
            )


def test_sizes_go_by_street_and_give_way_to_the_all_in():
    start = Start.of_pot(3, 2250, 8900)
    menu = SizeMenu(1, parse_sizes("33, 75%/none/70", "--bets"), parse_sizes("70", "--raises"))

    def offered(after):
        return " ".join(map(start.spell, menu(start.play(start.root, after, ""))))

    assert [offered(it) for it in ("", "cc", "cccc")] == ["c r743 r1688", "c", "c r1575"]
    assert (offered("r743"), offered("r1688")) == ("f c r3358", "f c r8900")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"oop": "QQ,AKx"}, "--oop: 'AKx' is not a hand"),
        ({"ip": None}, "give --oop, --ip, --pot and --behind"),
        ({"board": "Ks8dKs"}, "Ks appears twice"),
        ({"bets": "0.33"}, "'0.33' in --bets is not a percentage"),
        ({"after": "cr500"}, "a raise is from r1 to r100"),
        ({"after": "check, chekc"}, "--after, at character 8"),
        ({"board": "Ks8d4c", "after": "cc"}, "the board has 4 cards, not 3"),
        ({"locks": ["c > bet: KK"]}, "--lock, in 'bet': the size must be"),
        ({"think": 1}, "not both"),
        ({"pot": float("nan")}, "must be above 0"),
        ({"line": "BTN raises 2, BB calls"}, "leave out --pot"),
        ({"board": "Ks8d4c", "behind": 90_000, "raises": "5,10,20"}, "allow fewer"),
    ],
)
def test_a_bad_spot_names_its_fault(change, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        solve(**POLAR | change)
