"""A hosted contest: a table for each contestant, which only their own key opens."""

import logging
import secrets
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import Message, Refusal
from regretless.adapters.websocket.requests import Hello
from regretless.adapters.websocket.server import Visit
from regretless.bot.hosting.lobby import Lobby
from regretless.bot.hosting.settings import Stacks, TableSettings
from regretless.bot.hosting.table import HostedTable
from regretless.coequal.contest.ledger import Ledger
from regretless.coequal.contest.ranking import Standing, standings
from regretless.coequal.contest.schedule import Schedule, position_in
from regretless.coequal.records.holdem import parse_deal
from regretless.games.record import HandRecord, HandSink
from regretless.games.rules.deals import Deal
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput

log = logging.getLogger(__name__)

_GUEST_CHAIR, _HOUSE_CHAIR = 0, 1


class ContestLobby(Lobby):
    """Each table carries on from wherever the ledger says that it stopped."""

    def __init__(
        self,
        schedule: Schedule,
        schedule_path: Path,
        settings: TableSettings,
        logs: Path | None = None,
        sink: HandSink | None = None,
    ) -> None:
        if len(settings.bots) != 1 or settings.stacks is not Stacks.RESET or settings.blinds_up:
            raise BadInput("a schedule is played against one bot, with fixed blinds and stacks")
        if schedule.source.seeded:
            log.warning("these deals were made with --seed: whoever guesses it can know the cards")
        self.schedule, self._ledger = schedule, Ledger(schedule_path, schedule)
        self._keys, self._onward = self._ledger.keys(), sink
        super().__init__(
            replace(settings, hands=schedule.hands),
            list(schedule.contestants),
            logs,
            self._enter_result,
            deals_for=lambda name: partial(self._deal, name),
        )

    def personal_tables(self) -> Mapping[str, str]:
        return self._keys

    def standings(self) -> list[Standing]:
        return standings(self.schedule, self._ledger.results())

    def tables(self) -> list[Message]:
        return [{**table, "open_seats": 0, "personal": True} for table in super().tables()]

    def new_table(self, name: str, sink: HandSink) -> HostedTable:
        table = super().new_table(name, sink)
        table.seeded = self.schedule.source.seeded
        table.hands = dealt = self._ledger.hands_dealt(name)
        table.seating.give_next_button(_GUEST_CHAIR if position_in(dealt) else _HOUSE_CHAIR)
        if dealt == self.schedule.hands:
            table.end(f"all {dealt:,} hands have been played")
        return table

    async def welcome(self, table: str, hello: Hello, link: Link) -> Visit:
        """Nobody may watch: the hands of others would tell which classes are still to come."""
        if hello.lobby:
            return await super().welcome(table, replace(hello, key=table), link)
        owners = [name for name, key in self._keys.items() if secrets.compare_digest(key, table)]
        if hello.watch or not owners:
            raise Refusal("no_table", "this is a contest: sit down by your own link from its host")
        own = replace(hello, name=owners[0], key=table, choice=None)
        return await super().welcome(owners[0], own, link)

    def _deal(self, name: str, _game: Game, number: int) -> Deal:
        self._ledger.begin_hand(name, number)
        return parse_deal(self.schedule.contestants[name][number].deal)

    def _enter_result(self, hand: HandRecord) -> None:
        won = hand.net[position_in(hand.number)] / hand.game.big_blind
        self._ledger.end_hand(hand.origin.table, hand.number, won)
        if self._onward is not None:
            self._onward(hand)
