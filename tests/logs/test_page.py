"""The frames, and the page that draws them, in a real browser."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from regretless.games.record import DecisionNote
from regretless.games.rules.actions import CALL, raise_to
from regretless.games.rules.presets import holdem
from regretless.replays.hand_log import json_line
from regretless.replays.statistics.totals import HandResult, Totals
from regretless.replays.viewer.frames import hand_frames, live_frame
from regretless.replays.viewer.page import Page
from tests.logs.hands import hand_of, random_hands
from tests.support import run, system_program

SNEAKY = "</script><img src=x onerror=alert(1)>"
NAMES = (SNEAKY, "Bob")
NOTE = DecisionNote(1, {CALL: 0.25, raise_to(900): 0.75}, {CALL: 80}, {"type": "<b>"}, 0.1)
SHOWDOWN = hand_of("r300c/r900c/cc/cc", "AhAd|KhKd/2c7d9h/3s/Jd", names=NAMES, number=1)


def everyone_calls(seats):
    actions = "r300" + "c" * (seats - 1) + "/r9000" + "f" * (seats - 1)
    game = holdem([10_000] * seats, 50, 100)
    return hand_of(actions, "|" * (seats - 1) + "/2c7d9h", game, number=seats)


HANDS = [
    replace(SHOWDOWN, notes=(NOTE,)),
    hand_of("f", "7c2d|8s3h", names=NAMES, number=2),
    *map(everyone_calls, range(3, 11)),
]
OVERLAPS = """() => {
  const room = document.querySelector(".rt-room").getBoundingClientRect();
  const boxes = [...document.querySelectorAll(".rt-plate, .rt-bet, .rt-boards, .rt-total")]
    .filter((node) => !node.hidden).map((node) => node.getBoundingClientRect());
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.filter((box) => box.left < room.left || box.right > room.right
    || boxes.some((other) => other !== box && meet(box, other))).length;
}"""


def test_every_frame_accounts_for_every_chip():
    for hand in random_hands(100):
        for frame in hand_frames(hand) if not hand.game.limit else ():
            chips = frame["pot"] + sum(seat["stack"] + seat["bet"] for seat in frame["seats"])
            assert chips == pytest.approx(sum(hand.game.stacks))


def test_a_long_log_keeps_its_largest_pots():
    page, totals = Page("log", top=2), Totals()
    for hand in HANDS:
        totals.add(HandResult.of(hand))
        page.add_result(HandResult.of(hand))
        page.add_hand(hand)
    assert re.findall(r'"number":(\d+)', page.html(totals.to_json())) == ["9", "10"]


def test_a_live_frame_holds_no_hidden_card():
    view, _ = list(SHOWDOWN.turns())[3]
    frame = live_frame(view)
    assert [seat["cards"] for seat in frame["seats"]] == [[None, None], ["Kh", "Kd"]]
    assert (frame["pot"], frame["seats"][0]["bet"]) == (600, 600) and "3s" not in json.dumps(frame)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "log").write_text("".join(map(json_line, HANDS)))
    review = ["--review", "--player", "Bob", "--policy", "call"]
    run("replay", "log", "--html", "page.html", "--top", 10, *review, cwd=folder)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_program("chromium"))
        yield browser.new_page(reduced_motion="reduce"), (folder / "page.html").as_uri()
        browser.close()


@pytest.fixture
def page(opened):
    page, address = opened
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url == address or trouble.append(request.url))
    page.set_viewport_size({"width": 1280, "height": 900})
    page.goto(address)
    yield page
    assert not trouble


def test_arrow_keys_step_through_a_hand_and_names_stay_text(page):
    caption = page.locator("#caption")
    page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("Bob raises to 300")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#note .played")).to_have_text("call 200 25% EV ~+80")
    page.keyboard.press("End")
    expect(caption).to_have_text(f"{SNEAKY} wins 1,800")
    expect(page.locator(".rt-board .rt-card")).to_have_count(5)
    page.keyboard.press("ArrowLeft")
    expect(caption).to_have_text("Bob checks")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#hand-title")).to_contain_text("Hand 2")
    expect(page.locator("img")).to_have_count(0)


def test_the_list_sorts_and_searches(page):
    numbers = page.locator("#hands tbody tr:visible td:first-child")
    page.get_by_role("button", name="Hand").first.click()
    expect(numbers).to_have_text([*map(str, range(10, 0, -1))])
    page.locator("#search").fill("ahad")
    expect(numbers).to_have_text(["1"])


def test_the_graph_ends_at_the_total(page):
    total = sum(hand.net[hand.names.index("Bob")] for hand in HANDS) / 100
    expect(page.locator(".rg-key b")).to_have_text(f"{total:+g} bb")
    assert len(page.locator(".rg-line").get_attribute("points").split()) == len(HANDS) + 1


def test_a_reviewed_spot_opens_at_its_decision(page):
    page.locator("#spots tbody tr", has_text="raise to 300").click()
    expect(page.locator("#hand-title")).to_contain_text("Hand 1")
    expect(page.locator("#caption")).to_have_text("Bob raises to 300")
    expect(page.locator("#note > *")).to_have_text(
        ["call 50 100%", "raise to 300 0%", "reviewed by: call"]
    )


@pytest.mark.parametrize("width", [1280, 375])
def test_nothing_overlaps_at_any_table_size(page, width):
    page.set_viewport_size({"width": width, "height": 900})
    for seats in range(3, 11):
        page.locator("#hands tbody tr").nth(seats - 1).dispatch_event("click")
        page.locator("#progress").fill(str(seats))
        expect(page.locator(".rt-bet:visible")).to_have_count(seats)
        assert page.evaluate(OVERLAPS) == 0, seats
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for frame in page.locator(":is(#results, #review) .scroll").all():  # no figure is cut off
        assert frame.evaluate("(it) => it.scrollWidth <= it.clientWidth"), frame.inner_text()
