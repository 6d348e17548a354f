"""The frames, and the page that draws them, in a real browser."""

import json
import re
from dataclasses import replace
from itertools import accumulate, groupby

import pytest
from playwright.sync_api import expect

from regretless.games.record import DecisionNote
from regretless.games.rules.actions import CALL, raise_to
from regretless.games.rules.presets import HUNL, holdem
from regretless.replays.formats.registry import OUTPUTS
from regretless.replays.hand_log import json_line
from regretless.replays.reading import ReadReport, read_extracts
from regretless.replays.survey import Selection, Surveyor, survey
from regretless.replays.viewer.frames import hand_frames, live_frame
from regretless.replays.viewer.page import Page
from tests.browser import chromium
from tests.logs.hands import hand_of, random_hands
from tests.logs.ledger import ledger
from tests.logs.sites import gg_text, stars_text
from tests.logs.test_reading import WRITERS, text_of
from tests.logs.written import GG_CASH_OUT, POKERNOW, STARS_CAPPED_TWICE
from tests.support import run

SNEAKY = "</script><img src=x onerror=alert(1)>"
NAMES = (SNEAKY, "Bob")
NOTE = DecisionNote(
    1, {CALL: 0.25, raise_to(900): 0.75}, {CALL: 80}, {"source": "blueprint", "type": "<b>"}, 0.1
)
SHOWDOWN = hand_of("r300c/r900c/cc/cc", "AhAd|KhKd/2c7d9h/3s/Jd", names=NAMES, number=1)


def everyone_calls(seats):
    actions = "r300" + "c" * (seats - 1) + "/r9000" + "f" * (seats - 1)
    game = holdem([10_000] * seats, 50, 100)
    return hand_of(actions, "|" * (seats - 1) + "/2c7d9h", game, number=seats)


HANDS = [
    replace(SHOWDOWN, notes=(NOTE,)),
    hand_of("f", "7c2d|8s3h", names=NAMES, number=2),
    *map(everyone_calls, range(3, 11)),
    hand_of("r300c/cc/cc/cc", "AsKs|AcKd/Th7d9h/3s/2d", names=("Aaron", "Bob"), number=2),
]
OVERLAPS = """() => {
  const boxes = [...document.querySelectorAll(".rt-plate, .rt-bet, .rt-boards, .rt-total")]
    .filter((node) => !node.hidden).map((node) => node.getBoundingClientRect());
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.filter((box) => box.left < 0 || box.right > innerWidth
    || box.top < 0 || box.bottom > innerHeight
    || boxes.some((other) => other !== box && meet(box, other))).length;
}"""
SMALLEST_PRINT = """Math.min(...[...document.querySelectorAll("#stage *")]
  .filter((it) => it.offsetParent && it.firstChild?.nodeType === Node.TEXT_NODE)
  .map((it) => parseFloat(getComputedStyle(it).fontSize)))"""
# The stacks and the pot as they are drawn, at each press of the right arrow.
EVERY_STEP = """() => [...document.querySelectorAll("#hands tbody tr")].map((row) => {
  row.click();
  const text = (node, part) => node.querySelector(part).textContent;
  return Array.from({ length: Number(document.getElementById("progress").max) + 1 }, () => {
    const seats = [...document.querySelectorAll(".rt-seat")];
    const stacks = seats.map((it) => [text(it, ".rt-name"), text(it, ".rt-stack")]);
    const drawn = [stacks, text(document, ".rt-total")];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    return drawn;
  });
})"""


def test_every_frame_accounts_for_every_chip():
    for hand in random_hands(100):
        for frame in hand_frames(hand) if not hand.game.limit else ():
            chips = frame["pot"] + sum(seat["stack"] + seat["bet"] for seat in frame["seats"])
            assert chips == pytest.approx(sum(hand.game.stacks))


def test_a_live_frame_holds_no_hidden_card():
    view, _ = list(SHOWDOWN.turns())[3]
    frame = live_frame(view)
    assert [seat["cards"] for seat in frame["seats"]] == [[None, None], ["Kh", "Kd"]]
    assert (frame["pot"], frame["seats"][0]["bet"]) == (600, 600) and "3s" not in json.dumps(frame)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser.new_page(reduced_motion="reduce")


@pytest.fixture
def visit(browser):
    trouble = []
    browser.on("pageerror", lambda error: trouble.append(error))
    browser.on("console", lambda message: trouble.append(message.text))
    browser.on("request", lambda it: it.url.endswith(".html") or trouble.append(it.url))

    def visit(path):
        browser.set_viewport_size({"width": 1280, "height": 720})
        browser.goto(path.as_uri())
        return browser

    yield visit
    assert not trouble


@pytest.fixture
def replay(visit, tmp_path):
    def replay(text, top=100):
        (log := tmp_path / "log").write_text(text, encoding="utf-8")
        page, report, everything = Page("log", top), ReadReport(), Selection()
        hands = read_extracts(
            [log], Surveyor(everything, keep_hand=True), strict=True, report=report
        )
        totals = survey(hands, everything, None, [page.add_hand], page.add_result)
        html = page.html(totals.to_json() | report.to_json())
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        return visit(tmp_path / "page.html")

    return replay


@pytest.fixture
def page(replay):
    return replay("".join(map(json_line, HANDS)))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def numbers(page):
    return page.locator("#hands tbody tr:visible td:first-child")


def drawn_steps(page):
    """For each hand, in the log's smallest unit. Steps that move no chip are left out."""

    def chips(text):
        whole, _, cents = re.sub(r"[^\d.]", "", text).partition(".")
        return int(whole or 0) * (100 if cents or "$" in text else 1) + int(cents or 0)

    hands = [
        [({name: chips(it) for name, it in stacks}, chips(pot)) for stacks, pot in steps]
        for steps in page.evaluate(EVERY_STEP)
    ]
    return [[step for step, _ in groupby(steps)] for steps in hands]


@pytest.mark.parametrize("kind", WRITERS)
def test_every_steps_stacks_and_pot_are_the_logs(replay, kind):
    hands = random_hands(8, seed=2, game=holdem([300, 900, 40, 520, 900], 5, 10, ante=1))
    text = text_of(hands, kind)
    if kind == "acpc":  # with the comment that states the game
        text = "".join(OUTPUTS[kind].render(hand).after(None) for hand in hands)
    assert drawn_steps(replay(text)) == [ledger(stars_text(hand)) for hand in hands]


@pytest.mark.parametrize("text", [GG_CASH_OUT, STARS_CAPPED_TWICE], ids=["cash-out", "cap"])
def test_so_are_they_where_the_house_takes_part(replay, text):
    assert drawn_steps(replay(text)) == [ledger(text)]


def test_the_result_says_where_the_whole_pot_went(replay):
    page = replay(GG_CASH_OUT)
    press(page, "End")
    expect(page.locator("#caption")).to_have_text(
        "Bo wins $6.60 from the main pot of $7.05; rake $0.45; the house takes $12; "
        "Di cashes out for $11.40"
    )
    press(page, "ArrowLeft")
    expect(page.locator(".rt-pot")).to_have_text("Main $7.05 · Side $12")
    press(page, "ArrowLeft", "ArrowLeft")
    expect(page.locator("#caption")).to_have_text("Uncalled $4.50 back to Hero")


def test_a_second_board_is_dealt_after_the_first_unless_it_was_bet_on(replay):
    page = replay(STARS_CAPPED_TWICE + POKERNOW)
    expect(page.locator("#hand-title")).to_contain_text("$1.00/$2.00 no-limit hold'em · cap $40.00")
    press(page, "End")
    expect(page.locator("[data-verb=hand]")).to_have_text(["pair three of a kind", "pair pair"])
    expect(page.locator("#hands .chosen td").last).to_have_text("Bo, Cy")
    press(page, "ArrowLeft", "ArrowLeft")
    expect(page.locator("#caption")).to_have_text("Turn again: 2c 7d 9h Kc")
    expect(page.locator(".rt-board .rt-card")).to_have_count(9)
    press(page, "ArrowDown", "ArrowDown", *["ArrowRight"] * 4)
    expect(page.locator("#caption")).to_have_text("Flop: 2c 7d 9h and Kc 8d 3h")
    expect(page.locator(".rt-board .rt-card")).to_have_count(6)


def test_arrow_keys_step_through_a_hand_and_names_stay_text(page):
    caption = page.locator("#caption")
    press(page, "ArrowRight")
    expect(caption).to_have_text("Bob raises to 300")
    press(page, "ArrowRight")
    expect(page.locator("#note .played td")).to_have_text(["call 200", "25%", "EV ~ +80", "played"])
    expect(page.locator("#note p").first).to_contain_text("plays <b>.")
    press(page, "End")
    expect(caption).to_have_text(f"{SNEAKY} wins 1,800")
    expect(page.locator(".rt-board .rt-card")).to_have_count(5)
    press(page, "ArrowLeft")
    expect(caption).to_have_text("Bob checks")
    press(page, "ArrowDown")
    expect(page.locator("#hand-title")).to_contain_text("Hand 2")
    expect(page.locator("img")).to_have_count(0)


def test_the_list_sorts_and_searches(page):
    page.get_by_role("button", name="Hand", exact=True).click()
    expect(numbers(page).first).to_have_text("10 #10")
    aces, split = "1 #1", "2 #11"
    found = {"AA": [aces], "AK": [split], "aks": [split], "Ks As": [split], "A♥ A♦": [aces]}
    found |= {"10h": [split], "72": ["2 #2"], "aar": [split], "bob KK": [aces], "QQ": []}
    for query, hands in found.items():
        page.locator("#search").fill(query)
        expect(numbers(page)).to_have_text(hands)
    expect(page.locator("#found")).to_contain_text("“QQ” is in none of the 11 hands listed")


def test_a_long_log_keeps_its_largest_pots(replay):
    page = replay("".join(map(json_line, HANDS)), top=2)
    expect(numbers(page)).to_have_text(["9", "10"])


def test_space_plays_whatever_was_clicked_last(page):
    for control in ("#forward", "#big-blinds"):
        page.locator(control).click()
        press(page, " ")
        expect(page.locator("#play")).to_have_text("Pause")
        press(page, " ")
        expect(page.locator("#play")).to_have_text("Play")
    expect(page.locator("#big-blinds")).to_be_checked()
    page.locator("#side").focus()
    press(page, "Tab", " ")
    expect(page.locator("#big-blinds")).not_to_be_checked()


def test_the_side_is_the_one_dealt_to_until_changed_and_a_reload_keeps_the_moment(replay):
    watched = re.sub("Dealt to .*\n", "", gg_text(hand_of("f", "7c2d|8s3h", names=("Al", "Bo"))))
    page = replay(watched + GG_CASH_OUT)
    press(page, "ArrowDown", "ArrowRight")
    expect(page.locator(".rt-near .rt-name")).to_have_text("Hero")
    page.locator("#side").select_option("Di")
    page.wait_for_url(re.compile("side=Di"))
    page.reload()
    expect(page.locator("#caption")).to_have_text("Hero raises to $0.30")
    expect(page.locator(".rt-near .rt-name")).to_have_text("Di")
    expect(page.locator("#hands .chosen .gain")).to_have_text("+34")
    expect(page.locator(".rg-key").first).to_have_text("Di+34 bb")


def test_the_graph_reads_out_true_totals_though_it_is_thinned(replay):
    hands = [
        hand_of("r300f" if it % 3 else "f", "7c2d|8s3h", HUNL, number=it) for it in range(2101)
    ]
    page = replay(text_of(hands), top=1)
    totals = [0, *accumulate(hand.net[1] / 100 for hand in hands)]
    expect(page.locator(".rg-key b").first).to_have_text(f"{totals[-1]:+,g} bb")
    for x in range(200, 208):
        page.locator(".rg-plot").hover(position={"x": x, "y": 50})
        said = page.locator(".rg-legend").text_content().replace(",", "")
        place, total = re.match(r"After (\d+) handsBob\+([\d.]+)", said).groups()
        assert 0 < int(place) < 2101 and float(total) == totals[int(place)]


def test_a_review_opens_on_its_mistakes_which_keys_walk_in_big_blinds(visit, tmp_path):
    (tmp_path / "log").write_text("".join(map(json_line, HANDS)))
    review = ["--review", "--player", "Bob", "--policy", "call"]
    run("replay", "log", "--html", "page.html", "--top", 10, *review, cwd=tmp_path)
    page, rows = visit(tmp_path / "page.html"), "#spots tbody tr"
    expect(page.locator(f"{rows}.chosen:first-child")).to_be_in_viewport()
    played = page.locator(f"{rows} .loss").all_text_contents()
    for action in played:
        expect(page.locator("#note .mistake td").first).to_have_text(action)
        expect(page.locator("#note .preferred")).to_be_in_viewport()
        press(page, "ArrowDown")
    page.locator(rows, has_text="raise to 3 bb").last.click()
    expect(page.locator("#caption")).to_have_text("Bob raises to 3 bb")
    expect(page.locator("#note .preferred td").first).to_have_text(re.compile(r"call [\d.]+ bb"))


@pytest.mark.parametrize("screen", [(1280, 720), (375, 667), (667, 375)])
def test_the_table_fits_the_screen_and_nothing_on_it_overlaps(page, screen):
    page.set_viewport_size(dict(zip(("width", "height"), screen, strict=True)))
    for seats in range(3, 11):
        page.locator("#hands tbody tr").nth(seats - 1).dispatch_event("click")
        page.locator("#progress").fill(str(seats))
        expect(page.locator(".rt-bet:visible")).to_have_count(seats)
        assert page.evaluate(OVERLAPS) == 0, seats
    assert page.evaluate(SMALLEST_PRINT) >= 10
    assert page.evaluate("document.documentElement.scrollWidth") <= screen[0]
    for frame in page.locator(".scroll:visible").all():  # no figure is cut off
        assert frame.evaluate("(it) => it.scrollWidth <= it.clientWidth"), frame.inner_text()


def test_a_hand_goes_by_its_number_in_the_log_alone(replay):
    page = replay("".join(json_line(replace(SHOWDOWN, number=number)) for number in range(3)))
    expect(numbers(page)).to_have_text(["0", "1", "2"])
    expect(page.locator("#hand-title")).to_contain_text("Hand 0")
    expect(page.locator("#hand-title")).not_to_contain_text("#")
