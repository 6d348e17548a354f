"""From a venue's name to the seats there."""

from collections.abc import Callable

from regretless.adapters.table import Table
from regretless.adapters.venues.chipzen.table import ChipzenTable
from regretless.adapters.venues.gtowizard.table import gto_wizard_tables
from regretless.adapters.venues.openpoker.table import OpenPokerTable
from regretless.adapters.venues.settings import VenueSettings
from regretless.adapters.venues.slumbot.table import SlumbotTable
from regretless.games.support.errors import BadInput

_TABLES: dict[str, Callable[[VenueSettings], list[Table]]] = {
    "chipzen": lambda settings: [ChipzenTable(settings)],
    "openpoker": lambda settings: [OpenPokerTable(settings)],
    "slumbot": lambda settings: [SlumbotTable(settings)],
    "gtowizard": gto_wizard_tables,
}
VENUES = tuple(_TABLES)

# A setting that means something at one venue only: its flag, and that venue.
_SPECIAL = {
    "buy_in": ("--buy-in", "openpoker"),
    "rebuy": ("--no-rebuy", "openpoker"),
    "queue": ("--queue", "chipzen"),
    "matches": ("--matches", "chipzen"),
    "hands_at_once": ("--hands-at-once", "gtowizard"),
}


def venue_tables(name: str, settings: VenueSettings) -> list[Table]:
    """Check the settings and read the keys. Nothing connects until `events` is iterated."""
    usual = VenueSettings()
    for setting, (flag, venue) in _SPECIAL.items():
        if venue != name and getattr(settings, setting) != getattr(usual, setting):
            raise BadInput(f"{flag} is for {venue}, and means nothing at {name}")
    return _TABLES[name](settings)
