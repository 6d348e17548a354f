"""One hosted table: it waits for players, deals, keeps the clock and pays the winner."""

import asyncio
import math
import time

from regretless.adapters.websocket.access import new_token
from regretless.adapters.websocket.messages import Message, Refusal
from regretless.adapters.websocket.requests import Hello
from regretless.bot.hosting.history import History
from regretless.bot.hosting.pacing import Pacing
from regretless.bot.hosting.people import person_of
from regretless.bot.hosting.players import (
    Guest,
    HouseBot,
    Player,
    bot_name,
    new_seat,
    remember_guests,
)
from regretless.bot.hosting.screen import FinishedHand, LiveHand, Screen, Waiting
from regretless.bot.hosting.seating import Seating, names_like, unused_name
from regretless.bot.hosting.settings import Deals, Stacks, TableSettings, game_for_hand
from regretless.bot.hosting.study import reads_message, shown_to
from regretless.bot.session.keeping import new_sitting, stamped
from regretless.games.hand import Hand
from regretless.games.notation.pictures import format_money
from regretless.games.record import HandRecord, HandSink
from regretless.games.rules.deals import Deal
from regretless.games.rules.game import Game


class HostedTable:
    def __init__(
        self, name: str, settings: TableSettings, deals: Deals, sink: HandSink, history: History
    ) -> None:
        self.name, self.settings = name, settings
        self.seating = Seating(settings)
        self.screen = Screen(settings, self.seating)
        self.pacing = Pacing(settings, self.seating, self.screen)
        self.bots: list[HouseBot] = []
        self.hands, self.sitting = 0, new_sitting()
        self.seeded = settings.seed is not None  # whether someone could work out the cards
        self.ended: str | None = None  # why
        self.keeps_profiles = False  # in the user's store
        self._deals, self._sink, self._history = deals, sink, history
        self._knockout_begun = False
        self._strangers: list[str] = []  # whom the bots have yet to look up

    async def seat_bots(self) -> None:
        """Into the last chairs, so that the first guest has the first button."""
        settings, seating = self.settings, self.seating
        for chair, spec in enumerate(settings.bots, start=settings.seats - len(settings.bots)):
            name = unused_name(bot_name(spec), [bot.name for bot in self.bots])
            seat = await asyncio.to_thread(new_seat, spec, name, settings, self.name, chair)
            seating.seat(bot := HouseBot(seat, seating.account_of(name), chair))
            self.bots.append(bot)
            await bot.thinker.prepare(settings.game)
        self.keeps_profiles = remember_guests([bot.thinker.seat for bot in self.bots], settings)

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
            "ended": self.ended,
        }

    def admit(self, hello: Hello) -> Guest:
        """To the seat that their token or their key holds, or else to a new one."""
        if hello.token is not None:
            guest = self.seating.holder_of(hello.token)
            guest.arrived = True
            return guest
        owner = person_of(hello.key) if hello.key else None
        for guest in self.seating.guests():
            if owner and hello.person and guest.person == owner:
                return guest
        if self._closed_to_newcomers:
            raise Refusal("table_closed", self.ended or "the knockout has begun: you can watch it")
        return self._seat_guest(hello, owner)

    def seating_changed(self) -> None:
        """Someone has come, gone, sat out or sat in."""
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
            for player in self.seating.everyone():
                player.dealt_in = False
                if isinstance(player, Guest):
                    player.dismiss(player.farewell or reason)
            self.screen.refresh()

    @property
    def _closed_to_newcomers(self) -> bool:
        return self.ended is not None or self._knockout_begun

    def _seat_guest(self, hello: Hello, owner: str | None) -> Guest:
        seating, people = self.seating, self._history.people
        person = (owner or person_of(new_token())) if hello.person else None
        chair = seating.free_chair(owner)
        name = next(
            it
            for it in names_like(hello.name)
            if seating.name_is_free(it, owner) and people.may_use(it, owner or person)
        )
        if owner is not None:
            people.claim(name, owner)
        account = seating.account_of(name, owner)
        guest = Guest(account, chair, self.settings, self.screen.announce, self._has_one_guest)
        guest.person, guest.hands_wanted = person, hello.hands
        seating.seat(guest)
        self._strangers.append(name)
        return guest

    def _has_one_guest(self) -> bool:
        return len(self.seating.guests()) == 1

    async def _next_hand(self) -> str | None:
        """Play one hand, and say why if it was the last."""
        await self._let_bots_learn()
        while not (winner := self._winner()) and (obstacle := self._obstacle()):
            self.screen.show(Waiting(self.screen.scene.game, obstacle))
            await self.pacing.until_changed(max(min(self._grace_left(), default=math.inf), 0))
            await self._let_bots_learn()
        if winner:
            return winner
        if self.settings.knockout and not self._knockout_begun:
            self._knockout_begun, self.seating.contenders = True, list(self.seating)
        ready = [player for player in self.seating if player.present or self._knockout_begun]
        players = self.seating.move_blinds(ready)
        game = game_for_hand(self.settings, self.hands, [player.stack for player in players])
        hand = await self._play(players, game, self._deals(game, self.hands))
        self._sink(hand)  # first, so that a hand which cannot be logged is not paid either
        await self._settle(players, hand)
        if self.hands == self.settings.hands:
            return f"all {self.hands:,} hands have been played"
        if not self._winner():
            await self.pacing.after_hand(hand, players)
        return self._winner()

    async def _let_bots_learn(self) -> None:
        """Before the deal, so that no decision shares its clock with any bot's learning."""
        strangers, self._strangers = self._strangers, []
        for bot in self.bots:
            await bot.thinker.finish_learning()
            for name in strangers:
                await bot.meet(self.settings.game, name)

    def _obstacle(self) -> str | None:
        """Why no hand can be dealt now, in words that say what would help."""
        settings, guests = self.settings, self.seating.guests()
        needed = 2 if self.hands else settings.players_to_start
        missing = needed - sum(player.present for player in self.seating)
        away = " and ".join(guest.name for guest in guests if not guest.present)
        if missing > 0 and not self._knockout_begun:
            wanted = "one more player" if missing == 1 else f"{missing} more players"
            if not self.seating.open_chairs():
                return f"Waiting for {away} to come back"
            return f"Waiting for {wanted}: invite a friend, or seat a program"
        if any(guest.present for guest in guests) or self.screen.audience:
            return None
        if len(settings.bots) == settings.seats:
            return None if settings.hands else "The bots play while somebody watches"
        if self._knockout_begun and not self._grace_left():
            return None  # it must come to an end, so the absent are blinded off
        return f"Waiting for {away} to come back" if away else "Waiting for a player"

    def _grace_left(self) -> list[float]:
        """Seconds, for each guest of a knockout who is still expected back."""
        now, guests = time.monotonic(), self.seating.guests() if self._knockout_begun else []
        left = [
            math.inf if it.paused else it.absent_since + self.settings.grace - now for it in guests
        ]
        return [seconds for seconds in left if seconds > 0]

    def _winner(self) -> str | None:
        """Also places those who have left a knockout since its last hand."""
        if not self._knockout_begun:
            return None
        self._place({})
        first = [it.name for it in self.seating.accounts if it.place == 1]
        return f"{first[0]} wins the knockout" if first else None

    def _place(self, stacks_before: dict[Player, int]) -> None:
        for player in self.seating.place_those_out(stacks_before):
            if (place := player.account.place) != 1:
                ordinal = {2: "2nd", 3: "3rd"}.get(place or 0, f"{place}th")
                self.screen.announce(f"{player.name} finishes {ordinal}")
                self.seating.unseat(player, f"you are out of chips, and finish {ordinal}")

    async def _play(self, players: list[Player], game: Game, deal: Deal) -> HandRecord:
        hand = Hand.start(game, deal, self.hands, [player.name for player in players])
        for player in players:
            player.dealt_in = True
        step = 0
        while not hand.finished:
            actor, asked, clock = players[hand.actor], time.monotonic(), self.settings.clock
            actor.deadline = asked + clock
            self.screen.show(LiveHand(players, hand, clock))
            action, note = await actor.decide(hand.view(knockout=self.settings.knockout), step)
            if self.screen.viewers:
                contenders = [players[at] for at in hand.betting.unfolded]
                await self.pacing.before_action(actor, contenders, asked)
            hand, step = hand.after(action, note), step + 1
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
        await self._share_reads(players)

    def _pay(self, players: list[Player], hand: HandRecord, studied: list[int]) -> None:
        self.hands += 1
        for position, player in enumerate(players):
            account, player.dealt_in = player.account, False
            account.hands += 1
            account.net += hand.net[position]
            if self.settings.stacks is not Stacks.RESET:
                account.stack += int(hand.net[position])
            if isinstance(player, HouseBot):
                player.observe(hand, position)
            elif isinstance(player, Guest):
                self._tell(player, shown_to(position, hand, studied), position)
            if account.stack == 0 and not self.settings.knockout:
                account.stack, account.rebuys = self.seating.buy_in, account.rebuys + 1
                self.screen.announce(f"{player.name} rebuys for {format_money(account.stack)}")
        if self._knockout_begun:
            self._place(dict(zip(players, hand.game.stacks, strict=True)))
        self.screen.tell_spectators(hand, studied)

    def _tell(self, guest: Guest, seen: HandRecord, position: int) -> None:
        guest.hear(seen, position)
        if guest.person:
            self._history.add(guest, self.sitting, self.settings, (seen, position))
        if guest.hands == guest.hands_wanted:
            self.seating.unseat(guest, f"you have played {guest.hands:,} hands")

    async def _share_reads(self, players: list[Player]) -> None:
        """Between hands only, and to each person only what is thought of them."""
        if people := [it for it in players if isinstance(it, Guest) and it.person]:
            profiles = {bot.name: await bot.thinker.opponents() or {} for bot in self.bots}
            for guest in people:
                guest.send(message := reads_message(guest.name, profiles))
                if guest.person and message["reads"]:
                    self._history.people.keep_reads(guest.person, message["reads"])
