"""A program written against a release keeps working.

public.txt lists what has been promised. Lines may be added to it, and never changed or removed.
"""

import inspect
import re
from pathlib import Path

import pytest
import typer

import regretless
from regretless import BadInput, equity, load_game, parse_cards
from regretless.cli.main import app
from tests.support import FORMAT_1, ROOT, run

CONSTRUCTED = ("Decision", "Strategy")  # the classes that users call
PROMISED = set(Path(__file__).with_name("public.txt").read_text().splitlines())


def commands(command, path):
    if hasattr(command, "list_commands"):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), f"{path} {name}")
    yield path
    for option in command.params:
        yield from (f"{path} {it}" for it in option.opts + option.secondary_opts if it[0] == "-")


def parameters(name, thing):
    """A line for each, so that one more at the end changes no line."""
    yield name
    if inspect.isfunction(thing) or inspect.ismethod(thing) or name in CONSTRUCTED:
        named = [it for it in inspect.signature(thing).parameters.values() if it.name != "self"]
        for place, it in enumerate(named):
            optional = "" if it.default is it.empty else ", optional"
            yield f"{name} takes {it.name} at {place}{optional}"


def documented_members():
    """The guide's tables are the list of what is public in each class."""
    guide = (ROOT / "docs" / "writing-a-policy.md").read_text(encoding="utf-8")
    for method in re.findall(r"^\| `(\w+)\(", guide, re.MULTILINE):
        yield "Policy", method
    for owner, cell in re.findall(r"^\| `([A-Z][a-z]\w+)` \| (.*)", guide, re.MULTILINE):
        yield from ((owner, member) for member in re.findall(r"`\.(\w+)", cell))


def surface():
    yield from commands(typer.main.get_command(app), "regretless")
    for name in {*regretless.__all__, *regretless._LATER} - {"PokerEnv"}:  # which needs an extra
        yield from parameters(name, getattr(regretless, name))
    for owner, member in documented_members():
        kind = getattr(regretless, owner)
        assert hasattr(kind, member) or member in kind.__annotations__, f"{owner}.{member}"
        yield from parameters(f"{owner}.{member}", getattr(kind, member, None))


def test_all_that_was_promised_is_there_and_all_that_is_there_is_listed():
    assert set(surface()) == PROMISED


@pytest.mark.parametrize(
    ("hole", "board", "cause"),
    [("As", "", "1 hole"), ("AsKs", "2c3c", "2 board"), ("AsKs", "As2c3c", "As appears twice")],
)
def test_equity_refuses_cards_that_cannot_be(hole, board, cause):
    with pytest.raises(BadInput, match=cause):
        equity(load_game("hunl"), parse_cards(hole), parse_cards(board))


def test_the_short_help_option_reaches_nested_commands():
    assert "Usage: regretless coequal classify" in run("coequal", "classify", "-h").stdout


def test_equity_refuses_what_is_no_card():
    with pytest.raises(BadInput, match="from 0 to 51"):
        equity(load_game("hunl"), (52, 1))


def test_a_policy_loads_from_a_path():
    assert isinstance(regretless.load_policy(FORMAT_1 / "blueprint.npz"), regretless.Policy)
