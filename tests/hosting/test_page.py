"""The page, in a real browser."""

import json

import pytest
from playwright.sync_api import expect, sync_playwright

from regretless.games.cards import parse_cards
from tests.hosting.support import serve_command
from tests.support import system_program

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PATIENCE_MS = 90_000
NAME = "<img src=x>&amp;"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=system_program("chromium"), args=OFFLINE)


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
