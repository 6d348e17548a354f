"""What all commands share: a file of options, and how they end."""

import os
import signal

from tests.acpc.support import WAIT, running
from tests.support import FORMAT_1, REGRETLESS, after, run, run_json


def configured(folder, text):
    (folder / "options.toml").write_text(text)
    return "--config", folder / "options.toml"


def test_options_come_from_a_toml_file(tmp_path):
    config = configured(tmp_path, '[train.cfr]\ngame = "kuhn"\niterations = 7\nseed = 3\n')
    report = run_json(*config, "train", "cfr", cwd=tmp_path)
    assert (report["iterations"], report["seed"]) == (7, 3)
    config = configured(tmp_path, "[train.cfr]\niteratons = 7\n")
    assert "no option 'iteratons'" in run(*config, "train", "cfr", status=2).stderr


def test_a_repeatable_option_takes_one_value_and_a_tilde_is_home(tmp_path):
    config = configured(tmp_path, '[opponents]\nplayer = "agent"\nout = "~/rates.csv"\n')
    at_home = {"cwd": tmp_path, "env": os.environ | {"HOME": str(tmp_path / "home")}}
    run(*config, "opponents", FORMAT_1 / "hands.log", **at_home)
    _heading, row = (tmp_path / "home" / "rates.csv").read_text().splitlines()
    assert row.startswith("agent,")


def test_an_option_with_no_use_is_refused_only_when_typed(tmp_path):
    command = ("match", "call", "raise", "--elimination", "--matches", 2)
    assert run_json(*configured(tmp_path, "[match]\nhands = 4\n"), *command)["matches"] == 2
    assert "--hands has no meaning" in run(*command, "--hands", 4, status=2).stderr
    unreviewed = run("replay", FORMAT_1 / "hands.log", "--policy", "call", status=2)
    assert "--policy has no meaning without --review" in unreviewed.stderr


def test_a_field_to_compare_against_may_come_from_the_file(tmp_path):
    config = configured(tmp_path, '[match]\nagainst = "fold"\ngame = "kuhn"\nhands = 4\n')
    assert run_json(*config, "match", "call", "raise", "--raw")["against"] == ["fold"]


def test_work_cut_short_by_ctrl_c_has_failed(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import sys, time, regretless\n"
        "class Slow(regretless.Policy):\n"
        "    def decide(self, view, context):\n"
        "        print('begun', file=sys.stderr)\n"
        "        while True: time.sleep(0.05)\n"  # a signal just before one long sleep waits it out
    )
    # A shell's background jobs ignore Ctrl-C, and so do their children.
    heeding = [*after("import signal; signal.signal(signal.SIGINT, signal.SIG_DFL)"), *REGRETLESS]
    with running("match", f"{tmp_path}/slow.py:Slow", "call", program=heeding) as match:
        assert match.stderr.readline() == "begun\n"
        match.send_signal(signal.SIGINT)
        assert match.communicate(timeout=WAIT)[1].endswith("error: interrupted\n")
    assert match.returncode == 1
