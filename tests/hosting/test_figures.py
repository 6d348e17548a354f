"""Figures that must not mislead, at the table and in `replay`."""

import json
import re

import pytest

from regretless.games.cards import parse_cards
from regretless.games.hand import Hand
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.deals import Deal
from regretless.games.rules.presets import holdem
from regretless.replays.hand_log import HandLog
from regretless.replays.viewer.frames import final_frame
from tests.support import run


def played(game, cards, actions, names=("Ada", "Bob", "Cy")):
    deal = Deal.from_cards(game, parse_cards(f"{cards}2c7d9hJc3s"))
    hand = Hand.start(game, deal, 0, names[: game.players])
    for action in actions:
        hand = hand.after(action)
    return hand.record()


@pytest.mark.parametrize(
    ("cards", "caption"),
    [
        ("AsAhKsKhQsQh", "Ada wins the main pot of 58,800; Bob wins a side pot of 800"),
        ("AsAhKsKhKdKc", "Ada wins the main pot of 58,800; Bob and Cy split a side pot of 800"),
    ],
)
def test_side_pots_are_itemised_and_an_uncalled_bet_is_none(cards, caption):
    game = holdem([19_600, 20_000, 30_000], 50, 100)
    assert final_frame(played(game, cards, [raise_to(30_000), CALL, CALL]))["caption"] == caption


def test_replay_leads_with_chips_where_the_blinds_rose(tmp_path):
    small, large = holdem([9000] * 2, 50, 100), holdem([9000] * 2, 1000, 2000)
    with HandLog(log := tmp_path / "hands.jsonl") as file:
        file.append(played(small, "KsKhAsAh", [raise_to(500), *[CALL] * 7]))
        file.append(played(large, "QsQhAsAh", [FOLD]))
    shown = run("replay", log, "--html", tmp_path / "page.html").stdout
    assert re.search(r"Ada +2 +\+500 +- ", shown) and "±" not in shown
    page = (tmp_path / "page.html").read_text("utf-8")
    data = json.JSONDecoder().raw_decode(page[page.index('{"hands":') :])[0]
    assert data["unit"] == "chips"
    assert {it["name"]: it["points"][-1][1] for it in data["curves"]} == {"Ada": 500, "Bob": -500}
