"""Where a broker is, how to sign in to it, and how names go into topics."""

import os
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from regretless.games.support.errors import BadInput

USERNAME_VARIABLE = "REGRETLESS_MQTT_USERNAME"
PASSWORD_VARIABLE = "REGRETLESS_MQTT_PASSWORD"
DEFAULT_PREFIX = "regretless"
MAX_LEVEL_CHARACTERS = 200

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_FORM = "--mqtt must be mqtt://HOST[:PORT][/PREFIX] or mqtts://..."  # never echo it: passwords


@dataclass(frozen=True, slots=True)
class Broker:
    host: str
    port: int = _PORTS["mqtt"]
    prefix: str = DEFAULT_PREFIX  # of every topic
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None

    @classmethod
    def from_url(cls, url: str, ca: Path | None = None, cert: Path | None = None) -> "Broker":
        """Credentials come from the URL, or else from the environment."""
        try:
            parts = urlsplit(url if "://" in url else f"mqtt://{url}")
            host, port = parts.hostname or "", parts.port
            host.encode("idna")
        except ValueError:
            raise BadInput(_FORM) from None
        if parts.scheme not in _PORTS or not host or port == 0 or "#" in url or parts.query:
            raise BadInput(_FORM)
        prefix = unquote(parts.path).strip("/") or DEFAULT_PREFIX
        if set(prefix) & set("+#$") or not prefix.isprintable() or len(prefix) > 1000:
            raise BadInput("the topic prefix in --mqtt must be plain text without '+', '#' or '$'")
        if (ca or cert) and parts.scheme != "mqtts":
            raise BadInput("--mqtt-ca and --mqtt-cert need an address that starts with mqtts://")
        return cls(
            host,
            port or _PORTS[parts.scheme],
            prefix,
            unquote(parts.username or "") or os.environ.get(USERNAME_VARIABLE),
            unquote(parts.password or "") or os.environ.get(PASSWORD_VARIABLE),
            _tls_context(ca, cert) if parts.scheme == "mqtts" else None,
        )

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def topic_level(name: str) -> str:
    """A name as exactly one level of a topic, whatever it holds.

    >>> topic_level("a/b #1")
    'a%2Fb%20%231'
    """
    return quote(name[:MAX_LEVEL_CHARACTERS], safe="", errors="replace")


def _tls_context(ca: Path | None, cert: Path | None) -> ssl.SSLContext:
    reading = ca
    try:
        context = ssl.create_default_context(cafile=ca)
        if reading := cert:
            context.load_cert_chain(reading, password="")
    except ssl.SSLError as error:
        wanted = "a certificate and its unencrypted key" if reading is cert else "a certificate"
        raise BadInput(f"{reading} must hold {wanted} in PEM format") from error
    except OSError as error:
        raise BadInput(f"cannot read {reading}: {error.strerror}") from error
    return context
