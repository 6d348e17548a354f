"""Hands for tests: written out, or dealt at random at all kinds of tables."""

import random
from dataclasses import replace

from regretless.games.hand import Hand
from regretless.games.notation.betting import parse_betting
from regretless.games.notation.states import parse_card_field
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.rules.presets import HUNL, LIMIT, SIX_MAX, holdem

NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo")


def hand_of(actions, cards, game=HUNL, names=NAMES, number=0):
    betting = parse_betting(game, actions)
    deal = Deal(*parse_card_field(betting, cards))
    return Hand(betting, deal, number, tuple(names[: game.players])).record()


def random_game(rng):
    if rng.random() < 0.3:
        return rng.choice([HUNL, LIMIT, SIX_MAX])
    stacks = [rng.choice([rng.randint(12, 60), rng.randint(60, 900)]) for _ in NAMES]
    game = holdem(stacks[: rng.randint(2, 10)], 5, 10, ante=rng.choice([0, 0, 1]))
    if rng.random() < 0.15:
        return replace(game, antes=tuple(10 * (blind == 10) for blind in game.blinds))
    return game


def random_hands(count, seed=0, game=None):
    rng, hands = random.Random(seed), []
    for number in range(count):
        table = game or random_game(rng)
        betting = Betting(table)
        while not betting.finished:
            give_up = FOLD if betting.to_call else CALL
            raises = [betting.pot_raise(size) for size in (0.5, 1, 4)]
            betting = betting.after(rng.choices([give_up, CALL, *raises], [5, 6, 1, 1, 1])[0])
        names = NAMES[number % table.players : table.players] + NAMES[: number % table.players]
        hands.append(Hand(betting, shuffled_deal(table, rng), number, names).record())
    return hands
