"""The one place where a TABLE argument becomes Tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from regretless.adapters.acpc.client import AcpcTable, parse_address
from regretless.adapters.acpc.clock import TimeLimits
from regretless.adapters.table import Table
from regretless.adapters.venues.settings import VenueSettings
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

ACPC, WEBSOCKET, TERMINAL = "acpc://", "ws://", "terminal"
VENUE = "chipzen, openpoker, slumbot or gtowizard"
_SCHEMES = {"acpc": ACPC, "ws": WEBSOCKET, "wss": WEBSOCKET}


@dataclass(frozen=True)
class TableOptions:
    """What the command line says of tables. Each kind takes its own share."""

    game: Game
    name: str
    hands: int | None
    opponents: Sequence[str]
    clock: TimeLimits
    join_token: str | None
    venue: VenueSettings


def kind_of(address: str) -> str:
    scheme, has_scheme, _ = address.partition("://")
    if has_scheme and scheme.lower() in _SCHEMES:
        return _SCHEMES[scheme.lower()]
    if address == TERMINAL:
        return TERMINAL
    from regretless.adapters.venues.registry import VENUES

    if address in VENUES:
        return VENUE
    shown = quoted(address.partition("?")[0], 200)  # a query may hold a token
    raise BadInput(f"unknown table {shown}: give acpc://HOST:PORT, ws://..., {TERMINAL}, {VENUE}")


def tables_at(address: str, options: TableOptions) -> list[Table]:
    """Nothing connects until the session sits down."""
    kind = kind_of(address)
    if kind == ACPC:
        host, port = parse_address(address)
        return [AcpcTable(host, port, options.game, options.name, options.opponents, options.clock)]
    if kind == WEBSOCKET:
        from regretless.adapters.websocket.client import WebSocketTable

        return [WebSocketTable(address, options.name, options.join_token, options.hands)]
    from regretless.adapters.venues.registry import venue_tables

    return venue_tables(address, options.venue)
