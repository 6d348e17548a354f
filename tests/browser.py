"""The system's Chromium, for the tests of pages."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import system_program

PATIENCE_MS = 90_000
_FEATURES_OFF = (
    # Each new window would draw the address bar's menus, which takes a second.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    # This list replaces playwright's, so it repeats what matters there.
    *("AimEnabled", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
)
_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    f"--disable-features={','.join(_FEATURES_OFF)}",
]


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=system_program("chromium"), args=_FLAGS)
