"""What each site's format has of its own, and files that hold more than one."""

import json
import zipfile
from itertools import permutations

import pytest

from regretless.games.cards import format_cards
from regretless.games.strength.equity import adjusted_net
from regretless.games.support.errors import BadInput
from regretless.replays.files import is_a_log
from regretless.replays.formats.registry import OUTPUTS
from regretless.replays.reading import ReadReport, read_hands
from tests.logs.hands import hand_of
from tests.logs.sites import gg_text, plain_ohh_text, pokernow_download, stars_text
from tests.logs.test_reading import HANDS, WRITERS, results, text_of
from tests.logs.written import AL, GG_CASH_OUT, POKERNOW, POKERNOW_ENTRIES, STARS_CAPPED_TWICE
from tests.support import run, run_json

PARTY = "***** Hand History for Game 7 *****\nSeat 1: Al ( $9 )\nAl posts big blind [$1].\n"
UNKNOWN_SITE = "Deal 7 at Larch\nSeat 1: Al ($9)\nBo posts small blind 1\nAl posts big blind 2\n"
OMAHA = "PokerStars Hand #1:  Omaha Pot Limit ($1/$2 USD)\n"


@pytest.fixture
def read(tmp_path):
    def read(text, strict=True):
        (tmp_path / "log").write_text(text, encoding="utf-8")
        read.report = ReadReport()
        return list(read_hands([tmp_path / "log"], strict=strict, report=read.report))

    return read


def test_ggpoker_with_a_cash_drop_a_jackpot_and_a_cash_out(read):
    [hand] = read(GG_CASH_OUT)
    assert (hand.number, hand.origin.id, hand.origin.hero) == (41, "RC41", "Hero")
    assert (hand.net, hand.rake, hand.bonus, hand.cashed_out) == (
        (-5, 460, -800, 340),
        45,
        100,
        (3,),
    )
    assert sum(adjusted_net(hand)) == pytest.approx(100 - 45)
    assert read(GG_CASH_OUT.replace("Poker Hand #RC", "PokerStars Hand #"))[0].net == hand.net


@pytest.mark.parametrize(("won", "rake"), [("1.80", 20), ("1.75", 25)])
def test_ggpokers_tax_may_be_inside_the_rake_or_on_top(read, won, rake):
    text = gg_text(hand_of("r300f", "7c2d|AsKs")).replace("collected $2.00", f"collected ${won}")
    assert (
        read(text.replace("Rake $0.00", "Rake $0.2").replace("Tax $0", "Tax $0.05"))[0].rake == rake
    )


def test_ggpoker_is_read_in_the_order_of_play(read):
    later = GG_CASH_OUT.replace("RC41", "RC42").replace("09:30", "09:31")
    for text in (later + GG_CASH_OUT, GG_CASH_OUT + later):
        assert [hand.number for hand in read(text)] == [41, 42]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Di: Chooses to EV Cashout", "Di: Buys Insurance ($0.40)"),
        ("Di: Chooses to EV Cashout", "Di is paid a promotion of $5"),
        ("Bingo $0", "Levy $0.10"),
        ("Seat 4: Di (button)", "Di: Receives Jackpot ($80)\nSeat 4: Di (button)"),
    ],
)
def test_a_money_line_that_is_not_understood_skips_the_hand(read, old, new):
    with pytest.raises(BadInput, match="may move money"):
        read(GG_CASH_OUT.replace(old, new))


def test_a_capped_table_keeps_its_real_stacks(read):
    [hand] = read(STARS_CAPPED_TWICE)
    assert (hand.stacks, hand.game.stacks) == ((15_000, 9_000, 20_000), (4_000,) * 3)
    assert [format_cards(it) for it in hand.other_boards] == ["2c7d9hKc4d"]


def test_pokernow_with_a_straddle_and_a_bomb_pot_on_two_boards(read):
    first, second = read(POKERNOW)
    assert (first.names, first.net) == (("Al", 'B @ "o"', "Cy"), (140, -20, -120))
    assert (first.origin.hero, format_cards(first.holes[0])) == ("Al", "Ts9s")  # shown in the next
    assert (second.names[0], second.net, second.game.big_blind) == ('B @ "o"', (-100, 50, 50), 20)
    assert adjusted_net(second) == second.net
    assert read(POKERNOW.replace("ending hand", "ending\xa0hand")) == [first, second]
    assert read(POKERNOW + POKERNOW.replace("id: ", "id: x"))[2].net == first.net


def test_pokernow_tells_namesakes_apart_and_counts_what_it_cannot_read(read):
    assert read(POKERNOW.replace("Cy @", "Al @"))[0].names[::2] == ("Al @ a-1", "Al @ c3")
    bounty = pokernow_download([*POKERNOW_ENTRIES, f"{AL} paid 2.00 for the 7-2 bounty"])
    for text in (
        bounty,
        pokernow_download(POKERNOW_ENTRIES[:-1]),
        pokernow_download(POKERNOW_ENTRIES[5:]),
    ):
        assert (len(read(text, strict=False)), read.report.skipped) == (1, 1)


def test_open_hand_history_in_any_wrapping(read):
    objects = [json.loads(plain_ohh_text(hand)) for hand in HANDS]
    for text in (
        json.dumps(objects),
        json.dumps(objects, indent=2),
        "\n".join(json.dumps({"id": "x", **it, "at": 1}) for it in objects),
    ):
        assert results(read(text)) == results(HANDS)


def test_open_hand_history_with_totals_for_amounts_is_read_and_named(read):
    hand = hand_of("r300r900c/r2000f", "7c2d|AsKs/2c5d9h")
    text = plain_ohh_text(hand).replace(": 250", ": 300").replace(": 800", ": 900")
    assert read(text)[0].net == hand.net
    assert "raises are totals" in read.report.irregularities[0].reason


@pytest.mark.parametrize("kind", ["acpc", "phh", "ohh", "jsonl"])
def test_what_the_house_does_survives_conversion(read, kind):
    for hand in read(GG_CASH_OUT + STARS_CAPPED_TWICE + POKERNOW + HIDDEN_BOARD):
        output = OUTPUTS[kind]
        assert read(output.join(output.render(hand), None, 1)) == [hand]


def test_other_programs_can_read_our_open_hand_history(read):
    for hand in read(GG_CASH_OUT + STARS_CAPPED_TWICE + POKERNOW):
        [again] = read(plain_ohh_text(hand))
        assert (again.net, again.stacks, again.board) == (hand.net, hand.stacks, hand.board)
        assert (again.other_boards, again.rake) == (hand.other_boards, hand.rake)


def test_any_two_formats_may_be_joined(read):
    for first, second in permutations(WRITERS, 2):
        hands = read(text_of(HANDS[:2], first) + text_of(HANDS[2:4], second), strict=False)
        assert results(hands) == results(HANDS[:4]), (first, second)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_site_that_is_not_read_is_counted_by_name(read, kind):
    hands = read(text_of(HANDS[:2], kind) + 2 * PARTY + text_of(HANDS[2:], kind), strict=False)
    assert results(hands) == results(HANDS)
    assert ["PartyPoker" in it.reason for it in read.report.problems] == [True, True]


def test_a_site_that_is_not_even_known_is_counted(read):
    hands = read(stars_text(HANDS[0]) + 2 * UNKNOWN_SITE + stars_text(HANDS[1]), strict=False)
    assert (results(hands), read.report.skipped) == (results(HANDS[:2]), 2)


@pytest.mark.parametrize(("other", "warned"), [(PARTY, True), (OMAHA, False)])
def test_skipped_holdem_hands_may_bias_the_totals(tmp_path, other, warned):
    (tmp_path / "log").write_text(GG_CASH_OUT + other)
    assert ("may be biased" in run("replay", tmp_path / "log").stdout) == warned


def test_a_zip_archive_reads_like_a_folder(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "May.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("hands/10.txt", (text_of(HANDS[3:], "ggpoker") + OMAHA).encode("utf-16"))
        archive.writestr("hands/2.txt", text_of(HANDS[:4], "ggpoker"))
        archive.writestr("__MACOSX/hands/._2.txt", "\0\5")
        archive.writestr("read me", "Your hands.")
    assert results(read_hands([tmp_path])) == results(HANDS) and is_a_log(path)
    summary = run_json("replay", path)
    assert (summary["files"], summary["duplicates"]) == (2, 1)
    assert summary["other_files"] == [str(path / "read me")]
    assert summary["problems"][0]["file"] == str(path / "hands" / "10.txt")
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(BadInput, match="cannot read the zip archive"):
        list(read_hands([path]))


def phh(actions, more="", blinds=(5, 10, 0), stacks=(500,) * 3):
    fields = {"antes": [0] * len(blinds), "blinds_or_straddles": [*blinds], "min_bet": 10}
    fields |= {"starting_stacks": [*stacks][: len(blinds)], "actions": actions.split(", ")}
    return (
        "variant = 'NT'\n" + "".join(f"{key} = {it}\n" for key, it in fields.items()) + more + "\n"
    )


STEAL = "p3 cbr 40, p1 f, p2 cc, d db 2c7d9h, p2 cc, p3 cbr 10, p2 f"
ALL_IN = "p3 cbr 500, p1 f, p2 cc, p2 sm {}, p3 sm {}, d db 2c7d9h, d db Js, d db 3s"
HIDDEN_BOARD = phh("p3 cbr 40, p1 f, p2 cc, d db ??????, p2 cc, p3 cc, d db ??, p2 cbr 50, p3 f")


@pytest.mark.parametrize(
    ("more", "rake"),
    [
        ("winnings = [0, 0, 82]", 3),
        ("winnings = [0, 0, 92]", 3),  # with the uncalled bet
        ("winnings = [0, 0, 84]\nvenue = 'PartyPoker'", 11),  # which this site always counts
        ("winnings = [0, 0, 0]", 0),
    ],
)
def test_phh_winnings_show_the_rake(read, more, rake):
    [hand] = read(phh(STEAL, more))
    assert (hand.net, hand.rake, read.report.irregular) == ((-5, -40, 45 - rake), rake, 0)


def test_phh_winnings_that_make_no_sense_are_named(read):
    assert read(phh(STEAL, "winnings = [82, 0, 0]"))[0].net == (-5, -40, 45)
    assert "'winnings' do not fit" in read.report.irregularities[0].reason


def test_phh_showdowns_with_unshown_cards(read):
    assert read(phh(ALL_IN.format("????", "4h5h")))[0].net == (-5, -500, 505)
    hidden = ALL_IN.format("????", "????")
    assert read(phh(hidden, "winnings = [0, 1002, 0]"))[0].net == (-5, 502, -500)
    with pytest.raises(BadInput, match="neither the cards"):
        read(phh(hidden))


def test_phh_with_anonymous_players_single_cards_and_equal_blinds(read):
    text = phh(
        "d dh p1 As, d dh p2 Kd, d dh p1 Ah, d dh p2 ??, p2 cbr 30, p1 f",
        "players = ['', '']",
        (10, 10),
    )
    [hand] = read(text)
    assert (hand.names, hand.net) == (("p1", "p2"), (-10, 10))
    assert [format_cards(hole) for hole in hand.holes] == ["AsAh", ""]


def test_a_policy_is_never_shown_a_street_whose_cards_are_unknown(read):
    [hand] = read(HIDDEN_BOARD)
    assert hand.net == (-5, 45, -40) and [view.round for view, _ in hand.turns()] == [0, 0, 0]


def test_a_raise_that_only_looser_rules_allow_is_counted_and_named(read):
    ending = "p2 f, p1 sm AsAh, p3 sm KsKh, d db 2c7d9h, d db Js, d db 3s"
    read(phh(f"p3 cbr 100, p1 cbr 120, p2 cc, p3 cbr 400, {ending}", stacks=(120, 500, 500)))
    assert read.report.irregularities[0].reason.startswith("'p3' breaks the rules")


def test_a_raise_that_nobody_could_call_is_no_breach(read):
    actions = "p3 cbr 200, p1 cbr 500, p2 f, p1 sm AsAh, p3 sm KsKh, d db 2c7d9h, d db Js, d db 3s"
    [hand] = read(phh(actions, stacks=(500, 150, 200)))
    assert (hand.net, read.report.irregular) == ((210, -10, -200), 0)
