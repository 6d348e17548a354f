"""Keys: where they come from, where they may be sent, and keeping them out of sight."""

import os
import re
from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies, proxy_bypass

from regretless.adapters.websocket.access import is_loopback
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

CHIPZEN_KEY = "CHIPZEN_EXTBOT_TOKEN"
OPENPOKER_KEY = "OPENPOKER_API_KEY"
SLUMBOT_PASSWORD = "SLUMBOT_PASSWORD"
GTOWIZARD_KEY = "GTOWIZARD_API_KEY"
_HOSTED_KEYS = ("CHIPZEN_TOKEN", "CHIPZEN_TICKET")
KEY_VARIABLES = (CHIPZEN_KEY, *_HOSTED_KEYS, OPENPOKER_KEY, SLUMBOT_PASSWORD, GTOWIZARD_KEY)
KEY_REFUSED = (401, 403, 4001)  # HTTP statuses, and a close code

HIDDEN = "[hidden]"
SHORTEST_KEY = 6  # anything shorter would turn up by chance in cards and amounts
_DEEPEST = 16
_SECRET_FIELDS = frozenset({"token", "ticket", "password", "api_key", "session_token"})
_HEADER_WORD = re.compile(r"[A-Za-z0-9._~+/=-]{1,512}")


def from_environment(variable: str, meaning: str) -> str:
    """A key or an id that must be set, and must be fit for a header. Errors never quote it."""
    value = os.environ.get(variable, "").strip().strip("\"'")
    if not value:
        raise BadInput(f"set {variable} to {meaning}")
    if not _HEADER_WORD.fullmatch(value):
        raise BadInput(f"{variable} holds spaces or other stray characters: set it to {meaning}")
    return value


def refused(venue: str, variable: str) -> BadInput:
    return BadInput(f"{venue} refused the key: set {variable} to a valid one")


def checked_url(url: str, plain: str, secure: str) -> SplitResult:
    """An address that a key may be sent to: encrypted, unless it is on this machine."""
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        raise BadInput("--url is not an address: its host or port cannot be read") from None
    if parts.username is not None or parts.query:
        raise BadInput("--url takes no user name or query: keys come from the environment")
    if parts.scheme not in (plain, secure) or not host or not re.fullmatch(r"[!-~]+", url):
        raise BadInput(f"--url must look like {secure}://HOST/PATH, not {quoted(url)}")
    if parts.scheme == plain and not is_loopback(host):
        raise BadInput(f"{plain}:// would send keys unencrypted to {quoted(host)}: use {secure}://")
    return parts


def proxy_for(url: SplitResult) -> str | None:
    """By the user's settings. A proxy only tunnels the encrypted bytes, so it sees no key."""
    if is_loopback(url.hostname or "") or proxy_bypass(url.netloc):
        return None
    settings = getproxies()
    if not (proxy := settings.get(url.scheme) or settings.get("https") or settings.get("all")):
        return None
    with suppress(ValueError):
        parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        whole_login = (parts.username is None) == (parts.password is None)
        if parts.scheme == "http" and parts.hostname and parts.port != 0 and whole_login:
            return f"http://{parts.netloc}"
    form = "http://[USER:PASSWORD@]HOST:PORT"  # the setting is not quoted, for its password's sake
    raise BadInput(f"a proxy must be like {form}: set HTTPS_PROXY, or NO_PROXY={url.hostname}")


class Secrets:
    """The keys in use, so that they can be struck out of anything that is shown or kept."""

    def __init__(self, *keys: str) -> None:
        self._keys = keys
        self.session = ""  # a token that the venue has issued, and may replace

    def strike(self, text: str) -> str:
        for key in (*self._keys, self.session):
            if len(key) >= SHORTEST_KEY:
                text = text.replace(key, HIDDEN)
        return text

    def strike_all(self, value: Any, depth: int = 0) -> Any:
        """A JSON value less our keys, and less any field that is named like a key."""
        if isinstance(value, str):
            return self.strike(value)
        if depth > _DEEPEST:
            return HIDDEN
        if isinstance(value, list):
            return [self.strike_all(item, depth + 1) for item in value]
        if isinstance(value, dict):
            return {
                self.strike(name): HIDDEN
                if name in _SECRET_FIELDS
                else self.strike_all(item, depth + 1)
                for name, item in value.items()
            }
        return value
