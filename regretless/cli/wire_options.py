"""Options for the ACPC clock, spelt as the reference dealer spells them, and for MQTT."""

from pathlib import Path
from typing import Annotated

from regretless.cli.options import panel

_mqtt, _limit = panel("MQTT"), panel("The ACPC clock", metavar="MS", min=1)

MqttOption = Annotated[
    str | None,
    _mqtt(
        "Publish to mqtt://HOST:PORT/PREFIX, or mqtts:// for TLS. Credentials come from "
        "REGRETLESS_MQTT_USERNAME and REGRETLESS_MQTT_PASSWORD.",
        "--mqtt",
        metavar="URL",
    ),
]
MqttCaOption = Annotated[Path | None, _mqtt("Trust this certificate authority.", "--mqtt-ca")]
MqttCertOption = Annotated[Path | None, _mqtt("A client certificate with its key.", "--mqtt-cert")]
MqttCommandsOption = Annotated[
    bool, _mqtt("Obey pause, resume, leave and exploit.", "--mqtt-commands")
]


ResponseLimitOption = Annotated[int, _limit("The limit for one reply.", "--t_response")]
HandLimitOption = Annotated[int, _limit("The limit for one seat in one hand.", "--t_hand")]
PoolOption = Annotated[int, _limit("Times the hands: a seat's pool for the match.", "--t_per_hand")]
