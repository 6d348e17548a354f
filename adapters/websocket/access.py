"""Who may connect: the Origin check, the Host check and the join token."""

import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from regretless.adapters.websocket.messages import Refusal
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

MIN_TOKEN_CHARACTERS = 8
_DEFAULT_PORTS = {"http": 80, "https": 443}


def new_token() -> str:
    return secrets.token_urlsafe(18)


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True, slots=True)
class Access:
    join_token: str | None = None
    public_url: str | None = None  # where a tunnel or proxy shows this server

    @classmethod
    def for_server(cls, host: str, join_token: str | None, public_url: str | None) -> "Access":
        """A server that other machines can reach always gets a join token."""
        if public_url is not None and (_site(public_url) is None or {"?", "#"} & set(public_url)):
            given = quoted(public_url, 200)
            raise BadInput(f"--public-url must be like https://poker.example.org, not {given}")
        if join_token is not None and len(join_token) < MIN_TOKEN_CHARACTERS:
            raise BadInput(f"the join token needs at least {MIN_TOKEN_CHARACTERS} characters")
        if join_token is None and (public_url or not is_loopback(host)):
            join_token = new_token()
        return cls(join_token, public_url and public_url.rstrip("/"))

    def check_site(self, host: str, origin: str | None) -> None:
        """Refuse a request that another site's page has made through a player's browser."""
        site = _site(f"http://{host}")
        # With no token, a foreign name for this machine could be DNS rebinding.
        if site is None or (self.join_token is None and not is_loopback(site[1])):
            raise Refusal(
                "origin", "this server answers only to localhost; give it --public-url for a tunnel"
            )
        if origin is None:  # not a browser
            return
        ours = (site, _site(f"https://{host}"), _site(self.public_url or ""))
        if _site(origin) is None or _site(origin) not in ours:
            raise Refusal("origin", f"pages from {quoted(origin)} may not connect")

    def check_token(self, offered: str) -> None:
        if self.join_token is None:
            return
        if not secrets.compare_digest(_as_bytes(offered), _as_bytes(self.join_token)):
            problem = "the join token is wrong" if offered else "this server needs a join token"
            raise Refusal("join_token", f"{problem}: ask its host for the invite link")


def _site(url: str) -> tuple[str, str, int] | None:
    """The scheme, host and port of a web address, or None if it is not one."""
    try:
        parts = urlsplit(url)
        if parts.scheme in _DEFAULT_PORTS and parts.hostname:
            return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
