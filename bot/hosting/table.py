"""One hosted table: it waits for players, deals, keeps the clock and pays the winner."""

import asyncio
import time

from regretless.adapters.websocket.messages import Message, Refusal
from regretless.adapters.websocket.requests import Hello
from regretless.bot.hosting.pacing import Pacing
from regretless.bot.hosting.players import (
    Guest,
    HouseBot,
    Player,
    bot_name,
    new_seat,
    remember_guests,
)
from regretless.bot.hosting.screen import FinishedHand, LiveHand, Screen, Waiting
from regretless.bot.hosting.seating import Seating, unused_name
from regretless.bot.hosting.settings import Deals, Stacks, TableSettings, game_for_hand
from regretless.bot.hosting.study import reads_message, shown_to
from regretless.bot.session.keeping import new_sitting, stamped
from regretless.games.hand import Hand
from regretless.games.record import HandRecord, HandSink
from regretless.games.rules.deals import Deal
from regretless.games.rules.game import Game


class HostedTable:
    def __init__(
        self, name: str, settings: TableSettings, deals: Deals, sink: HandSink | None = None
    ) -> None:
        self.name, self.settings = name, settings
        self.seating = Seating(settings)
        self.screen = Screen(settings, self.seating)
        self.pacing = Pacing(settings, self.seating, self.screen)
        self.bots: list[HouseBot] = []
        self.hands, self.sitting = 0, new_sitting()
        self.seeded = settings.seed is not None  # whether someone could work out the cards
        self.ended: str | None = None  # why
        self._deals, self._sink = deals, sink
        self._changed = asyncio.Event()

    async def seat_bots(self) -> None:
        """Into the last chairs, so that the first guest has the first button."""
        settings, seating = self.settings, self.seating
        for chair, spec in enumerate(settings.bots, start=settings.seats - len(settings.bots)):
            name = unused_name(bot_name(spec), [bot.name for bot in self.bots])
            seat = await asyncio.to_thread(new_seat, spec, name, settings, self.name, chair)
            seating.chairs[chair] = bot = HouseBot(seat, chair, seating.buy_in)
            self.bots.append(bot)
            await bot.thinker.prepare(settings.game)
        remember_guests([bot.thinker.seat for bot in self.bots], settings)

    async def dismiss_bots(self) -> None:
        await asyncio.gather(*[bot.thinker.close() for bot in self.bots])

    def describe(self) -> Message:
        settings = self.settings
        return {
            "name": self.name,
            "game": settings.game.describe(),
            "seats": settings.seats,
            "open_seats": 0 if self._closed_to_newcomers else len(self.seating.open_chairs()),
            "players": [player.name for player in self.seating],
            "bots": len(settings.bots),
            "hands": self.hands,
            "stacks": settings.stacks.value,
            "clock": settings.clock,
            "study": settings.study,
            "shuffle": "repeatable" if self.seeded else "secure",
        }

    def admit(self, hello: Hello) -> Guest:
        if self._closed_to_newcomers:
            raise Refusal("table_closed", self.ended or "the knockout has begun")
        return self.seating.seat_guest(hello)

    def seating_changed(self) -> None:
        """Someone has come, gone, sat out or sat in."""
        self._changed.set()
        self.pacing.reconsider()
        self.screen.refresh()

    async def run(self) -> None:
        """Deal until the table ends. A hand that is cancelled part-way is void."""
        while self.ended is None:
            if reason := await self._next_hand():
                self.end(reason)
            await asyncio.sleep(0)  # a hand may need nobody's answer

    def end(self, reason: str) -> None:
        if self.ended is None:
            self.ended = self.screen.ended = reason
            for guest in self.seating.guests():
                guest.dismiss(reason)
            self.screen.refresh()

    @property
    def _closed_to_newcomers(self) -> bool:
        begun = self.hands > 0 or not isinstance(self.screen.scene, Waiting)
        return self.ended is not None or (self.settings.knockout and begun)

    async def _next_hand(self) -> str | None:
        """Play one hand, and say why if it was the last."""
        while not (players := self._ready_players()) and not self._last_standing():
            self.screen.show(Waiting(self.settings.game))
            self._changed.clear()
            await self._changed.wait()
        if winner := self._last_standing():
            return winner
        players = self.seating.move_button(players)
        game = game_for_hand(self.settings, self.hands, [player.stack for player in players])
        await self._let_bots_learn(players)
        hand = await self._play(players, game, self._deals(game, self.hands))
        if self._sink is not None:
            self._sink(hand)  # first, so that a hand which cannot be logged is not paid either
        await self._settle(players, hand)
        if self.hands == self.settings.hands:
            return f"all {self.hands:,} hands have been played"
        if not self._last_standing():
            await self.pacing.after_hand(hand)
        return self._last_standing()

    async def _let_bots_learn(self, players: list[Player]) -> None:
        """Before the deal, so that no decision shares its clock with any bot's learning."""
        newcomers = [it.name for it in players if isinstance(it, Guest) and not it.hands]
        for bot in self.bots:
            await bot.thinker.finish_learning()
            for name in newcomers:
                await bot.meet(self.settings.game, name)

    def _ready_players(self) -> list[Player]:
        """Those to deal in, or nobody if the table must wait."""
        settings, guests = self.settings, self.seating.guests()
        running_knockout = settings.knockout and self.hands > 0
        players = [player for player in self.seating if player.present or running_knockout]
        if len(players) < (2 if self.hands else settings.players_to_start):
            return []
        if any(guest.present for guest in guests):
            return players
        if guests:
            return []
        # Bots alone play for a spectator, or to reach an end where no guest can be expected.
        bots_only = len(settings.bots) == settings.seats
        has_end = running_knockout or (bots_only and (settings.knockout or settings.hands))
        return players if has_end or self.screen.spectators else []

    def _last_standing(self) -> str | None:
        if not (self.settings.knockout and self.hands):
            return None
        left = [player.name for player in self.seating]
        return None if len(left) > 1 else f"{left[0] if left else 'nobody'} wins the knockout"

    async def _play(self, players: list[Player], game: Game, deal: Deal) -> HandRecord:
        hand = Hand.start(game, deal, self.hands, [player.name for player in players])
        while not hand.finished:
            actor, asked, clock = players[hand.actor], time.monotonic(), self.settings.clock
            self.screen.show(LiveHand(players, hand, asked, clock))
            action, note = await actor.decide(hand.view(), hand.step, asked + clock)
            if self.screen.viewers:
                contenders = [players[at] for at in hand.betting.unfolded]
                await self.pacing.before_action(actor, contenders, asked)
            hand = hand.after(action, note)
        return stamped(hand.record(), self.sitting, self.hands, self.name)

    async def _settle(self, players: list[Player], hand: HandRecord) -> None:
        studied = [at for at, it in enumerate(players) if isinstance(it, HouseBot)]
        studied = studied if self.settings.study else []
        ending = FinishedHand(players, hand, studied)
        try:
            if self.screen.viewers:
                for beat in ending.run_out():
                    self.screen.show(beat)
                    await self.pacing.during_run_out()
        finally:  # the hand is in the log, so even a server that is stopping pays it
            self._pay(players, hand, studied)
        self.pacing.hand_is_over()
        self.screen.show(ending)
        await self._share_reads()

    def _pay(self, players: list[Player], hand: HandRecord, studied: list[int]) -> None:
        self.hands += 1
        for position, player in enumerate(players):
            player.hands += 1
            player.net += hand.net[position]
            if self.settings.stacks is not Stacks.RESET:
                player.stack += int(hand.net[position])
            if isinstance(player, HouseBot):
                player.observe(hand, position)
            elif isinstance(player, Guest):
                player.hear(shown_to(position, hand, studied), position)
                if player.hands == player.hands_wanted:
                    self.seating.unseat(player, f"you have played {player.hands:,} hands")
            if player.stack == 0 and self.settings.knockout:
                self.seating.unseat(player, "you are out of chips")
            elif player.stack == 0:
                player.stack = self.seating.buy_in
        self.screen.tell_spectators(hand, studied)

    async def _share_reads(self) -> None:
        """Between hands only, and to each person only what is thought of them."""
        if people := self.seating.people():
            profiles = {bot.name: await bot.thinker.opponents() or {} for bot in self.bots}
            for person in people:
                person.reads = reads_message(person.name, profiles)
                person.send(person.reads)
