"""`replay` and `opponents`, run as a user runs them."""

import csv
import json
import re
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.cli.commands import opponents, replay
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from regretless.policies.registry import load_policy
from regretless.replays.hand_log import json_line
from regretless.replays.reading import read_hands
from tests.arena.players import spec
from tests.logs.hands import hand_of, random_hands
from tests.support import ROOT, run, run_json

SNEAKY = "=[red]x\x1b[2J"
HANDS = [
    hand_of("r300f", "7c2d|AsKs", names=(SNEAKY, "Bob"), number=0),
    hand_of("r300c/r900c/cc/cc", "AhAd|KhKd/2c7d9h/3s/Jd", names=("Bob", SNEAKY), number=1),
]


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "match.jsonl"
    path.write_text("".join(map(json_line, HANDS)) + "{broken\n")
    return path


def invoke(command, *arguments):
    return CliRunner().invoke(command.app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_totals_and_the_skipped_hand(log):
    done = run("replay", log, "--json")
    summary = json.loads(done.stdout)
    assert (summary["hands"], summary["skipped"]) == (2, 1)
    assert summary["net"] == {"Bob": 1000, SNEAKY: -1000}
    assert "match.jsonl, line 3" in done.stderr


def test_stepping_through_one_hand(log):
    shown = run("replay", log, "--hand", 1, "--step", input="\n\n").stdout
    assert "Flop  [2c 7d 9h]  pot 600\n  Bob bets 600\n" in shown and "Hand 0" not in shown
    assert "\x1b" not in shown and "=[red]x" in shown


def test_filtered_hands_are_converted_to_standard_output(log):
    rows = list(
        csv.DictReader(run("replay", log, "--min-pot", 5, "--to", "csv").stdout.splitlines())
    )
    assert [(row["hand"], row["net_bb"]) for row in rows] == [("1", "9"), ("1", "-9")]


def test_a_review_names_its_judge_and_its_mistakes(log):
    shown = run("replay", log, "--review", "--player", "Bob", "--policy", "call").stdout
    assert "Review of Bob against the policy call\n2 mistakes in 5 decisions" in shown
    assert "Hand 0, step 0: BTN" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--player", "bob"], "no hand has a player called 'bob'; there are 'Bob'"),
        (["--strict", "--out", "out.csv"], "line 3"),
        (["--html", "match.jsonl"], "one of the files being read"),
    ],
)
def test_a_refusal_writes_nothing(log, options, message):
    before = log.read_bytes()
    assert message in run("replay", log, *options, status=2, cwd=log.parent).stderr
    assert [path.read_bytes() for path in log.parent.iterdir()] == [before]


@pytest.mark.parametrize(
    ("command", "options"),
    [(replay, ["--html"]), (replay, ["--to", "csv", "--out"]), (opponents, ["--out"])],
)
def test_a_report_replaces_an_older_report_but_never_a_log(log, command, options):
    other, report = log.with_name("other.jsonl"), log.with_name("report")
    other.write_text(json_line(HANDS[0]))
    with pytest.raises(BadInput, match=r"other\.jsonl is a hand log"):
        invoke(command, *options, other, log)
    assert other.read_text() == json_line(HANDS[0])
    invoke(command, *options, report, other)
    older = report.read_bytes()
    invoke(command, *options, report, log)
    assert report.read_bytes() != older


def test_a_reviewing_policy_that_prints_or_exits_spoils_no_result(log):
    review = [log, "--review", "--player", "Bob", "--json", "--policy"]
    assert json.loads(invoke(replay, *review, spec("Clumsy")))["review"]["decisions"] == 5
    with pytest.raises(BadInput, match="could be reviewed: SystemExit"):
        invoke(replay, *review, spec("Quitter"))


def test_profiling_nobody_is_an_error(log):
    with pytest.raises(BadInput, match="no player has 3 hands: the most is 2"):
        invoke(opponents, log, "--min-hands", 3)


def test_jobs_change_nothing(tmp_path):
    hands = random_hands(90, game=HUNL)
    (tmp_path / "logs").mkdir()
    for start in (0, 25, 50):
        text = "".join(map(json_line, hands[start : start + 40]))
        (tmp_path / "logs" / f"{start}.jsonl").write_text(text + "cut off")
    summary = run_json("replay", tmp_path / "logs", "--jobs", 2, "--out", tmp_path / "all.log")
    assert (summary["hands"], summary["duplicates"], summary["skipped"]) == (90, 30, 3)
    assert list(read_hands([tmp_path / "all.log"])) == hands


def test_opponents_as_json_and_csv(log):
    out = log.with_name("players.csv")
    bob = run_json("opponents", log, "--by-position", "--out", out)["players"]["Bob"]
    assert [bob[key] for key in ("hands", "vpip", "pfr", "three_bet")] == [2, 100, 50, 0]
    assert (bob["type"], bob["samples"]["three_bet"], bob["positions"]["BB"]["pfr"]) == (
        "unknown",
        1,
        0,
    )
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [row["position"] for row in rows] == ["all", "BTN", "BB"] * 2
    assert rows[0]["player"].startswith("'=")


def test_a_leak_stands_out_beside_the_blueprints_own_value(tmp_path):
    seats = [Seat(name, load_policy(name), 7) for name in ("blueprint", "tight-passive")]
    (log := tmp_path / "log").write_text("".join(map(json_line, play_hands(HUNL, seats, 300, 7))))
    players = json.loads(invoke(opponents, log, "--json", "--blueprint-hands", 600))["players"]
    itself, tight = players["blueprint"], players["tight-passive"]
    assert itself["steal"] == pytest.approx(itself["blueprint"]["steal"], abs=12)
    assert "steal" not in itself["stands_out"] and "steal" in tight["stands_out"]


def test_a_long_list_of_players_is_cut_to_the_most_seen(tmp_path):
    hands = [replace(HANDS[0], number=at, names=(f"p{at:02}", "Zed")) for at in range(30)]
    (tmp_path / "log").write_text("".join(map(json_line, hands)))
    shown = run("opponents", tmp_path / "log", "--blueprint-hands", 50).stdout
    assert "Zed" in shown and "p18" in shown and "p19" not in shown
    assert "the 20 most seen of 31 players" in shown and re.search(r"100 vs \d+ \(30\)", shown)


def test_the_samples_are_whole_and_show_their_types():
    summary = run_json(
        "opponents", ROOT / "replays" / "samples", "--strict", "--blueprint-hands", 0
    )
    assert (summary["files"], summary["duplicates"]) == (3, 0)
    assert summary["players"]["loose-passive"]["type"] == "loose-passive"


def test_matches_with_one_seed_at_two_depths_are_not_duplicates(tmp_path):
    for depth in (40, 100):
        options = ("--raw", "--hands", 6, "--seed", 1, "--stack", depth, "--log", f"{depth}.jsonl")
        run("match", "call", "fold", *options, cwd=tmp_path)
    assert len(list(read_hands([tmp_path / "40.jsonl", tmp_path / "100.jsonl"]))) == 12
