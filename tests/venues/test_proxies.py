"""Playing through a proxy. The proxy and the venue are both on loopback, which is made to count
as another machine where a test needs that.
"""

import asyncio
import base64
import shutil
import ssl
import subprocess
from contextlib import suppress

import pytest

from regretless.adapters.venues.common import keys
from regretless.games.support.errors import BadInput
from tests.venues.mocks.server import LOOPBACK, Mock, pump, read_request
from tests.venues.playing import MOCKS, play, table_at


class Proxy(Mock):
    """Takes CONNECT, and ends the TLS itself, since the mocks speak none."""

    def __init__(self, certificate=None):
        super().__init__()
        self.certificate, self.heard = certificate, []

    async def start(self):
        self._server = await asyncio.start_server(self._accept, LOOPBACK, 0)
        self.address = f"{LOOPBACK}:{self._server.sockets[0].getsockname()[1]}"

    async def stop(self):
        self._server.close()

    async def _accept(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            head, _, target, _ = await read_request(reader)
            self.heard.append(head.decode())
            venue = await asyncio.open_connection(LOOPBACK, int(target.rpartition(":")[2]))
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.certificate)
            await writer.start_tls(context)
            await asyncio.gather(pump(reader, venue[1]), pump(venue[0], writer))
        writer.close()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    path = tmp_path_factory.mktemp("tls") / "both.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock"
    names = ["-addext", f"subjectAltName=IP:{LOOPBACK}", "-keyout", "-"]
    path.write_bytes(
        subprocess.run(request.split() + names, check=True, capture_output=True).stdout
    )
    return path


def make_remote(mock, monkeypatch, **variables):
    monkeypatch.setattr(keys, "is_loopback", lambda host: False)
    mock.url = mock.url.replace("://", "s://")
    mock.environment = (*mock.environment, *variables.items())


@pytest.mark.parametrize("venue", MOCKS)
def test_it_plays_through_the_proxy_that_the_environment_names(venue, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with Proxy(certificate) as proxy, MOCKS[venue]() as mock:
        settings = {"HTTPS_PROXY": f"me:pass@{proxy.address}", "SSL_CERT_FILE": str(certificate)}
        make_remote(mock, monkeypatch, **settings)
        visit = play(mock, hands=2, policy="call")
    assert len(visit.hands) == 2
    assert proxy.heard
    for head in proxy.heard:
        assert head.startswith("CONNECT")
        assert base64.b64encode(b"me:pass").decode() in head
        assert "Bearer" not in head


@pytest.mark.parametrize("venue", MOCKS)
def test_loopback_is_never_proxied(venue, monkeypatch):
    with Proxy() as proxy, MOCKS[venue]() as mock:
        for scheme in ("http", "https", "ws", "wss", "all"):
            monkeypatch.setenv(f"{scheme}_proxy", f"http://{proxy.address}")
            mock.environment = (*mock.environment, (f"{scheme}_proxy", f"http://{proxy.address}"))
        assert len(play(mock, hands=1, policy="fold").hands) == 1
    assert proxy.heard == []


@pytest.mark.parametrize("proxy", ["socks5://me:secret@{}:1", "http://me:secret@{}:port"])
def test_a_proxy_that_cannot_be_used_is_refused_unless_the_venue_is_exempt(proxy, monkeypatch):
    with MOCKS["openpoker"]() as mock:
        make_remote(mock, monkeypatch, HTTPS_PROXY=proxy.format(LOOPBACK))
        with pytest.raises(BadInput, match="HTTPS_PROXY") as refusal:
            table_at(mock)
        table_at(mock, dict(mock.environment, NO_PROXY=LOOPBACK))
    assert "secret" not in str(refusal.value)
