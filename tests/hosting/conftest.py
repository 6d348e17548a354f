"""A real browser."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import system_program

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PATIENCE_MS = 90_000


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
