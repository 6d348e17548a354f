"""The HTTP client, against a server that answers with given bytes."""

import asyncio
import socket
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from regretless.adapters.venues.common.http import FateUnknown, HttpClient, NotSent
from regretless.adapters.venues.common.keys import Secrets
from regretless.adapters.venues.common.trace import WireTrace
from tests.venues.mocks.server import LOOPBACK


def post_to(listener, patience=20):
    url = urlsplit(f"http://{LOOPBACK}:{listener.getsockname()[1]}")
    client = HttpClient(url, WireTrace(None, 1, Secrets()))
    return asyncio.run(asyncio.wait_for(client.post("/", {}), patience))


@contextmanager
def answering(reply):
    def answer():
        with listener.accept()[0] as connection:
            heard = b""
            while not heard.endswith(b"{}"):
                heard += connection.recv(4096)
            connection.sendall(reply)

    with socket.create_server((LOOPBACK, 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        yield listener


@pytest.mark.parametrize(
    "reply",
    [
        b'HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\n{"a": 1}',
        b'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n8\r\n{"a": 1}\r\n0\r\n\r\n',
        b'HTTP/1.0 200 OK\r\n\r\n{"a": 1}',
    ],
)
def test_a_reply_may_end_by_its_length_its_last_chunk_or_a_close(reply):
    with answering(reply) as listener:
        assert post_to(listener).body == {"a": 1}


def test_a_redirect_is_not_followed():
    with answering(b"HTTP/1.1 302 Found\r\nLocation: /other\r\n\r\n") as listener:
        assert post_to(listener).status == 302


def test_a_request_that_never_left_is_told_from_one_that_got_no_reply():
    with socket.socket() as not_listening, pytest.raises(NotSent):
        not_listening.bind((LOOPBACK, 0))
        post_to(not_listening)
    with answering(b"") as listener, pytest.raises(FateUnknown):
        post_to(listener)


def test_a_silent_server_does_not_hold_up_leaving():
    started = time.monotonic()
    with socket.create_server((LOOPBACK, 0)) as silent, pytest.raises(TimeoutError):
        post_to(silent, patience=0.05)
    assert time.monotonic() - started < 15
