"""One table at the Open Poker mock, with every quirk that its entrants report."""

import asyncio
import uuid

from regretless.adapters.venues.common.hands import clockwise
from regretless.bot.entries.trial.chipzen_hand import action_name, card_names
from regretless.games.hand import Hand
from regretless.games.positions import STREETS
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import holdem
from tests.venues.mocks.server import spot, tell

CHAIRS = 6
QUIRKS = ("floats", "only new cards", "no optional fields", "incremental raises")


class Table:
    def __init__(self, mock, buy_in):
        self.mock, self.id, rng = mock, str(uuid.uuid4()), mock.rng
        self.quirks = {quirk for quirk in QUIRKS if mock.faults and rng.random() < 0.5}
        self.seat, *others = rng.sample(range(CHAIRS), rng.randint(2, CHAIRS))
        self.stacks = {self.seat: buy_in} | {seat: rng.randint(5, 6000) for seat in others}
        self.sequence, self.log = rng.randrange(10**6), []
        self.button, self.hand_id, self.board = 0, str(uuid.uuid4()), ()
        self.betting = self.token = None
        self.inbox, self.missed = asyncio.Queue(), 0

    def name(self, seat):
        return "us" if seat == self.seat else f"player {seat}"

    def amount(self, chips):
        return float(chips) if "floats" in self.quirks else chips

    def stamp(self, frame):
        self.sequence += self.mock.rng.choice((1, 1, 5))
        return frame | {"table_id": self.id, "hand_id": self.hand_id, "table_seq": self.sequence}

    async def say(self, kind, replayed=True, **fields):
        frame = self.stamp({"type": kind, **fields})
        if replayed:
            self.log = [*self.log[-200:], frame]
        await tell(self.mock.socket, frame)
        if self.log and self.mock.strikes("repeated frame", 0.3):
            await tell(self.mock.socket, self.mock.rng.choice(self.log[-4:]))
        self.mock.may_drop("drop between frames", 0.1)

    async def show_state(self):
        await self.say("table_state", replayed=False, **self.state())

    def state(self):
        betting, hero = self.betting, {"seat": self.seat}
        seats = [{"seat": seat, "status": "empty", "in_hand": False} for seat in range(CHAIRS)]
        for seat, stack in self.stacks.items():
            seats[seat] |= {"name": self.name(seat), "stack": stack, "bet": 0, "status": "active"}
        state = {"street": "idle", "pot": 0, "dealer_seat": self.button, "hero": hero}
        if betting is not None and not betting.finished:
            state |= {"street": STREETS[betting.round], "pot": self.amount(betting.pot)}
            for at, seat in enumerate(self.order):
                bet = self.amount(max(betting.put[at] - betting.round_base, 0))
                seats[seat] |= {"stack": self.amount(betting.behind(at)), "bet": bet}
                seats[seat] |= {"in_hand": True, "folded": at not in betting.unfolded}
            hero["hole_cards"] = card_names(self.deal.holes[self.order.index(self.seat)])
        blinds = {"small_blind": self.amount(10), "big_blind": self.amount(20)}
        return state | blinds | {"seats": seats, "board": card_names(self.board)}

    def snapshot(self):
        state = self.state() | {"hand_id": self.hand_id, "table_seq": self.sequence}
        if self.token:
            state["hero"] |= {"turn_token": self.token, "valid_actions": self.valid_actions()}
        return state

    def valid_actions(self):
        betting, base = self.betting, self.betting.round_base
        actions = [{"action": "fold"}, {"action": action_name(betting, CALL)}]
        if betting.min_raise < betting.max_raise:
            least, most = self.amount(betting.min_raise - base), betting.max_raise - base
            actions.append({"action": "raise", "min": least, "max": self.amount(most)})
        return [*actions, {"action": "all_in"}] if betting.max_raise else actions

    async def run(self):
        players = [{"seat": seat, "stack": stack} for seat, stack in self.stacks.items()]
        await self.say("table_joined", replayed=False, seat=self.seat, players=players)
        while True:
            await self.show_state()
            await self.mock.pause(5)
            await self.play_hand()
            if not self.stacks[self.seat]:
                return await self.mock.unseat("busted")
            if self.missed >= 3:
                return await self.mock.unseat("player_left")
            for ending in ("table_closed", "season_ended"):
                if self.mock.strikes(ending, 0.3):
                    return await self.mock.unseat(ending)
            if self.mock.strikes("outage", 0.3) and self.mock.socket and self.mock.in_step:
                return await self.mock.restart()
            if self.mock.strikes("left alone", 0.3) or self.mock.desert_next:
                return await self.desert()
            await self.change_players()

    async def desert(self):
        """Everyone else leaves, and the table stays open with nobody sent to it."""
        self.mock.desert_next = False
        for seat in self.stacks.keys() - {self.seat}:
            del self.stacks[seat]
            await self.say("player_left", seat=seat)

    async def change_players(self):
        rng = self.mock.rng
        for seat in [seat for seat in self.stacks if seat != self.seat]:
            if not self.stacks[seat] or rng.random() < 0.03:
                del self.stacks[seat]
                await self.say("player_left", seat=seat)
        while len(self.stacks) < 2 or (len(self.stacks) < CHAIRS and rng.random() < 0.4):
            seat = rng.choice([seat for seat in range(CHAIRS) if seat not in self.stacks])
            self.stacks[seat] = rng.choice((rng.randint(5, 60), rng.randint(1000, 5000), 2000))
            await self.say("player_joined", seat=seat, stack=self.stacks[seat])

    async def play_hand(self):
        mock = self.mock
        self.button = clockwise(self.stacks, after=self.button)[0]
        self.order = order = clockwise(self.stacks, after=self.button)
        game, position = (
            holdem([self.stacks[seat] for seat in order], 10, 20),
            order.index(self.seat),
        )
        self.betting, self.deal = Betting(game), shuffled_deal(game, mock.rng)
        self.hand_id, self.board, actions = str(uuid.uuid4()), (), []
        names, blinds = tuple(map(self.name, order)), {"small_blind": 10, "big_blind": 20}
        await self.say("hand_start", seat=self.seat, dealer_seat=self.button, blinds=blinds)
        await self.say("hole_cards", cards=card_names(self.deal.holes[position]))
        await self.show_state()
        while not self.betting.finished:
            if self.betting.actor == position:
                mock.spots.add(spot(Hand(self.betting, self.deal, 0, names).view(position)))
                action = await self.ask()
            else:
                action = mock.house_action(self.betting)
            actions.append(await self.apply(action))
            await self.deal_board()
        await self.deal_board()
        record = Hand(self.betting, self.deal, 0, names).record()
        mock.settle(self.hand_id, record, position)
        for seat, net in zip(order, record.net, strict=True):
            self.stacks[seat] += net
        shown = self.betting.unfolded if self.betting.showdown else ()
        await self.say(
            "hand_result",
            actions=actions,
            final_stacks={str(seat): self.amount(stack) for seat, stack in self.stacks.items()},
            shown_cards={str(order[at]): card_names(self.deal.holes[at]) for at in shown} or None,
        )

    async def deal_board(self):
        for street, size in enumerate(self.betting.game.board_size[: self.betting.round + 1]):
            if size > len(self.board):
                first = len(self.board) if "only new cards" in self.quirks else 0
                self.board = self.deal.board[:size]
                cards = card_names(self.board[first:])
                await self.say("community_cards", cards=cards, street=STREETS[street])
                await self.show_state()

    async def apply(self, action):
        before, actor = self.betting, self.betting.actor
        self.betting = after = before.after(action)
        added, name = after.pot - before.pot, action_name(before, action)
        listed = {"seat": self.order[actor], "action": name, "amount": None}
        if name == "raise":
            listed["amount"] = self.amount(action.to - before.round_base)
        if added and not after.behind(actor) and self.mock.rng.random() < 0.5:
            listed |= {"action": "all_in", "amount": 0}
            added = 0
        frame = listed | {"stack": after.behind(actor), "pot": self.amount(after.pot)}
        frame["street"] = "showdown" if after.finished else STREETS[after.round]
        if "no optional fields" not in self.quirks:
            frame |= {"amount_mode": "to_total", "contribution_delta": added}
            frame["pot_before"] = before.pot
            if listed["action"] != "raise" or "incremental raises" in self.quirks:
                frame |= {"amount_mode": "incremental", "amount": added or None}
        await self.say("player_action", **frame)
        await self.show_state()
        return listed

    async def ask(self):
        mock = self.mock
        self.token = str(uuid.uuid4())
        turn = {"turn_token": self.token, "valid_actions": self.valid_actions()}
        turn |= {"pot": self.amount(self.betting.pot), "community_cards": card_names(self.board)}
        for _ in range(1 + mock.strikes("repeated turn")):
            await self.say("your_turn", replayed=False, **turn)
        try:
            action = await asyncio.wait_for(self.legal_answer(), mock.clock)
            self.missed = 0
        except TimeoutError:
            action, self.missed = self.betting.check_or_fold(), self.missed + 1
        self.token = None
        return action

    async def legal_answer(self):
        mock = self.mock
        while True:
            frame = await self.inbox.get()
            if (frame["hand_id"], frame["turn_token"]) != (self.hand_id, self.token):
                await mock.reject(frame, "stale_turn_token")
            elif mock.reject_next or (action := self.action_in(frame)) is None:
                await mock.reject(frame, mock.rejection)
            else:
                self.token = None
                return action

    def action_in(self, frame):
        betting, name = self.betting, frame["action"]
        offered = [it["action"] for it in self.valid_actions()]
        if name not in offered or ("amount" in frame) != (name == "raise"):
            return None
        if name in ("raise", "all_in"):
            total = betting.round_base + frame["amount"] if name == "raise" else betting.max_raise
            return raise_to(total) if betting.allows(raise_to(total)) else None
        return FOLD if name == "fold" else CALL
