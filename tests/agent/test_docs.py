import re

from regretless.policies.registry import load_policy
from tests.agent.support import big_blinds_a_hand, play
from tests.support import ROOT


def test_the_policy_in_the_guide_plays(tmp_path):
    guide = (ROOT / "docs" / "writing-a-policy.md").read_text()
    (tmp_path / "bot.py").write_text(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1])
    assert big_blinds_a_hand(play(load_policy(f"{tmp_path}/bot.py:MyBot"), "call", hands=60)) > 0
