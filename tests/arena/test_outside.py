import shlex
import sys
from pathlib import Path

import pytest

from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.games.rules.presets import KUHN
from regretless.games.support.errors import BadInput, RegretlessError


def caller(*arguments):
    script = Path(__file__).with_name("acpc_caller.py")
    return "exec:" + shlex.join(map(str, [sys.executable, script, *arguments]))


def test_an_outside_bot_starts_afresh_for_each_half_and_plays_as_it_would_inside(tmp_path):
    outside = run_match(Match(KUHN, [caller(tmp_path / "diary"), "random"], 8, 1, aivat=False))
    inside = run_match(Match(KUHN, ["call", "random"], 8, 1, aivat=False))
    assert (tmp_path / "diary").read_text() == "0:0 1:1 2:0 3:1 0:1 1:0 2:1 3:0 "
    assert outside.fallbacks == 0
    assert outside.net.tolist() == inside.net.tolist()


def test_a_bot_that_leaves_costs_fallbacks(tmp_path, caplog):
    command = caller(tmp_path / "diary", 2, "{host}", "{port}")
    result = run_match(Match(KUHN, [command, "call"], 10, 1, aivat=False))
    assert (result.hands, result.fallbacks) == (10, 6)
    assert "hung up" in caplog.records[0].reason


@pytest.mark.parametrize(
    ("command", "error", "message"),
    [
        ("exec:", BadInput, "needs a command"),
        ("exec:./no-such-bot", BadInput, "cannot start"),
        (f"exec:{shlex.quote(sys.executable)} -c 'exit(3)'", RegretlessError, "status 3"),
    ],
)
def test_a_bot_that_never_joins_is_an_error(command, error, message):
    with pytest.raises(error, match=message):
        run_match(Match(KUHN, [command, "call"], 2, 1))
