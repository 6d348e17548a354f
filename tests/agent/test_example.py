import ast
import sys

import regretless
from regretless.games.rules.presets import SIX_MAX
from tests.agent.support import big_blinds_a_hand, play
from tests.support import ROOT, view_from

EXAMPLE = ROOT / "examples" / "river_shover.py"


def test_the_example_wins_more_from_a_station_than_its_blueprint_does():
    shover, blueprint = (
        big_blinds_a_hand(play(policy, "call", hands=120))
        for policy in (f"{EXAMPLE}:RiverShover,strength=0.85", "blueprint")
    )
    assert shover > blueprint + 5


def test_at_a_full_table_the_example_minds_everyone_who_is_left():
    shover = regretless.load_policy(f"{EXAMPLE}:RiverShover")
    view = view_from("0:0:fffccc/ccc/ccc/:AsAd|||||/2c7d9h/Jc/3s", SIX_MAX)
    shover.bets_faced.update(p1=20)
    assert not shover.rarely_folds(view)
    shover.bets_faced.update(p5=20)
    assert shover.rarely_folds(view)


def test_the_example_uses_only_public_names():
    for node in ast.walk(ast.parse(EXAMPLE.read_text())):
        assert not isinstance(node, ast.Import)
        if isinstance(node, ast.ImportFrom) and node.module not in sys.stdlib_module_names:
            assert node.module == "regretless"
            assert {alias.name for alias in node.names} <= set(regretless.__all__)
