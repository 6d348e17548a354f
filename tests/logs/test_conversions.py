"""What we write, we read back the same, and PokerKit agrees with our PHH."""

import csv
import operator
from dataclasses import replace

import pytest
from pokerkit import HandHistory

from regretless.games.record import Origin
from regretless.games.rules.presets import KUHN, LEDUC
from regretless.games.support.errors import BadInput
from regretless.replays.formats.phh_writer import phh_text
from regretless.replays.formats.registry import OUTPUTS
from regretless.replays.payouts import ruled_net
from regretless.replays.reading import read_extracts, read_hands
from regretless.replays.writing import format_of, open_writer
from tests.logs.hands import hand_of, random_hands
from tests.logs.sites import gg_text, plain_ohh_text, pokernow_text, stars_text
from tests.support import shared_data

AWKWARD = ("=cmd|' /C calc'!A0", 'a:b "c" # \\ é\x1b[2J\n\u2028')
READABLE = ["out.log", "out.phhs", "out.ohh", "out.jsonl.gz"]


def write(hands, path):
    with open_writer(format_of(path), path) as add:
        for hand in hands:
            add(OUTPUTS[format_of(path)].render(hand))
    return path


@pytest.fixture(scope="module")
def casino_hands():
    folder = shared_data("hands")
    cases = [it for it in sorted(shared_data("cases").glob("*-a.*")) if "site-" not in it.name]
    hands = read_hands([folder / "pokerstars", folder / "phh/wsop-2023-holdem"])
    return [*hands, *(hand for case in cases for hand in read_hands([case]))]


@pytest.mark.parametrize("name", READABLE)
def test_random_hands_round_trip(tmp_path, name):
    hands = [*random_hands(150, seed=1), hand_of("r300f", "7c2d|AsKs", names=AWKWARD)]
    hands.append(replace(hand_of("cc/r20000c//", "7c2d|AsKs/2c5d9h/3s/4s"), board=(0, 13, 30)))
    assert list(read_hands([write(hands, tmp_path / name)], strict=True)) == hands


@pytest.mark.parametrize("name", READABLE)
def test_real_hands_round_trip(tmp_path, casino_hands, name):
    log = write(casino_hands, tmp_path / name)  # some are one hand, as several sites tell it
    read = read_extracts([log], lambda it: it, strict=True, keep_duplicates=True)
    assert list(read) == casino_hands


def test_small_games_round_trip_but_are_not_phh(tmp_path):
    hands = random_hands(20, game=KUHN) + random_hands(20, game=LEDUC)
    assert list(read_hands([write(hands, tmp_path / "out.log")], strict=True)) == hands
    with pytest.raises(BadInput, match="PHH cannot hold"):
        write(hands, tmp_path / "out.phhs")
    assert [path.name for path in tmp_path.iterdir()] == ["out.log"]


def test_a_phh_file_holds_one_hand(tmp_path):
    hands = random_hands(2)
    assert list(read_hands([write(hands[:1], tmp_path / "one.phh")])) == hands[:1]
    with pytest.raises(BadInput, match="holds one hand"):
        write(hands, tmp_path / "two.phh")


@pytest.mark.parametrize("text_of", [stars_text, gg_text, pokernow_text, plain_ohh_text])
def test_random_hands_from_a_site_are_read(tmp_path, text_of):
    hands = [hand for hand in random_hands(150, seed=2) if hand.game.rules == "casino"]
    (tmp_path / "stars.txt").write_text("".join(map(text_of, hands)), encoding="utf-8")
    read = list(read_hands([tmp_path / "stars.txt"], strict=True))
    assert [(it.names, it.betting, it.net) for it in read] == [
        (it.names, it.betting, it.net) for it in hands
    ]


def pokerkit_results(hand):
    *_, state = HandHistory.loads(phh_text(hand))
    assert not state.status
    ends = zip(state.stacks, state.starting_stacks, strict=True)
    return [float((end - start) * hand.origin.chips_per_unit) for end, start in ends]


def phh_can_say(hand):
    whole = len(hand.board) == hand.game.board_size[hand.betting.round]
    return whole and not (hand.other_boards or hand.irregularity)


def test_pokerkit_pays_our_phh_the_same(casino_hands):
    # PHH has no way to take rake or run a board twice, so the results are compared before those.
    hands = random_hands(100, seed=3) + [hand for hand in casino_hands if phh_can_say(hand)]
    for hand in hands:
        if any(map(operator.gt, hand.game.blinds, hand.game.all_in)):
            continue  # a call is the full big blind in a casino, and what was posted in PHH
        ruled = ruled_net(hand)
        odd_chips = 2 if sum(chips > 0 for chips in ruled) != 1 else 0
        assert pokerkit_results(hand) == pytest.approx(ruled, abs=odd_chips), phh_text(hand)


def test_csv_has_a_row_for_each_player_and_no_formula(tmp_path):
    hand = hand_of("r300c/r900f", "7c2d|AsKs/2c5d9h", names=AWKWARD)
    origin = Origin("1", "2024-05-01T09:30:00", "@Vesta", "USD", 100)
    hand = replace(hand, net=(270, -300), rake=30, origin=origin)
    with write([hand], tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        winner, loser = csv.DictReader(file)
    wanted = {"date": origin.date, "stakes": "NL 0.5/1", "currency": "USD", "position": "BB"}
    wanted |= {"rake": "0.3", "net": "2.7", "net_bb": "2.7", "pot": "6", "table": "'@Vesta"}
    assert {key: winner[key] for key in wanted} == wanted
    assert (loser["position"], loser["rake"], loser["net_bb"]) == ("BTN", "0", "-3")
    assert winner["player"] == "'" + AWKWARD[0] and loser["player"].isprintable()
