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
    on_the_turn = len(view.board) == 4
    context = Context.seeded(1, think=0.5 if on_the_turn else 0.15)
    decision = SearchPolicy(turn=on_the_turn).decide(view, context)
    assert decision.reasons["solved"]
    for kind in case.keys() - {"why", "state"}:
        least, most = case[kind]
        share = sum(it for action, it in decision.probabilities.items() if action.kind == kind[0])
        assert least - 1e-9 <= share <= most + 1e-9, decision
