"""The page, in a real browser."""

import json
import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from regretless.bot.hosting.settings import Stacks, with_players
from regretless.games.cards import parse_cards
from regretless.games.rules.actions import CALL, raise_to
from regretless.games.rules.presets import HUNL, SIX_MAX
from tests.browser import PATIENCE_MS, chromium
from tests.hosting.support import serve_command, serving_aside, won_by_position

NAME = "<img src=x>&amp;"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. No page may fail, or ask another host for anything."""
    faults, pages = [], []

    def open_page(address, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 760}, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_MS)
        home = address.partition("?")[0]
        page.on("pageerror", faults.append)
        page.on("request", lambda it: it.url.startswith(home) or faults.append(it.url))
        page.on("console", lambda it: "Security Policy" in it.text and faults.append(it.text))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def cards(page, where):
    return page.eval_on_selector_all(f"{where} .rt-card", "all => all.map(it => it.dataset.card)")


def await_turn(page, board):
    expect(page.locator(".rt-board .rt-card")).to_have_count(board)
    expect(page.locator("#move")).to_be_visible()


def test_a_person_plays_whole_hands_and_reloads_in_mid_hand(visit, tmp_path):
    options = ["--bots", "call", "--pace", 0, "--study", "--clock", 600, "--hands", 2]
    with serve_command(*options, "--log", tmp_path) as (_, address):
        page = visit(address)
        await_turn(page, board=0)
        expect(page.locator("#study-mark")).to_be_visible()
        page.keyboard.press("5")
        expect(page.locator("#raise")).to_contain_text("Raise to 300")
        page.keyboard.press("r")
        await_turn(page, board=3)
        seen = cards(page, "#felt")
        assert seen.count("") == 2

        page.reload()
        await_turn(page, board=3)
        assert cards(page, "#felt") == seen
        page.keyboard.press("f")  # ignored, since checking is free
        page.fill("#amount", "7")
        expect(page.locator("#raise")).to_be_disabled()
        page.fill("#amount", "1,000")
        page.keyboard.press("Enter")
        await_turn(page, board=4)
        page.click("#call")
        await_turn(page, board=5)
        page.keyboard.press("b")
        page.get_by_role("button", name="50%").click()
        expect(page.locator("#raise")).to_contain_text("Bet 13 bb")
        page.click("#raise")
        expect(page.locator("#study")).to_contain_text("call · river")
        shown = cards(page, ".rt-seat")

        page.keyboard.press("n")
        await_turn(page, board=0)
        page.locator("#slider").fill("1000")
        expect(page.locator("#raise")).to_contain_text("All-in 200 bb")
        page.click("#raise")
        expect(page.locator("#notice")).to_contain_text("all 2 hands have been played")
        expect(page.locator("#graph .rg-line")).to_have_count(1)
        total = page.inner_text("#total strong")
        page.click("#review-button")
        expect(page.locator("#review")).to_contain_text("5 decisions in 2 hands")

    first, second = map(json.loads, (tmp_path / "main.jsonl").read_text().splitlines())
    assert (first["actions"], second["actions"]) == ("r300c/cr1300c/cc/cr2600c", "cr20000c///")
    assert parse_cards("".join(shown)) == parse_cards("".join(reversed(first["holes"])))
    won = (first["net"][1] + second["net"][0]) / 100
    assert float(total.removesuffix(" bb").replace("−", "-")) == won


def test_friends_follow_an_invite_on_a_phone_and_names_stay_text(visit):
    options = ["--bots", "none", "--pace", 0, "--clock", 600, "--join-token", "open-sesame"]
    with serve_command(*options) as (server, address):
        ada, bob = visit(address, width=360), visit(address.partition("?")[0])
        expect(bob.locator("#lobby-problem")).to_contain_text("needs a join token")
        bob.goto(address)
        for page, name in ((ada, NAME), (bob, "Bob")):
            page.fill("#name", name)
            page.locator("#lobby").get_by_role("button", name="Sit").click()
            expect(page.locator(".rt-near .rt-name")).to_have_text(name)
        await_turn(ada, board=0)
        assert ada.evaluate("document.documentElement.scrollWidth") == 360
        button = ada.locator("#raise").bounding_box()
        assert button["y"] + button["height"] <= 760
        ada.set_viewport_size({"width": 740, "height": 360})
        for part in ("#raise", ".rt-near"):
            expect(ada.locator(part)).to_be_in_viewport(ratio=0.99)
        bob.check("#early input")
        ada.click("#raise")
        expect(bob.locator("#history")).to_contain_text(f"{NAME} raises to 250")
        expect(ada.locator("#history")).to_contain_text("Bob folds")
        assert bob.locator("main img, aside img").count() == 0
        server.terminate()
        expect(ada.locator("#notice")).to_contain_text("the server stopped")


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name).first.click()


def middle_of(page, part):
    box = page.locator(part).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def overlap(first, second):
    return all(
        first[at] < second[at] + second[size] and second[at] < first[at] + first[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_nothing_unseen_is_sent(visit):
    with serving_aside(bots=("call",), study=True) as server:
        page = visit(server.page)
        await_turn(page, board=0)
        for typed in ("25000", "300"):
            page.locator("#amount").click()
            page.keyboard.type(typed)
            page.mouse.click(*middle_of(page, "#raise"))
            expect(page.locator("#raise")).to_be_disabled()
            page.click("#units")
        page.locator("#call").hover()
        call = middle_of(page, "#call")
        page.mouse.click(*call)
        await_turn(page, board=3)
        # A click that comes as the buttons do was not meant for them.
        assert page.evaluate(CLICKABLE_AS_OFFERED, call) is False
        for board in (4, 5):
            await_turn(page, board)
            page.keyboard.press("c")
        expect(page.locator("#notice-button")).to_contain_text("Next hand")
    assert set(server.hands[0].betting.actions()) == {CALL}


CLICKABLE_AS_OFFERED = """([x, y]) => new Promise((resolve) => {
  const move = document.getElementById("move");
  const look = () => move.hidden || resolve(move.contains(document.elementFromPoint(x, y)));
  new MutationObserver(look).observe(move, { attributeFilter: ["hidden"] });
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "c" }));
})"""
SCREENS = [(320, 568), (390, 844), (568, 320), (667, 375), (844, 390), (956, 390), (956, 440)]
BOXES = "(all) => all.map((it) => it.getBoundingClientRect().toJSON())"
BOXES_BETWEEN_TURNS = """() => ["early", "notice-button"].map((id) => {
  const node = document.getElementById(id);
  node.hidden = false;
  node.querySelector("span")?.replaceChildren("Next hand");
  const box = node.getBoundingClientRect().toJSON();
  node.hidden = true;
  return box;
})"""


def test_every_screen_shows_the_whole_table_and_no_button_takes_anothers_place(visit):
    with serving_aside(with_players(SIX_MAX, 9), bots=("call",) * 8) as server:
        page = visit(server.page)
        for board in (0, 3, 4):
            await_turn(page, board)
            page.keyboard.press("c")
        await_turn(page, board=5)
        for width, height in [*SCREENS, (768, 1024), (1280, 720)]:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate("document.documentElement.scrollWidth") == width
            parts = ".rt-plate, .rt-board, .rt-near .rt-cards, #buttons button, #leave"
            for box in page.eval_on_selector_all(parts, BOXES):
                assert box["width"], (width, box)
                assert 0 <= box["x"] <= width - box["width"], (width, box)
                assert 0 <= box["y"] <= height - box["height"], (width, box)
            boxes = page.eval_on_selector_all(".rt-plate, .rt-board, #move", BOXES)
            boxes += page.evaluate(BOXES_BETWEEN_TURNS)
            assert not any(overlap(*pair) for pair in combinations(boxes, 2)), (width, height)
            assert page.locator(".rt-stack").first.bounding_box()["height"] >= 11


SPILLING = """(parts) => [...document.querySelectorAll(parts)].filter((it) =>
  it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1
).map((it) => it.textContent)"""


def test_on_the_smallest_phone_words_fit_and_a_call_never_moves_under_raise(visit):
    with serving_aside(bots=("raise",), study=True) as server:
        page = visit(server.page)
        await_turn(page, board=0)
        page.set_viewport_size({"width": 320, "height": 568})
        page.click("#games")
        assert page.evaluate(SPILLING, "#lobby header, #lobby h2") == []
        press(page, "Close", "#lobby")
        page.locator("#read").scroll_into_view_if_needed()
        expect(page.locator("#back .hurry")).to_be_in_viewport()
        page.click("#back")
        expect(page.locator("#raise")).to_be_in_viewport()
        page.set_viewport_size({"width": 568, "height": 320})
        held, bet = (page.locator(f".rt-near {it}").bounding_box() for it in (".rt-cards", "+ *"))
        assert bet["y"] + bet["height"] < held["y"] + 2  # their edges may touch
        call = middle_of(page, "#call")
        page.fill("#amount", "9000")
        page.keyboard.press("Enter")
        expect(page.locator("#call")).to_contain_text("All-in 11,000")
        assert middle_of(page, "#call") == call
        assert page.evaluate(SPILLING, "#buttons button") == []


def test_a_person_comes_back_to_their_history_and_a_name_alone_opens_none(visit):
    rules = {"bots": ("agent",), "profiles": True, "study": True}
    with serving_aside(**rules) as server:
        page, port = visit(f"{server.page}?lobby"), server.port
        page.fill("#name", "Dad 👨‍🍳")
        press(page, "Sit", "#lobby")
        await_turn(page, board=0)
        hole = cards(page, "#felt .rt-near")
        expect(page.locator("#history h3")).to_have_text("Hand 0")
        page.keyboard.press("f")
        expect(page.locator("#verdict")).to_contain_text("You chose fold")
        expect(page.locator("#verdict .range span")).to_have_count(169)
        expect(page.locator("#verdict .held")).to_have_count(1)
        assert page.inner_text("#verdict").count("Of its whole range") == 1
        page.locator("#read summary").click()
        expect(page.get_by_text("Strengths of hand, not frequencies")).to_be_visible()
        page.reload()
        expect(page.locator("#verdict")).to_contain_text("You chose fold")
    with serving_aside(port=port, **rules) as server:
        page.goto(f"{server.page}?lobby")
        stranger = visit(f"{server.page}?lobby")
        stranger.fill("#name", "dad 👨‍🍳")
        press(stranger, "Sit", "#lobby")
        expect(stranger.locator(".rt-near .rt-name")).to_have_text("dad 👨‍🍳-2")
        stranger.click("#past")
        expect(stranger.locator("#review")).to_contain_text("You have played no hand")

        press(page, "History", "#lobby")
        expect(page.locator("#review")).to_contain_text("All cash games: −50 chips in 1 hand")
        expect(page.locator("#review .statistics")).to_contain_text("VPIP0%")
        link = page.locator("#review input").input_value()
        press(page, "Open", "#review")
        press(page, "Replay", "#review")
        expect(page.locator("#review .caption")).to_have_text("The cards are dealt")
        assert cards(page, "#review .rt-near") == hole
        press(page, "Next", "#review")
        expect(page.locator("#review .caption")).to_have_text("Dad 👨‍🍳 folds")
        press(page, "Back")
        press(page, "Review", "#review")
        expect(page.locator("#review")).to_contain_text("1 decision in 1 hand")

        elsewhere = visit(link)
        press(elsewhere, "History", "#lobby")
        expect(elsewhere.locator("#review")).to_contain_text("−50 chips in 1 hand")


def test_a_full_study_table_ends_a_hand_with_the_reviews_verdict(visit):
    rules = {"bots": ("fold",) * 5, "study": True, "lobby": won_by_position(5, 0, 1)}
    with serving_aside(SIX_MAX, **rules) as server:
        page = visit(server.page, 390)
        await_turn(page, board=0)
        page.keyboard.press("f")
        page.get_by_text("1 mistake in 1 decision. See why").click()
        expect(page.locator("#verdict h3")).to_be_in_viewport()
        expect(page.locator("#verdict")).to_contain_text("You chose fold. Better is raise")
        expect(page.locator("#verdict .reason")).to_contain_text("with this hand it")
        expect(page.locator("#verdict .range .held")).to_have_text("AA")
        expect(page.locator("#verdict .range .held")).to_be_visible()
        page.click("#review-button")
        expect(page.locator("#review table")).to_contain_text("preflop, first in1 of 1")
        expect(page.locator("#review article")).to_contain_text("You chose fold. Better is raise")


def test_a_game_chosen_in_the_page_shows_in_the_lobby_and_a_bad_name_blocks_nothing(visit):
    with serving_aside(bots=("call",)) as server:
        host, friend = visit(f"{server.page}?lobby", 390), visit(f"{server.page}?lobby")
        friend.fill("#name", "x" * 25)
        press(friend, "Sit", "#lobby")
        expect(friend.locator("#lobby-problem")).to_contain_text("a name needs")
        host.click("#new-game summary")
        for field, value in {"name": "Friday", "seats": "4", "depth": "30", "open": "2"}.items():
            host.fill(f"#new-{field}", value)
        for field, value in {
            "stacks": "knockout",
            "opponents": "tight-passive",
            "think": "0",
        }.items():
            host.select_option(f"#new-{field}", value)
        press(host, "Open the table")
        expect(host.locator("#notice")).to_contain_text("Waiting for 2 more players: invite")
        expect(host.locator("#news")).to_have_text("Blinds rise to 100/200 in 10 hands")
        host.click("#show-invite")
        expect(host.locator("#invite-link")).to_be_in_viewport()
        assert host.input_value("#invite-command") == f"regretless play '{server.url('friday')}'"
        chosen = server.lobby["friday"].settings
        assert (chosen.game.stacks, chosen.bots) == ((3000,) * 4, ("tight-passive",))
        row = friend.locator("#tables .row", has_text="friday")
        expect(row).to_contain_text("knockout · 2 seats open")
        row.get_by_role("button", name="Watch").click()
        expect(friend.locator("#stakes")).to_contain_text("friday")


def test_leaving_asks_first_and_a_knockout_has_places_and_a_rematch(visit):
    rules = {"stacks": Stacks.KNOCKOUT, "lobby": won_by_position(1)}
    with serving_aside(HUNL.with_depth(10), bots=("call",), **rules) as server:
        page = visit(server.page)
        await_turn(page, board=0)
        page.click("#leave")
        expect(page.locator("#confirm")).to_contain_text("forfeit the knockout")
        press(page, "Cancel")
        page.get_by_role("button", name="All-in").click()
        page.click("#raise")
        expect(page.locator("#standings")).to_contain_text(re.compile(r"1\. Hero.*2\. call"))
        expect(page.locator("#total strong")).to_have_text("+1,000 chips")
        press(page, "Rematch", "#status")
        await_turn(page, board=0)
        page.click("#leave")
        press(page, "Leave", "#confirm")
        expect(page.locator("#tables")).to_contain_text("call wins the knockout")
    assert server.hands[0].betting.actions() == [raise_to(1000), CALL]
    assert [it["places"]["Hero"] for it in server.lobby.results().values()] == [1, 2]


def test_no_clock_runs_behind_an_open_review_and_a_timeout_is_announced(visit):
    with serving_aside(bots=("call",), study=True, clock=1) as server:
        page = visit(f"{server.page}?lobby")
        press(page, "Sit", "#lobby")
        expect(page.locator("#news")).to_contain_text("Hero ran out of time and folded")
        expect(page.locator("#verdict")).to_contain_text("you made no decision")
        page.wait_for_timeout(1200)
        assert server.table.screen.scene.hand.number == 0
        page.evaluate("['notice-button', 'past'].map(id => document.getElementById(id).click())")
        page.wait_for_timeout(1500)
        assert len(server.hands) == 1
        press(page, "Close", "#review")
        expect(page.locator("#news")).to_contain_text("is sat out after two timeouts")
