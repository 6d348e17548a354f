"""Doudizhu, played by rule agents of varied care and boldness. Seat 0 is the landlord."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from regretless.coequal.records.doudizhu import DECK, GROUP_SIZES, format_deal, in_order
from regretless.coequal.records.writing import Played
from regretless.coequal.simulation import rlcard_rules as rules
from regretless.coequal.simulation.rlcard_rules import PASS, ROCKET
from regretless.games.support.seeds import derive

SLIP_RATES = (0.0, 0.05, 0.15, 0.3)  # how often a player makes a random legal move
BID_STRENGTHS = (6, 9)  # the hand that is worth a bid of 2, and of 3
BOLDNESS = 2.5  # the deviation of a player's view of their hand's strength
SEATS = 3
_TO_RLCARD = str.maketrans("XD", ROCKET)

Trace = list[tuple[int, str]]  # each seat and its move


def play_deals(seed: int, plays: int, numbers: range) -> list[Played]:
    played: list[Played] = []
    for number in numbers:
        rng = random.Random(derive(seed, "doudizhu", number))
        groups = shuffled_groups(rng)
        with _global_dice(rng):
            played.append((format_deal(groups), [_score_one(groups, rng) for _ in range(plays)]))
    return played


def shuffled_groups(rng: random.Random) -> list[str]:
    """Three hands and the public cards. The strongest hand wins the bidding, and so comes first."""
    deck, size = "".join(rng.sample(DECK, len(DECK))), GROUP_SIZES[0]
    *hands, public = (in_order(deck[at : at + size]) for at in range(0, len(deck), size))
    landlord = max(range(SEATS), key=lambda seat: _strength(hands[seat]))
    return [*hands[landlord:], *hands[:landlord], public]


def opening_hands(groups: Sequence[str]) -> list[str]:
    """In RLCard's notation, once the landlord has taken the public cards."""
    landlord, *peasants, public = groups
    return [hand.translate(_TO_RLCARD) for hand in (in_order(landlord + public), *peasants)]


def play_game(hands: Sequence[str], slip_rates: Sequence[float], rng: random.Random) -> Trace:
    """The last move is the winner's."""
    held, trace = list(hands), Trace()
    seat, leader, target = 0, 0, ""
    while all(held):
        options = None if seat == leader else rules.replies(held[seat], target)
        move = None if rng.random() < slip_rates[seat] else _ruled(seat, held[seat], options, trace)
        move = move or rng.choice(options or rules.leads(held[seat]))
        trace.append((seat, move))
        if move != PASS:
            leader, target = seat, move
            for card in move:
                held[seat] = held[seat].replace(card, "", 1)
        seat = (seat + 1) % SEATS
    return trace


def landlord_score(trace: Trace, bid: int) -> int:
    """The bid, to or from each peasant, doubled for every bomb and rocket."""
    bombs = sum(move in (ROCKET, move[0] * 4) for _, move in trace)
    return (2 if trace[-1][0] == 0 else -2) * bid << bombs


def _score_one(groups: Sequence[str], rng: random.Random) -> int:
    felt = rng.gauss(_strength(groups[0]), BOLDNESS)
    bid = 1 + sum(felt >= needed for needed in BID_STRENGTHS)
    trace = play_game(opening_hands(groups), rng.choices(SLIP_RATES, k=SEATS), rng)
    return landlord_score(trace, bid)


def _strength(hand: str) -> int:
    return rules.hand_strength(hand.translate(_TO_RLCARD))


def _ruled(seat: int, hand: str, options: Sequence[str] | None, trace: Trace) -> str | None:
    """The rule agent's move, unless it has no legal one to offer."""
    if options == (PASS,):
        return PASS
    seen = {"self": seat, "landlord": 0, "current_hand": hand, "actions": options, "trace": trace}
    move = rules.rule_agent().step({"raw_obs": seen})
    return str(move) if move == PASS or rules.is_move(move) else None


@contextmanager
def _global_dice(rng: random.Random) -> Iterator[None]:
    """The rule agent draws from numpy's global generator."""
    before = np.random.get_state()
    np.random.seed(rng.getrandbits(32))
    try:
        yield
    finally:
        np.random.set_state(before)
