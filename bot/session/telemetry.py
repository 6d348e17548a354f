"""A session on MQTT. Cards and decisions go out only with a finished hand."""

import asyncio
import logging
from contextlib import AsyncExitStack
from typing import Any

from regretless.adapters.mqtt.broker import Broker, topic_level
from regretless.adapters.mqtt.commands import Command, parse_command
from regretless.adapters.mqtt.link import STATUS, MqttLink
from regretless.adapters.table import HandEnded
from regretless.bot.session.report import Report
from regretless.bot.session.session import Listener, Session
from regretless.games.notation.json_hands import hand_to_json
from regretless.games.support.errors import BadInput

log = logging.getLogger(__name__)

_STATUS_PERIOD = 0.5
_STATUS_KEYS = ("policy", "hands", "net", "mbb_per_hand", "ci95", "fallbacks")  # never the seed


class Telemetry(Listener):
    def __init__(self, broker: Broker, take_commands: bool = False) -> None:
        self._link = MqttLink(broker, self._on_command if take_commands else None)
        self._open = AsyncExitStack()

    async def start(self, session: Session) -> None:
        self._session = session
        await self._open.enter_async_context(self._link)
        self._open.callback(asyncio.create_task(self._keep_status_fresh()).cancel)

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        hand = hand_to_json(ended.hand)
        self._link.publish("hands", hand | {"position": ended.position})
        for note in hand.get("notes", ()):
            self._link.publish("decisions", {"hand": ended.hand.number, **note})

    async def stop(self, report: Report) -> None:
        self._publish_status()
        await self._open.aclose()

    async def _keep_status_fresh(self) -> None:
        while True:
            self._publish_status()
            await asyncio.sleep(_STATUS_PERIOD)

    def _publish_status(self) -> None:
        report, controls = self._session.report, self._session.controls
        totals = report.to_json()
        state = "leaving" if controls.leaving else "paused" if controls.paused else "playing"
        status = {"state": "finished" if report.stopped else state}
        self._link.publish(STATUS, status | {key: totals[key] for key in _STATUS_KEYS}, retain=True)
        for name, profile in report.opponents.items():
            topic = f"opponents/{topic_level(name)}"
            self._link.publish(topic, {**profile, "name": name}, retain=True)

    def _on_command(self, payload: bytes) -> None:
        reply: dict[str, Any]
        try:
            command = parse_command(payload)
            self._obey(command)
            reply = {"ok": True, "command": command.name}
        except BadInput as error:
            reply = {"ok": False, "error": str(error)}
        log.info("MQTT command", extra=reply)
        self._link.publish("replies", reply)
        self._publish_status()

    def _obey(self, command: Command) -> None:
        controls = self._session.controls
        if command.name == "leave":
            controls.leave("an MQTT command")
        elif command.name == "exploit":
            for player in self._session.players:
                policy = player.thinker.seat.policy
                if not hasattr(policy, "exploit"):
                    raise BadInput("this policy has no exploitation level")
                policy.exploit = command.level
        else:
            controls.paused = command.name == "pause"
