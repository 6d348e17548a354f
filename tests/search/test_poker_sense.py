import tomllib
from pathlib import Path

import pytest

from regretless.games.policy import Context
from regretless.policies.search.policy import SearchPolicy
from tests.support import view_from

CASES = tomllib.loads(Path(__file__).with_name("poker_sense.toml").read_text())["case"]


@pytest.mark.parametrize("case", CASES, ids=[case["why"] for case in CASES])
def test_poker_sense(case):
    view = view_from(case["state"])
    think = {3: 1, 4: 0.5, 5: 0.15}[len(view.board)]
    context = Context.seeded(1, think)
    decision = SearchPolicy(turn=len(view.board) < 5).decide(view, context)
    assert decision.reasons["solved"]
    for kind in case.keys() - {"why", "state"}:
        least, most = case[kind]
        share = sum(it for action, it in decision.probabilities.items() if action.kind == kind[0])
        assert least - 1e-9 <= share <= most + 1e-9, decision
