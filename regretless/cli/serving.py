"""What `serve` does once its options are read: start, print the addresses, and wait."""

import asyncio
import gc
import socket
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack, redirect_stdout
from typing import TYPE_CHECKING, TextIO

import psutil

from regretless.adapters.websocket.access import Access, is_loopback
from regretless.bot.hosting.lobby import Lobby
from regretless.bot.hosting.service import Address, hosting, http_base, until_stopped
from regretless.cli.keeping import say_what_is_kept
from regretless.cli.output import status
from regretless.games.notation.json_hands import hand_to_json
from regretless.games.record import HandSink

if TYPE_CHECKING:
    from regretless.adapters.mqtt.broker import Broker

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}
_INVITES_SHOWN = 10


async def serve_until_stopped(
    new_lobby: Callable[[HandSink | None], Lobby],
    access: Access,
    host: str,
    port: int,
    broker: "Broker | None",
) -> Lobby:
    host = "127.0.0.1" if host == "localhost" else host  # one socket, so that there is one port
    out = sys.stdout
    async with AsyncExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))  # a user's policy may print
        sink = None if broker is None else await _publisher(broker, stack)
        lobby = new_lobby(sink)
        port = await stack.enter_async_context(hosting(lobby, access, host, port))
        gc.freeze()  # or each full collection stalls every table to walk all that was imported

        def ready() -> None:
            announce(lobby, access, host, port, out)
            say_what_is_kept(hands=lobby.settings.keep, profiles=lobby.keeps_profiles.is_set())
            if not lobby.keeps_profiles.is_set():
                stack.callback(asyncio.create_task(_say_once_profiles_are_kept(lobby)).cancel)

        await until_stopped(lobby, ready)
    return lobby


async def _say_once_profiles_are_kept(lobby: Lobby) -> None:
    """A game chosen in the page may be the first to seat an agent."""
    await lobby.keeps_profiles.wait()
    say_what_is_kept(hands=False, profiles=True)


def announce(lobby: Lobby, access: Access, host: str, port: int, out: TextIO) -> None:
    """The page's address comes first and alone on standard output, for scripts to read."""
    own = Address(http_base(_EVERY_INTERFACE.get(host, host), port), access.join_token)
    print(own.page(), file=out, flush=True)
    shared = Address(access.public_url or http_base(_reachable(host), port), access.join_token)
    if personal := lobby.personal_tables():
        status.print(f"{lobby.settings.game.describe()}. Send each contestant their own link:")
        for name, key in personal.items():
            status.print(f"{name:<{max(map(len, personal))}}  {shared.page(key)}")
        return
    settings, free = lobby.settings, lobby.settings.seats - len(lobby.settings.bots)
    status.print(
        f"{settings.game.describe()}; {free} of {settings.seats} seats open. "
        f"Open the address above to {'play' if free else 'watch'}. Ctrl-C stops the server."
    )
    if access.join_token is not None or free > 1:
        for name in lobby.names[:_INVITES_SHOWN]:
            status.print(f"Invite friends:  {shared.page(name)}")
    if free:
        status.print(f"Seat a bot:      regretless play '{shared.socket(lobby.names[0])}'")
    if free > 1 and access.join_token is None:
        status.print("Only this machine can connect: see --host and --public-url.")


def _reachable(host: str) -> str:
    """An address by which others on the network may find this machine."""
    if host not in _EVERY_INTERFACE:
        return host
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    found = [it for addresses in psutil.net_if_addrs().values() for it in addresses]
    usable = [it.address for it in found if it.family == family and "%" not in it.address]
    return next((it for it in usable if not is_loopback(it)), socket.gethostname())


async def _publisher(broker: "Broker", stack: AsyncExitStack) -> HandSink:
    """Publishes finished hands as a spectator sees them."""
    from regretless.adapters.mqtt.link import STATUS, MqttLink

    link = await stack.enter_async_context(MqttLink(broker))
    link.publish(STATUS, {"state": "serving"}, retain=True)
    stack.callback(link.publish, STATUS, {"state": "offline"}, retain=True)
    return lambda hand: link.publish("hands", hand_to_json(hand.seen_by(None)))
