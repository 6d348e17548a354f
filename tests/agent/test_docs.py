import re

from regretless.games.policy import Context
from regretless.policies.registry import load_policy
from tests.agent.support import play
from tests.support import ROOT, view_from


def test_the_policy_in_the_guide_plays(tmp_path):
    guide = (ROOT / "docs" / "writing-a-policy.md").read_text()
    (tmp_path / "bot.py").write_text(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1])
    policy = load_policy(f"{tmp_path}/bot.py:MyBot")
    assert len(play(policy, "random", hands=20)) == 20
    for hole, kind in (("AsAd", "r"), ("7s2d", "f")):
        played = policy.decide(view_from(f"0:0:r2000:{hole}|"), Context.seeded(0)).probabilities
        assert max(played, key=played.get).kind == kind
