"""From `coequal simulate` to `match --schedule`."""

import json

import pytest

from regretless.coequal.classes import Classes
from regretless.coequal.contest.schedule import Schedule
from regretless.games.notation.json_hands import hand_from_json
from regretless.games.support.errors import BadInput
from tests.coequal.support import CARDS, command, were_dealt


def coequal(*arguments):
    return json.loads(command("coequal", *arguments, "--json"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contest")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        coequal("simulate", "--deals", 120, "--plays", 12, "--seed", 1, "--out", "records.csv")
        coequal("classify", "records.csv", "--classes", 3, "--out", "classes.json")
        coequal(
            "deal", "classes.json", "--contestants", "Ada, bo", "--hands", 20, "--out", "one.json"
        )
    return folder


@pytest.fixture(autouse=True)
def _in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_classify_reports_both_methods_and_plots_the_classes(tmp_path):
    report = coequal("classify", "records.csv", "--classes", 3, "--plot", tmp_path / "plot.svg")
    assert report["records"] == 1440 and len(report["labels"]) == 120
    assert (
        set(report["labels"]) == {0, 1, 2} and report["ckl"] == report["methods"]["staged"]["ckl"]
    )
    assert all(
        it["ckl"] > 0 and it["held_out"]["games"] == 480 for it in report["methods"].values()
    )
    for it in Classes.load(tmp_path.cwd() / "classes.json").classes:
        assert len(it.deals) == report["labels"].count(it.label)
        assert f"{len(it.deals)} patterns" in (tmp_path / "plot.svg").read_text()


def test_doudizhu_goes_from_simulation_to_a_schedule(tmp_path):
    records, classes, schedule = (tmp_path / name for name in ("a.txt", "b.json", "c.json"))
    coequal(
        "simulate", "--game", "doudizhu", "--deals", 8, "--plays", 10, "--seed", 1, "--out", records
    )
    records.write_text(f"{records.read_text()}{CARDS[:-1]}, 3] 6\n")
    shown = command("coequal", "classify", records, "--classes", 2, "--bins", 13, "--out", classes)
    assert "80 records in 8 patterns" in shown and "Lines skipped: 1." in shown
    assert "Bin edges: -96, -32, -30," in shown
    assert coequal("deal", classes, "--hands", 3, "--out", schedule)["hands"] == 3
    assert [len(deal) for deal in Schedule.load(schedule).deals()] == [57] * 6


def test_a_later_schedule_can_leave_out_an_earlier_ones_deals(folder, tmp_path):
    coequal("deal", "classes.json", "--exclude", "one.json", "--out", tmp_path / "two.json")
    one, two = (Schedule.load(it).deals() for it in (folder / "one.json", tmp_path / "two.json"))
    assert len(two) > 70 and not set(one) & set(two)


def test_match_deals_the_schedule_and_scores_what_was_won(folder, tmp_path):
    options = ["--schedule", "one.json", "--against", "call", "--log", tmp_path / "log.jsonl"]
    report = json.loads(command("match", "raise", "fold", *options, "--json"))
    lines = (tmp_path / "log.jsonl").read_text().splitlines()
    hands = [hand_from_json(json.loads(line)) for line in lines]
    assert were_dealt(hands, Schedule.load(folder / "one.json").deals())
    assert (report["hands"], report["fallbacks"]) == (40, 0)
    for result, name, own in zip(
        report["results"], ("ada", "bo"), (hands[:20], hands[20:]), strict=True
    ):
        positions = [hand.names.index(result["policy"]) for hand in own]
        assert result["name"] == name and positions == [1, 0] * 10
        won = sum(hand.net[position] for hand, position in zip(own, positions, strict=True))
        assert result["raw_mbb_per_hand"] == pytest.approx(10 * won / 20, abs=1e-6)  # may be 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("coequal classify records.csv --out records.csv", "one of the files being read"),
        ("coequal classify records.csv --edges 3,2", "rising numbers"),
        ("coequal classify records.csv --edges paper --bins 8", "7, 10 or 13 bins"),
        ("coequal classify records.csv --preference 1", "a negative number"),
        ("coequal classify records.csv --plot plot.bmp", "must end in"),
        ("coequal deal records.csv --out two.json", "is not a classes file"),
        ("coequal rank one.json", "nobody has played"),
        ("coequal simulate --game doudizhu --policy call --out x", "--policy"),
        ("match call call call --schedule one.json", "has 2 contestants, not 3"),
        ("match call --schedule one.json --hands 5", "--hands"),
        ("serve --schedule one.json --game limit", "the schedule is for"),
    ],
)
def test_bad_options_name_their_cause(line, words):
    with pytest.raises(BadInput, match=words):
        command(*line.split())
