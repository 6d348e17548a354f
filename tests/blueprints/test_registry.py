import pytest

from regretless.games.policy import Context
from regretless.games.support.errors import BadInput
from regretless.policies.registry import load_policy, split_options
from tests.support import run_json, view_from

USERS_FILE = """
from dataclasses import dataclass
from regretless import Decision, Policy

@dataclass
class Mine(Policy):
    size: float = 1

    def decide(self, view, context):
        return Decision.always(view.pot_raise(self.size))
"""


def test_options_are_typed_and_paths_may_hold_commas_and_drive_letters():
    assert split_options(r"C:\a,b\bot.py:Mine,size=0.5,on=true,file=x.npz,n=3") == (
        r"C:\a,b\bot.py:Mine",
        {"size": 0.5, "on": True, "file": "x.npz", "n": 3},
    )


def test_a_users_file_may_be_called_bot_py(tmp_path):
    (tmp_path / "bot.py").write_text(USERS_FILE)
    policy = load_policy(f"{tmp_path / 'bot.py'}:Mine,size=2")
    [action] = policy.decide(view_from("1:0::|AsKd"), Context.seeded(0)).probabilities
    assert action.to == 500
    result = run_json("match", "bot.py:Mine", "fold", "--hands", 20, cwd=tmp_path)
    assert result["results"][0]["mbb_per_hand"] == 750


@pytest.mark.parametrize(
    ("spec", "source", "cause"),
    [
        ("agnet", "", "unknown policy 'agnet': give one of agent, blueprint"),
        ("call,size=1", "", "its options are: none"),
        ("{}", USERS_FILE, "name the class too"),
        ("{}:Other", USERS_FILE, "no subclass of regretless.Policy called 'Other'"),
        ("{}:Mine", "def broken(:", "failed to load: SyntaxError"),
        ("missing.npz", "", "cannot read missing.npz"),
    ],
)
def test_a_bad_policy_names_its_fault(tmp_path, spec, source, cause):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(BadInput, match=cause):
        load_policy(spec.format(tmp_path / "mine.py"))
