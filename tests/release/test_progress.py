"""Long work shows that it is alive, on a pipe as on a terminal."""

import json
import logging
import subprocess
import time

from regretless.cli import output
from tests.support import REGRETLESS

SLOW = """
import pathlib, time
from regretless import CALL, Decision, Policy

class Slow(Policy):
    def decide(self, view, context):
        while not pathlib.Path("go").exists():
            time.sleep(0.05)
        return Decision.always(CALL)
"""


def test_a_pipe_hears_of_a_run_that_has_no_step_to_report_and_json_stays_whole(tmp_path):
    (tmp_path / "my.py").write_text(SLOW)
    words = ["--json-logs", "exploitability", "my.py:Slow", "--game", "kuhn", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*REGRETLESS, *words], cwd=tmp_path, **pipes) as process:
        try:
            line = json.loads(process.stderr.readline())
        finally:
            (tmp_path / "go").touch()
        result = json.loads(process.communicate()[0])
    assert line["event"] == "best response" and line["seconds"] >= 3
    assert result["exploitability"] > 0


def test_a_line_gives_the_share_done_and_quick_work_gives_none(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "regretless")
    with output.progress_bar("quick", 8) as update:
        update(8)
    monkeypatch.setattr(output, "_FIRST_LINE_SECONDS", 0.01)
    with output.progress_bar("hands", 8) as update:
        update(2, "+5 mbb/hand")
        while not any(getattr(record, "now", "") for record in caplog.records):
            time.sleep(0.01)
    assert set(caplog.messages) == {"hands"}
    assert (caplog.records[-1].done, caplog.records[-1].now) == ("25%", "+5 mbb/hand")
