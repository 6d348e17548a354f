import json
import re
import shutil

import pytest
from typer.testing import CliRunner

from regretless.cli.commands import exploitability, match, tournament
from regretless.games.support.errors import BadInput
from regretless.replays.reading import read_hands
from tests.arena.players import FILE, spec
from tests.support import run


def invoke(command, line):
    return CliRunner().invoke(command.app, line.split(), catch_exceptions=False).stdout


def test_a_failing_policy_in_bot_py_is_reported_from_workers_with_its_hand(tmp_path):
    shutil.copy(FILE, tmp_path / "bot.py")
    line = "--json-logs match bot.py:Clumsy raise --game kuhn --hands 20 --seed 1 --jobs 2"
    done = run(*line.split(), "--no-aivat", "--json", "--log", "hands.jsonl", cwd=tmp_path)
    result, hands = json.loads(done.stdout), list(read_hands([tmp_path / "hands.jsonl"]))
    reports = [json.loads(text) for text in re.findall(r"{.*reason.*}", done.stderr)]
    assert {(it["hand"], it["reason"][:19]) for it in reports} == {
        (7, "KeyError: 'seven' ("),
        (12, "ValueError: illegal"),
    }
    assert reports[0]["state"].startswith("STATE:7:")
    assert (result["hands"], len(hands), result["fallbacks"]) == (20, 20, len(reports))
    assert [it["policy"] for it in result["results"]] == ["bot.py:Clumsy", "raise"]
    assert [hand.number for hand in hands if any(it.fallback for it in hand.notes)] == [7, 12]


@pytest.mark.parametrize("command", [match, tournament])
def test_a_policy_that_prints_and_exits_spoils_no_result(command, caplog):
    line = f"{spec('Quitter')} call --game kuhn --hands 4 --json"
    done = CliRunner().invoke(command.app, line.split())
    result = json.loads(done.stdout)
    assert "fell back in 4 of 4 decisions" in str(done.exception)
    assert (result["hands"], result["fallbacks"]) == (4, 4)
    assert caplog.records[0].reason.startswith("SystemExit: 0 (players.py:")


def test_a_sequential_match_states_its_verdict():
    text = invoke(match, "fold raise --game kuhn --sequential --no-aivat --seed 1")
    assert text.endswith("fold is worse than raise (error rate 0.05).\n")


def test_a_match_prints_its_figures_and_draws_them(tmp_path):
    text = invoke(match, f"raise fold --hands 10 --seed 5 --no-aivat --plot {tmp_path}/a.png")
    assert "+750.0 ± 0.0" in text
    assert "10 hands" in text and "seed 5; 0 fallbacks" in text
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_cross_table_puts_the_best_first(tmp_path):
    line = f"fold raise --hands 10 --no-aivat --plot {tmp_path}/a.svg"
    lines = invoke(tournament, line).splitlines()
    assert "fold v raise" in (tmp_path / "a.svg").read_text()
    assert lines[0].split() == ["policy", "raise", "fold", "overall", "fallbacks"]
    assert lines[2].split() == ["raise", "+750", "±", "0", "+750", "±", "0", "0"]


def test_elimination_reports_the_share_won():
    line = "raise fold --elimination --matches 2 --blinds 10,20 --stack 9 --seed 1 --json"
    assert [it["share"] for it in json.loads(invoke(match, line))["results"]] == [1, 0]
    assert json.loads(invoke(tournament, line))["tables"][0]["matches"] == 2


def test_exploitability_is_exact_in_small_games_and_by_lbr_otherwise():
    exact = json.loads(invoke(exploitability, "random --game leduc --json"))
    assert exact["exploitability"] == pytest.approx(2.373611111)  # OpenSpiel's NashConv, halved
    by_lbr = json.loads(invoke(exploitability, "fold --hands 4 --json"))
    assert (by_lbr["lbr"], by_lbr["mbb_per_hand"], by_lbr["ci95"]) == ("fcpa", 750, 0)


@pytest.mark.parametrize(
    ("command", "line", "message"),
    [
        (match, "call nobody", "unknown policy 'nobody': give one of agent, blueprint"),
        (match, "call", "2 to 10 policies, not 1"),
        (match, "call call --game 6max", "needs 6 policies"),
        (match, "call call --hands 99999999999", "1 to 50,000,000 hands"),
        (match, "call call --think inf", "number of seconds"),
        (match, "call call --plot out.doc", "must end in .png"),
        (match, "call call --margin 5", "without --sequential"),
        (match, "call call --sequential --error-rate 2", "error rate"),
        (match, "call call --elimination --game leduc", "only no-limit"),
        (match, "call call --elimination --blinds 10,x", "not a list of big blinds"),
        (match, "call exec:bot --elimination", "cannot play to elimination"),
        (tournament, "call", "2 policies or more"),
        (exploitability, "call --lbr 57", "fcpa or 56"),
        (exploitability, "call --from-round 5", "round 1 to 4, not 5"),
        (exploitability, "exec:bot", "exec: bot cannot give"),
    ],
)
def test_bad_input_names_its_cause(command, line, message):
    with pytest.raises(BadInput, match=message):
        invoke(command, line)
