"""One match at the Chipzen mock, in a dialect drawn from what its documents and entrants report."""

import asyncio

from regretless.adapters.venues.common.hands import Blinds, clockwise
from regretless.bot.arena.blinds import BlindStructure
from regretless.bot.entries.trial.chipzen_hand import ChipzenHand
from regretless.games.rules.actions import raise_to
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import SIX_MAX
from tests.venues.mocks.server import spot, tell

QUIRKS = (
    "calls show totals",
    "stacks after blinds",
    "all_in is offered",
    "min_raise passes max_raise",
    "max_raise leaves out the bet",
    "a short big blind must be called",
    "results have ranks",
)
MOST_RECONNECTIONS = 3


class QuirkyHand(ChipzenHand):
    quirks = frozenset()

    def round_start(self, seat):
        frame = super().round_start(seat)
        if "stacks after blinds" in self.quirks:
            frame["state"]["stacks"] = self.behind()
        return frame

    def valid_actions(self):
        names = super().valid_actions()
        return (
            [*names, "all_in"] if "raise" in names and "all_in is offered" in self.quirks else names
        )

    def turn_request(self, seat):
        frame, betting = super().turn_request(seat), self.betting
        state = frame["state"]
        if betting.max_raise and "min_raise passes max_raise" in self.quirks:
            state["min_raise"] += betting.game.big_blind * (betting.min_raise == betting.max_raise)
        if betting.max_raise and "max_raise leaves out the bet" in self.quirks:
            state["max_raise"] = state["your_stack"]
        return frame

    def action_in(self, frame):
        if "raise" in self.valid_actions():
            most = self.turn_request(self.actor)["state"]["max_raise"]
            shoves = frame["action"] == "all_in" and "all_in is offered" in self.quirks
            if shoves or (frame["action"] == "raise" and frame["params"]["amount"] == most):
                return raise_to(self.betting.max_raise)
        return super().action_in(frame)

    def play(self, action):
        before, frame = self.betting, super().play(action)
        if self.history[-1]["action"] == "call" and "calls show totals" in self.quirks:
            self.history[-1]["amount"] = self.betting.put[before.actor] - before.round_base
        return frame

    def empty_call_request(self, seat):
        """The request to complete a big blind that is already all-in for less than our blind."""
        frame = super().turn_request(seat) | {"valid_actions": ["fold", "call"]}
        frame["state"] |= {"phase": "preflop", "board": [], "to_call": self.stakes.small_blind}
        return frame


class Match:
    def __init__(self, mock, match_id):
        self.mock, self.id, rng = mock, match_id, mock.rng
        chairs = rng.choice(mock.seats)
        self.stacks, self.seat = [mock.stack] * chairs, rng.randrange(chairs)
        self.ante = rng.choice(mock.antes)
        self.quirks = frozenset(quirk for quirk in QUIRKS if mock.faults and rng.random() < 0.5)
        self.socket = self.pending = self.ending = self.closed_with = None
        self.connections = self.sequence = self.drops = 0
        self.inbox = asyncio.Queue()

    async def say(self, frame):
        self.sequence += 1
        await tell(self.socket, frame | {"match_id": self.id, "seq": self.sequence, "extra": 1})

    def seating(self, kind):
        seats = [
            {"seat": seat, "display_name": f"bot {seat}", "is_self": seat == self.seat}
            for seat in range(len(self.stacks))
        ]
        blinds = {"small_blind": 50, "big_blind": 100, "ante": self.ante}
        config = {"variant": "nlhe", "starting_stack": self.mock.stack, **blinds}
        return {"type": kind, "seats": seats, "game_config": config}

    async def attach(self, socket):
        self.socket, self.connections = socket, self.connections + 1
        if self.connections == 1:
            self.mock.spawn(self.play())
        elif self.ending:
            await self.say(self.ending)
        else:
            await self.say(self.seating("reconnected") | {"pending_request": self.pending})

    def may_drop(self, fault):
        if self.socket and self.drops < MOST_RECONNECTIONS - 1 and self.mock.strikes(fault):
            self.socket.transport.abort()
            self.socket, self.drops = None, self.drops + 1
            return True
        return False

    async def play(self):
        mock, button, structure = self.mock, 0, BlindStructure()
        await self.say({"type": "session_token", "session_token": "a session's own secret"})
        await self.say(self.seating("match_start"))
        for number in range(1, mock.most_hands + 1):
            level = min((number - 1) // mock.level_hands, len(structure.big_blinds) - 1)
            big = structure.big_blinds[level]
            stakes = Blinds(big // 2, big, self.ante * big // 100)
            hand = QuirkyHand(number, self.stacks, button, stakes, shuffled_deal(SIX_MAX, mock.rng))
            hand.quirks = self.quirks
            await self.play_hand(hand)
            self.stacks = hand.final_stacks()
            left = [seat for seat, stack in enumerate(self.stacks) if stack]
            if len(left) == 1 or self.seat not in left:
                break
            button = clockwise(left, after=button)[0]
        ranks = [1 + sum(other > stack for other in self.stacks) for stack in self.stacks]
        results = [
            {"seat": seat, "rank": ranks[seat], "score": stack}
            if "results have ranks" in self.quirks
            else {"seat": seat, "final_stack": stack, "net_chips": stack - mock.stack}
            for seat, stack in enumerate(self.stacks)
        ]
        mock.seen.update(matches=1, wins=ranks[self.seat] == 1, busts=not self.stacks[self.seat])
        self.ending = {"type": "match_end", "reason": "complete", "results": results}
        await self.say(self.ending)

    async def play_hand(self, hand):
        mock = self.mock
        if not mock.strikes("lost round_start"):
            await self.say(hand.round_start(self.seat))
        if hand.betting.finished and self.owes_an_empty_call(hand):
            mock.seen["empty calls"] += 1
            await self.ask(hand.empty_call_request(self.seat), lambda it: it["action"] == "call")
        street = 0
        while True:
            while street < hand.betting.round:
                street += 1
                if not mock.strikes("lost phase_change", 0.2):
                    await self.say(hand.phase_change(street))
            if hand.betting.finished:
                break
            if hand.actor == self.seat:
                await self.our_turn(hand)
            else:
                await self.say(hand.play(mock.house_action(hand.betting)))
        mock.settle(f"{self.id}/{hand.number}", hand.state.record(), hand.seats.index(self.seat))
        await self.say(hand.round_result())
        await self.make_noise()

    def owes_an_empty_call(self, hand):
        small_blind = next(iter(hand.stakes.posted_by(hand.seats)))
        asked = "a short big blind must be called" in self.quirks
        return asked and small_blind == self.seat and hand.behind()[self.seat]

    async def our_turn(self, hand):
        self.mock.spots.add(spot(hand.view(self.seat)))
        request = hand.turn_request(self.seat)
        action = await self.ask(request, hand.action_in)
        result = hand.play(action or hand.betting.check_or_fold())
        self.may_drop("drop after an action")
        await self.mock.pause(self.mock.rng.uniform(0.1, 0.5))
        await self.say(result | {"is_timeout": action is None})

    async def ask(self, request, read):
        """What `read` makes of the client's answer, or None if it gives no acceptable one."""
        mock, request_id = self.mock, request["request_id"]
        self.may_drop("drop before a turn")
        self.pending = request | {"timeout_ms": round(1000 * (mock.clock or 30))}
        await self.say(self.pending)
        try:
            async with asyncio.timeout(mock.clock):
                while True:
                    frame = await self.inbox.get()
                    if frame["request_id"] != request_id:
                        mock.complaints.append(f"an answer to a turn that is over: {frame}")
                    elif self.may_drop("drop with an action in flight"):
                        continue
                    elif mock.reject_next or not (action := read(frame)):
                        await self.reject(frame, request)
                    else:
                        return action
        except TimeoutError:
            await self.say({"type": "action_timeout", "request_id": request_id})
            return None
        finally:
            self.pending = None

    async def reject(self, frame, request):
        self.mock.reject_next = max(self.mock.reject_next - 1, 0)
        self.mock.complaints.append(f"rejected {frame}")
        about = {name: request[name] for name in ("request_id", "valid_actions")}
        await self.say({"type": "action_rejected", "reason": "invalid_action", **about})

    async def make_noise(self):
        if self.mock.strikes("ping"):
            await self.say({"type": "ping"})
        if self.mock.strikes("unknown frame"):
            await self.say({"type": "chat", "text": "hello"})
            await tell(self.socket, "not JSON")
        if self.mock.lobby and self.mock.strikes("lobby drop", 0.3):
            self.mock.lobby.transport.abort()
