"""Files as people really save them, broken ones, and several at once."""

import gzip
import tracemalloc
from dataclasses import replace

import pytest

from regretless.games.notation.states import format_state_line
from regretless.games.record import DecisionNote, Origin
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, LIMIT, SIX_MAX, holdem
from regretless.games.support.errors import BadInput
from regretless.replays.formats.phh_writer import phh_text
from regretless.replays.hand_log import json_line
from regretless.replays.reading import ReadReport, read_extracts, read_hands
from regretless.replays.statistics.totals import HandResult, Totals
from tests.logs.hands import hand_of, random_hands
from tests.logs.sites import gg_text, plain_ohh_text, pokernow_text, stars_text

WRITERS = {
    "acpc": lambda hand: format_state_line(hand) + "\n",
    "phh": lambda hand: f"[{hand.number}]\n{phh_text(hand)}\n",
    "jsonl": json_line,
    "pokerstars": stars_text,
    "ggpoker": gg_text,
    "pokernow": pokernow_text,
    "ohh": plain_ohh_text,
}
HANDS = [
    replace(hand, names=tuple(name.replace("Ann", "Zoë") for name in hand.names))
    for hand in random_hands(6, seed=5, game=HUNL)
]
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "title": lambda text: f"Friday's game\nHand #1:\n{text}".encode(),
    "comments": lambda text: (text.replace("\n", "  # seen: twice\n") + "# the end\n").encode(),
    "fenced": lambda text: f"```\n{text}```\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
every_format = pytest.mark.parametrize("kind", WRITERS)


def text_of(hands, kind="acpc"):
    return "".join(map(WRITERS[kind], hands))


def results(hands):
    return [(hand.number, hand.names, hand.net) for hand in hands]


@pytest.fixture
def read(tmp_path):
    def read(data, game=None, **options):
        path = tmp_path / "hands.txt"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        report = ReadReport()
        return list(read_hands([path], game, report=report, **options)), report

    return read


@every_format
@pytest.mark.parametrize("way", SAVED_AS)
def test_any_way_of_saving_reads_the_same(read, kind, way):
    text = text_of(HANDS, kind)
    if way == "latin-1":  # which has no suits
        text = text.translate(str.maketrans("♣♦♥♠", "cdhs"))
    hands, _ = read(SAVED_AS[way](text), strict=True)
    assert results(hands) == results(HANDS)


@every_format
def test_a_cut_anywhere_gives_the_whole_hands_and_no_other(read, kind):
    before, last = text_of(HANDS[:2], kind), text_of(HANDS[2:3], kind).rstrip()
    for cut in range(0, len(last), max(len(last) // 50, 1)):
        hands, report = read(before + last[:cut])
        assert results(hands) in (results(HANDS[:2]), results(HANDS[:3])), last[:cut]
        assert report.skipped <= 1


def test_a_cut_gzip_gives_its_whole_hands(read):
    many = random_hands(400, game=HUNL)
    hands, report = read(gzip.compress(text_of(many).encode())[:-500])
    assert len(hands) > 300 and hands == many[: len(hands)]
    assert "gzip" in report.problems[-1].reason


@every_format
def test_a_wrong_payout_is_skipped_and_located(read, kind):
    hand = hand_of("r300c/cc/cc/cc", "AsAh|7c2d/Kd9s5c/3h/Jd", number=99)
    start = text_of(HANDS[:3], kind)
    text = start + text_of([replace(hand, net=hand.net[::-1]), *HANDS[3:]], kind)
    hands, report = read(text)
    [problem] = report.problems
    assert (len(hands), report.skipped) == (6, 1) and "the rules give" in problem.reason
    assert problem.line - start.count("\n") in (1, 2)
    with pytest.raises(BadInput, match=rf"hands\.txt, line {problem.line}: the log gives 'Ann'"):
        read(text, strict=True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("name,net\nAnn,5\n", "holds no hand"),
        (bytes(range(1, 256)), "holds no hand"),
        ("x" * 1_100_000, "over 1,000,000 characters"),
        ('{"regretless":' + "[" * 100_000, "nested over 64 levels"),
        ("variant = 'NT'\nantes = " + "[" * 100_000, "nested over 64 levels"),
        ("variant = 'NT'\n" + "a = 1\n" * 6_000, "over 5,000 lines"),
        ('{"ohh":' + "[" * 100_000, "nested over 64 levels"),
        ('{"ohh": {\n' + '"a": 1,\n' * 6_000, "over 5,000 lines"),
        ("Poker Hand #RC1: Hold'em No Limit ($1/$2)\n" + "Al: folds\n" * 6_000, "over 5,000 lines"),
        ("-- starting hand #1 --,2024\n" + "Al folds,2024\n" * 6_000, "over 5,000 lines"),
        ("variant = 'PO'\n", "pot-limit Omaha"),
        ("PokerStars Hand #1:  Omaha Pot Limit ($1/$2 USD)\n", "is of Omaha"),
        ("PokerStars Hand #1:  6+ Hold'em No Limit ($1/$2 USD)\n", r"is of 6\+ Hold'em"),
    ],
    ids=range(14),
)
def test_no_readable_hand_is_an_error(read, data, message):
    with pytest.raises(BadInput, match=message):
        read(data)


@pytest.mark.parametrize("game", [HUNL, LIMIT, SIX_MAX, KUHN, LEDUC])
def test_a_standard_game_is_worked_out(read, game):
    hands = random_hands(30, game=game)
    assert read(text_of(hands), strict=True)[0] == hands


def test_each_match_in_a_file_has_its_own_game(read):
    limit = random_hands(10, game=LIMIT)
    text = text_of(HANDS) + "# name/game/hands/seed b limit.game 10 1\n" + text_of(limit)
    assert read(text, strict=True)[0] == HANDS + limit


@pytest.mark.parametrize(
    ("game", "advice"),
    [
        (holdem([400, 400], 1, 2, rules="acpc"), "give --game"),
        (holdem([20_000] * 2, 100, 200, rules="acpc"), "give --game"),
        (HUNL.with_depth(50), "--stack 50"),
    ],
)
def test_another_game_is_asked_for(read, game, advice):
    hands = random_hands(100, game=game)
    with pytest.raises(BadInput, match=advice):
        read(text_of(hands))
    assert read(text_of(hands), game)[0] == hands


@pytest.mark.parametrize("number", [0, 2])
def test_a_pokerstars_hand_without_its_first_line_is_counted(read, number):
    hands, report = read(text_of(HANDS, "pokerstars").replace(f"Stars Hand #{number}", ""))
    assert (len(hands), report.skipped) == (5, 1)


def test_pokerstars_text_copied_from_a_web_page_is_read(read):
    hands, _ = read(text_of(HANDS, "pokerstars").replace(" ", "\xa0"), strict=True)
    assert results(hands) == results(HANDS)


@pytest.mark.parametrize("kinds", [("acpc", "phh"), ("jsonl", "acpc"), ("pokerstars",) * 2])
def test_overlapping_exports_count_once(tmp_path, kinds):
    (tmp_path / "a").write_text(text_of(HANDS[:4], kinds[0]), encoding="utf-8")
    second = text_of(HANDS[2:], kinds[1]).replace("Dealt to", "Another player's export:")
    (tmp_path / "b").write_text(second, encoding="utf-8")
    (tmp_path / "README").write_text("Two exports.\n")
    report = ReadReport()
    assert results(read_hands([tmp_path], report=report)) == results(HANDS)
    assert (report.files, report.duplicates, len(report.other_files)) == (2, 2, 1)


def test_hands_that_are_alike_by_chance_all_count(tmp_path):
    for seed in (1, 2):
        (tmp_path / str(seed)).write_text(text_of(random_hands(200, seed, KUHN)))
    assert len(list(read_hands([tmp_path]))) == 400


def test_hands_with_few_cards_shown_are_told_apart_by_date_or_timing(tmp_path):
    def count(*files):
        for name, text in enumerate(files):
            (tmp_path / str(name)).write_text(text)
        return len(list(read_hands([tmp_path / str(name) for name in range(len(files))])))

    hand = hand_of("r300f", "|AsKs")
    monday, friday = (replace(hand, origin=Origin(date=f"2024-05-{day}")) for day in (13, 17))
    assert count(*map(phh_text, [monday, friday, monday])) == 2
    quick, slow = (replace(hand, notes=(DecisionNote(0, {}, {}, {}, it),)) for it in (0.1, 0.2))
    assert count(*map(json_line, [quick, slow, slow, quick])) == 2
    assert count(json_line(quick), phh_text(quick)) == 1  # the conversion has no notes


def test_memory_does_not_grow_with_the_log(tmp_path):
    def peak(count):
        lines = (f"STATE:{number}:f:Qh7c|2s5c:50|-50:Ann|Bob\n" for number in range(count))
        (tmp_path / "log").write_text("".join(lines))
        totals = Totals()
        tracemalloc.start()
        for result in read_extracts([tmp_path / "log"], HandResult.of):
            totals.add(result)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert totals.to_json()["net"]["Ann"] == 50 * count
        return most

    assert peak(500) + 100_000 > peak(3_000)


@pytest.mark.parametrize(
    "text",
    ['{"hands": 2, "net": {"regretless": 50, "Ann": -50}}', "[" + "1," * 600_000 + "1]"],
    ids=["a report", "one long line"],
)
def test_json_that_is_no_log_is_passed_over_in_a_folder(tmp_path, text):
    (tmp_path / "hands.jsonl").write_text(json_line(HANDS[0]))
    (tmp_path / "other.json").write_text(text)
    assert len(list(read_hands([tmp_path], strict=True))) == 1


def test_numbered_files_are_read_in_the_order_of_their_numbers(tmp_path):
    for number, hand in zip((1, 2, 10), HANDS, strict=False):
        (tmp_path / f"hand{number}.jsonl").write_text(json_line(replace(hand, number=number)))
    assert [hand.number for hand in read_hands([tmp_path])] == [1, 2, 10]


def test_overlapping_exports_joined_into_one_file_count_once(read):
    hands, report = read(text_of(HANDS[:4] + HANDS[2:], "pokerstars"))
    assert results(hands) == results(HANDS)
    assert (report.duplicates, report.repeats) == (2, 0)


def test_a_hand_that_a_seed_played_twice_into_one_log_counts_twice(read):
    hands, report = read(json_line(replace(HANDS[0], origin=Origin(id="7-20000-0-0"))) * 2)
    assert (len(hands), report.duplicates, report.repeats) == (2, 0, 1)
