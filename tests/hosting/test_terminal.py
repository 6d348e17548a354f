"""The game at a prompt."""

import io
import json

import pytest

from regretless.bot.hosting.terminal import play_terminal
from regretless.bot.hosting.typed_moves import parse_move
from regretless.games.cards import format_cards
from regretless.games.notation.betting import parse_betting
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.presets import HUNL, LIMIT, SIX_MAX
from regretless.games.support.errors import BadInput
from tests.support import run

FACING_400 = parse_betting(HUNL, "r300c/r700")


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("f", FOLD),
        ("call", CALL),
        ("r 1,000", raise_to(1300)),
        ("raise to 1000", raise_to(1300)),
        ("1000", raise_to(1300)),
        ("r10bb", raise_to(1300)),
        ("r 50%", raise_to(1400)),
        ("pot", raise_to(2100)),
        ("r min", raise_to(1100)),
        ("all in", raise_to(20_000)),
    ],
)
def test_moves_are_read_as_people_type_them(typed, action):
    assert parse_move(typed, FACING_400) == action


@pytest.mark.parametrize(
    ("typed", "words"),
    [("check", "400 to call"), ("r 500", "800-19,700"), ("r", "800-19,700"), ("", "not a move")],
)
def test_a_wrong_move_is_explained(typed, words):
    with pytest.raises(BadInput, match=words):
        parse_move(typed, FACING_400)


def test_a_limit_raise_needs_no_size():
    assert parse_move("r", parse_betting(LIMIT, "")) == raise_to(20)


def session(monkeypatch, keys, game=HUNL, policy="call", **options):
    monkeypatch.setattr("sys.stdin", io.StringIO(keys))
    hands, out = [], io.StringIO()
    result = play_terminal(game, policy, think=0, seed=1, sink=hands.append, out=out, **options)
    return result, hands, out.getvalue()


@pytest.mark.parametrize("study", [False, True])
def test_folded_cards_are_shown_only_when_studying(monkeypatch, study):
    result, [hand], shown = session(monkeypatch, "r 300\n", SIX_MAX, "fold", hands=1, study=study)
    assert result["net"] == 150
    assert f"--- Hand {hand.number} ---" in shown and ("You chose raise to 300" in shown) == study
    assert [format_cards(hole, " ") in shown for hole in hand.holes] == [study] * 5 + [True]


def test_the_read_and_the_review_are_a_word_away(monkeypatch):
    keys = "review\n?\nnonsense\n" + "a\n" * 4 + "read\nreview\nq\n"
    result, hands, shown = session(monkeypatch, keys, policy="agent")
    for words in (
        "Play a hand first",
        "'nonsense' is not a move",
        "VPIP 100%",
        "of your 4 decisions",
    ):
        assert words in shown
    assert result["hands"] == len(hands) == result["opponents"]["Hero"]["hands"]


def test_the_command_plays_until_its_input_ends(tmp_path):
    log = tmp_path / "hands.jsonl"
    done = run("play", "terminal", "--policy", "call", "--log", log, "--json", input="c\n" * 9)
    logged = [json.loads(line) for line in log.read_text().splitlines()]
    result = json.loads(done.stdout)
    assert result["hands"] == len(logged) == 2
    assert result["net"] == sum(hand["net"][hand["names"].index("Hero")] for hand in logged)
