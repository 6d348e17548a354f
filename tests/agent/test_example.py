import ast
import sys

import regretless
from tests.agent.support import big_blinds_a_hand, play
from tests.support import ROOT

EXAMPLE = ROOT / "examples" / "river_shover.py"


def test_the_example_wins_more_from_a_station_than_its_blueprint_does():
    shover, blueprint = (
        big_blinds_a_hand(play(policy, "call", hands=200))
        for policy in (f"{EXAMPLE}:RiverShover,strength=0.85", "blueprint")
    )
    assert shover > blueprint + 5


def test_the_example_uses_only_public_names():
    for node in ast.walk(ast.parse(EXAMPLE.read_text())):
        assert not isinstance(node, ast.Import)
        if isinstance(node, ast.ImportFrom) and node.module not in sys.stdlib_module_names:
            assert node.module == "regretless"
            assert {alias.name for alias in node.names} <= set(regretless.__all__)
