"""Options for the ACPC clock, spelt as the reference dealer spells them, and for MQTT."""

from pathlib import Path
from typing import Annotated, Any

import typer

_PANEL = "MQTT"

MqttOption = Annotated[
    str | None,
    typer.Option(
        "--mqtt",
        metavar="URL",
        help="Publish to mqtt://HOST:PORT/PREFIX, or mqtts:// for TLS. Credentials come from "
        "REGRETLESS_MQTT_USERNAME and REGRETLESS_MQTT_PASSWORD.",
        rich_help_panel=_PANEL,
    ),
]
MqttCaOption = Annotated[
    Path | None,
    typer.Option("--mqtt-ca", help="Trust this certificate authority.", rich_help_panel=_PANEL),
]
MqttCertOption = Annotated[
    Path | None,
    typer.Option("--mqtt-cert", help="A client certificate with its key.", rich_help_panel=_PANEL),
]
MqttCommandsOption = Annotated[
    bool,
    typer.Option(
        "--mqtt-commands", help="Obey pause, resume, leave and exploit.", rich_help_panel=_PANEL
    ),
]


def _limit(flag: str, meaning: str) -> Any:
    return typer.Option(flag, metavar="MS", min=1, help=meaning, rich_help_panel="The ACPC clock")


ResponseLimitOption = Annotated[int, _limit("--t_response", "The limit for one reply.")]
HandLimitOption = Annotated[int, _limit("--t_hand", "The limit for one seat in one hand.")]
PoolOption = Annotated[int, _limit("--t_per_hand", "Times the hands: a seat's pool for the match.")]
