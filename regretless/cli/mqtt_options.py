"""The options that connect a command to an MQTT broker."""

from pathlib import Path
from typing import Annotated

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
