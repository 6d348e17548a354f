"""What casinos do that a research dealer does not."""

import pytest

from regretless.games.support.errors import BadInput
from regretless.replays.hand_log import json_line
from regretless.replays.reading import read_hands

TABLE = """PokerStars Zoom Hand #7:  Hold'em No Limit ($1/$2) - 2024/05/01 15:30:00 CET \
[2024/05/01 9:30:00 ET]
Table 'Vesta' 6-max Seat #5 is the button
Seat 1: Ann ($100 in chips)
Seat 2: B: b [1] ($100 in chips)
Seat 3: Idle ($100 in chips) is sitting out
Seat 4: Cy ($1,000 in chips)
Seat 5: Di ($100 in chips)
Ann: posts small blind $1
B: b [1]: posts big blind $2
"""
ALL_IN = """*** HOLE CARDS ***
Cy: raises $98 to $100
Di said, "Ann: folds"
Di: folds
Ann: calls $99 and is all-in
B: b [1]: folds
"""
SHOWN = "Ann: shows [As Ah]\nCy: shows [Ks Kh]\n"


def board(flop, turn, river, run=""):
    return (
        f"*** {run}FLOP *** [{flop}]\n*** {run}TURN *** [{flop}] [{turn}]\n"
        f"*** {run}RIVER *** [{flop} {turn}] [{river}]\n"
    )


def summary(pot, rake=0):
    return f"*** SUMMARY ***\nTotal pot ${pot} | Rake ${rake}\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "log").write_text(text)
        return list(read_hands([tmp_path / "log"], strict=True))

    return read


def test_a_board_run_twice_pays_half_on_each(read):
    runs = board("2c 7d 9h", "3s", "Jd", "FIRST ") + board("Kc 7h 9d", "3d", "Jc", "SECOND ")
    text = TABLE + ALL_IN + runs + SHOWN + "Ann collected ${} from pot\nCy collected ${} from pot\n"
    [hand] = read(text.format(99.5, 99.5) + summary(202, 3))
    assert (hand.names, hand.net) == (("Ann", "B: b [1]", "Cy", "Di"), (-50, -200, -50, 0))
    assert hand.origin[:5] == ("7", "2024-05-01T09:30:00", "Vesta", "USD", 100)
    with pytest.raises(BadInput, match="the rules give"):
        read(text.format(199, 0) + summary(202, 3))


def test_a_cash_out_is_what_the_player_took_home(read):
    ending = "Cy cashed out the hand for $36.50 | Cash Out Fee $0.37\nAnn collected $199 from pot\n"
    [hand] = read(TABLE + ALL_IN + board("2c 7d 9h", "3s", "Jd") + SHOWN + ending + summary(202, 3))
    assert (hand.net, hand.cashed_out) == ((9900, -200, -6350, 0), (2,))
    assert read(json_line(hand)) == [hand]


def test_missed_blinds_are_part_live_and_part_dead(read):
    play = "Di: posts small & big blinds $3\n*** HOLE CARDS ***\nCy: folds\nDi: raises $4 to $6\n"
    ending = "Ann: folds\nB: b [1]: folds\nDi collected $6 from pot\n"
    [hand] = read(TABLE + play + ending + summary(6))
    assert (hand.net, hand.game.antes) == ((-100, -200, 0, 300), (0, 0, 0, 100))


def test_a_short_big_blind_does_not_lower_the_call(read):
    table = TABLE.replace("[1] ($100", "[1] ($0.50").replace(
        "blind $2", "blind $0.50 and is all-in"
    )
    play = "Cy: calls $2\nDi: folds\nAnn: folds\n" + board("2c 7d 9h", "3s", "Jd")
    ending = "B: b [1]: shows [As Ah]\nCy: shows [Ks Kh]\nCy collected $1 from side pot\n"
    [hand] = read(table + play + ending + "B: b [1] collected $1.50 from main pot\n" + summary(2.5))
    assert hand.net == (-100, 100, 0, 0)


def test_a_big_blind_who_is_all_in_for_the_ante_does_not_lower_the_call(read):
    antes = "".join(f"{name}: posts the ante $0.25\n" for name in ("Ann", "B: b [1]", "Cy", "Di"))
    table = TABLE.replace("[1] ($100", "[1] ($0.25").replace(
        "B: b [1]: posts big blind $2\n", antes
    )
    play = "Cy: calls $2\nDi: folds\nAnn: folds\n" + board("2c 7d 9h", "3s", "Jd")
    ending = "B: b [1]: shows [As Ah]\nCy: shows [Ks Kh]\nCy collected $2 from side pot\n"
    [hand] = read(table + play + ending + "B: b [1] collected $1 from main pot\n" + summary(3))
    assert (hand.game.blinds, hand.net) == ((100, 200, 0, 0), (-125, 75, 75, -25))


def test_acting_out_of_turn_is_named(read):
    with pytest.raises(BadInput, match="'Di' acts when it is the turn of 'Cy'"):
        read(TABLE + "Di: folds\nCy: folds\n" + summary(3))


def test_a_player_is_seated_once(read):
    with pytest.raises(BadInput, match="'Ann' is seated twice"):
        read(TABLE + "Seat 1: Ann ($100 in chips)\n" + ALL_IN + summary(3))


STRADDLE = """variant = "NT"
antes = [0, 0, 0, 0]
blinds_or_straddles = [0.5, 1, 2, 0]
min_bet = 1
starting_stacks = [inf, 100, 100, 100.25]
actions = [
  "d dh p1 ????",  # never shown
  "p4 cbr 6.5 # opens", "p1 f", "p2 f", "p3 f",
]
"""


def test_phh_with_a_straddle_cents_and_an_unknown_stack(read):
    first, second = read(STRADDLE + STRADDLE)
    assert (first.net, first.game.big_blind, first.names[0]) == ((-50, -100, -200, 350), 100, "p1")
    assert (first.number, second.number) == (1, 2)


def test_phh_rake_is_what_the_stacks_lack(read):
    known = STRADDLE.replace("inf", "100") + "finishing_stacks = [99.5, 99, 98, {}]\n"
    assert read(known.format(103.5))[0].rake == 25
    with pytest.raises(BadInput, match=r"the rules give 3\.5"):
        read(known.format(100))
