"""Drawing schedules, their files, and ranking those who play them."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from regretless.coequal.classes import Classes
from regretless.coequal.contest.drawing import draw_schedule
from regretless.coequal.contest.ledger import Ledger
from regretless.coequal.contest.ranking import standings
from regretless.coequal.contest.schedule import Hand, Schedule, load_contest
from regretless.coequal.records.source import Source
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput, RegretlessError
from tests.coequal.support import holdem_classes

NAMES = ["ada", "bo", "cy"]
CLASSES = holdem_classes()


def test_everyone_has_the_same_classes_in_each_seat_in_another_order_and_no_deal_repeats():
    schedule = draw_schedule(CLASSES, NAMES, 10, seed=0)
    label_of = {key: it.label for it in CLASSES.classes for key in it.deals}
    orders = [tuple(label_of[it.deal] for it in hands) for hands in schedule.contestants.values()]
    assert len(set(schedule.deals())) == 30 and len(set(orders)) == 3
    assert len({(*sorted(order[::2]), *sorted(order[1::2])) for order in orders}) == 1


def test_a_slots_deals_are_neighbours_and_nobody_always_has_the_best():
    classes = holdem_classes([300])
    schedule, means = draw_schedule(classes, NAMES, 100, seed=0), classes.classes[0].deals
    by_slot = [sorted(hands, key=lambda it: it.slot) for hands in schedule.contestants.values()]
    slots = [[means[hand.deal] for hand in slot] for slot in zip(*by_slot, strict=True)]
    assert [max(slot) - min(slot) for slot in slots] == pytest.approx([0.2] * 100)
    assert schedule.pars == pytest.approx([sum(slot) / 3 for slot in slots])
    assert max(Counter(slot.index(max(slot)) for slot in slots).values()) < 50


def test_classes_come_up_in_proportion_to_their_size():
    hands = draw_schedule(holdem_classes([900, 100]), NAMES[:2], 200, seed=0).contestants["ada"]
    assert 10 <= sum(hand.label for hand in hands) <= 30


def test_only_a_seed_repeats_a_schedule_and_it_leaves_a_mark():
    seeded, again, fresh, other = (
        draw_schedule(CLASSES, NAMES, 8, it) for it in (1, 1, None, None)
    )
    assert seeded == again and fresh != other
    assert seeded.source.seeded and not fresh.source.seeded


def test_deals_that_can_never_come_up_are_warned_of(caplog):
    draw_schedule(replace(holdem_classes([12, 2]), left_out=5), NAMES)
    assert "7 deals can never come up" in caplog.text


@pytest.mark.parametrize(
    ("names", "hands", "words"),
    [
        (NAMES, 13, "at most 12 hands each, not 13"),
        (["ada", "ada"], 1, "two contestants are called ada"),
        (["../ada"], 1, "a contestant's name has"),
        ([], 1, "1 to 200 contestants"),
    ],
)
def test_a_schedule_that_cannot_be_drawn(names, hands, words):
    with pytest.raises(BadInput, match=words):
        draw_schedule(CLASSES, names, hands)


def test_a_schedule_is_played_only_in_its_own_game(tmp_path):
    schedule = draw_schedule(CLASSES, NAMES)
    schedule.save(path := tmp_path / "schedule.json")
    assert load_contest(path, None, None)[1] == HUNL
    with pytest.raises(BadInput, match="leave out --game"):
        load_contest(path, None, 50)
    replace(schedule, source=Source("doudizhu")).save(path)
    with pytest.raises(BadInput, match="only a schedule of hold'em deals"):
        load_contest(path, None, None)


def edited(saved, path, change):
    saved.save(path)
    assert type(saved).load(path) == saved
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))
    return path


def ada(content):
    return content["contestants"]["ada"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda it: ada(it)[0].update(deal=ada(it)[1]["deal"].lower()), "a deal appears twice"),
        (lambda it: ada(it)[0].update(deal="AsAs"), "is not a hold'em deal"),
        (lambda it: ada(it)[0].update({"class": 9}), "does not have the same classes"),
        (lambda it: ada(it).pop(), "ada does not play each slot once"),
        (lambda it: ada(it).reverse(), "from the wrong seat"),
        (lambda it: it.pop("pars"), "'pars' is missing"),
        (lambda it: it.update(version=2), "not of version 1"),
        (lambda it: it.update(format="regretless classes"), "is not a schedule file"),
    ],
)
def test_a_damaged_schedule_is_refused(tmp_path, change, words):
    with pytest.raises(BadInput, match=words):
        Schedule.load(edited(draw_schedule(CLASSES, NAMES), tmp_path / "file.json", change))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda it: it["classes"][0]["deals"].update(it["classes"][1]["deals"]), "in two classes"),
        (lambda it: it["classes"][0]["deals"].update(x=1), "'x' is not a hold'em deal"),
        (lambda it: it["classes"][0].update(label=1), "the same label"),
        (
            lambda it: it["classes"][0].update(deviation=float("nan")),
            "'deviation' must be a number",
        ),
        (lambda it: it["classes"][0].update(name=None), "'name' is missing"),
    ],
)
def test_damaged_classes_are_refused(tmp_path, change, words):
    with pytest.raises(BadInput, match=words):
        Classes.load(edited(CLASSES, tmp_path / "file.json", change))


def test_standings_match_a_case_worked_on_paper():
    """Slot 0 is played on the button, where its par of 2 counts as -2. Slot 1 has a par of 1."""
    hands = [Hand("", 0, 0), Hand("", 0, 1)]
    schedule = Schedule(Source("holdem"), [2, 1], dict.fromkeys([*NAMES, "di"], hands))
    results = {"ada": {0: -1, 1: 4}, "bo": {0: -2, 1: 1}, "cy": {0: 50}, "di": {0: None, 1: 3}}
    table = [
        (it.rank, it.hands, it.mbb_per_hand, it.raw_mbb_per_hand)
        for it in standings(schedule, results)
    ]
    assert table == [
        (1, 2, 2000, 1500),
        (3, 2, 0, -500),
        (None, 1, 52_000, 50_000),
        (1, 1, 2000, 3000),
    ]
    assert standings(schedule, results)[1].behind == 2000


def test_a_ledger_deals_a_hand_once_and_belongs_to_one_schedule(tmp_path):
    path, schedule = tmp_path / "contest.json", draw_schedule(CLASSES, NAMES)
    first, second = Ledger(path, schedule), Ledger(path, schedule)
    first.begin_hand("ada", 0)
    with pytest.raises(RegretlessError, match="has dealt ada hand 0 already"):
        second.begin_hand("ada", 0)
    assert first.keys() == second.keys() and second.results()["ada"] == {0: None}
    with pytest.raises(BadInput, match="the results of another schedule"):
        Ledger(path, draw_schedule(CLASSES, NAMES))
