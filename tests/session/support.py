"""A table in memory, on which the session's own rules can be tested."""

import asyncio
import math
import random
import time

from regretless.adapters.table import HandEnded, Table, Turn
from regretless.bot.session.session import Recorder, Session
from regretless.games.hand import Hand
from regretless.games.rules.actions import CALL
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import KUHN


class MemoryTable(Table):
    """We are always first to act, and the opponent always calls."""

    def __init__(self, hands=math.inf, game=KUHN, clock=math.inf, opponent="them"):
        self.hands, self.dealt, self.clock, self.opponent = hands, game, clock, opponent
        self.actions, self.left = [], False

    @property
    def game(self):
        return self.dealt

    async def events(self):
        rng, number, game = random.Random(1), 0, self.dealt
        position = game.first_player[0]
        names = (self.opponent, "us") if position else ("us", self.opponent)
        try:
            while number < self.hands:
                betting, deal = Betting(game), shuffled_deal(game, rng)
                while not betting.finished:
                    if betting.actor == position:
                        view = Hand(betting, deal, number, names).view(position)
                        yield Turn(view, time.monotonic() + self.clock)
                    await asyncio.sleep(0)
                    betting = betting.after(self.actions[-1] if betting.actor == position else CALL)
                hand = Hand(betting, deal, number, names).record()
                yield HandEnded(hand.seen_by(position), position)
                number += 1
        finally:
            self.left = True

    async def act(self, turn, action):
        self.actions.append(action)


def play(table, policy, **options):
    """The report and the hands of a whole session."""
    hands = []
    return Session(
        [table], policy, listeners=[Recorder(hands.append)], **options
    ).run_blocking(), hands


async def until(condition, seconds=120):
    async with asyncio.timeout(seconds):
        while True:
            if condition():
                return
            await asyncio.sleep(0.01)
