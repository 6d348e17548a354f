"""The page of a solved tree, in a real browser."""

import pytest
from playwright.sync_api import expect

from regretless.bot.study.solve.solving import solve
from regretless.bot.study.solve.tree_page import tree_page
from tests.browser import chromium


@pytest.fixture(scope="module")
def solved():
    ranges = {"oop": "QQ,JJ", "ip": "KK,JTs,T9s,76s", "pot": 100, "behind": 100}
    return solve(board="Ks8d4c3h", **ranges, bets="100", after="check", jobs=1)


@pytest.fixture(scope="module")
def opened(solved, tmp_path_factory):
    path = tmp_path_factory.mktemp("tree") / "tree.html"
    path.write_text(tree_page(solved), encoding="utf-8")
    with chromium() as browser:
        yield browser.new_page(), path.as_uri()


@pytest.mark.parametrize("width", [1280, 360])
def test_the_tree_is_walked_to_the_next_street_and_back(solved, opened, width):
    (page, address), trouble = opened, []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(address)
    expect(page.locator("#path button")).to_have_text(["Start", "OOP check"])
    expect(page.locator("#actions strong")).to_have_text([f"{it:.1%}" for it in solved.frequencies])
    expect(page.locator("#grid button:enabled")).to_have_text(["KK", "JTs", "T9s", "76s"])
    page.click("#grid button:text-is('76s')")
    expect(page.locator("#holdings tr")).to_have_count(5)
    expect(page.locator("#holdings tr", has_text="7♠6♠").locator("small")).to_have_text(
        [f"{it:+.0f}" for it in solved.holdings["7s6s"]["evs"]]
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.click("#actions button:has-text('check')")
    expect(page.locator("#cards button:enabled")).to_have_count(48)
    page.click("#cards button:text-is('Q♥')")
    river = solved.at("cc", "Qh")
    expect(page.locator("#actions strong")).to_have_text([f"{it:.1%}" for it in river.frequencies])
    page.click("#path button:text-is('OOP check')")
    page.click("#actions button:has-text('all-in')")
    page.click("#actions button:has-text('fold')")
    expect(page.locator("#turn")).to_have_text("The betting is over")
    assert not trouble
