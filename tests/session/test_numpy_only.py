import subprocess
import sys

from tests.support import ROOT

MATCH_WITH_OTHER_IMPORTS_BLOCKED = """
import sys

ALLOWED = {*sys.stdlib_module_names, "numpy", "regretless"}

class Blocker:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] not in ALLOWED and not name.startswith("_"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Blocker())

from regretless.bot.session.local_match import LOCAL_PATIENCE, local_match
from regretless.bot.session.session import Session
from regretless.games.rules.presets import HUNL
from regretless.policies.registry import load_policy

with local_match(HUNL, "us", {"them": load_policy("call")}, hands=10, seed=1) as table:
    session = Session([table], lambda: load_policy("agent"), think=0, patience=LOCAL_PATIENCE)
    report = session.run_blocking()
print(report.hands, report.fallbacks, report.opponents["them"]["hands"], report.error)
"""


def test_the_agent_plays_at_a_dealer_with_numpy_alone():
    command = [sys.executable, "-c", MATCH_WITH_OTHER_IMPORTS_BLOCKED]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert (done.stdout, done.stderr) == ("10 0 10 None\n", "")
