"""Deals and buckets hold'em hands for the sampled walk, compiled."""

from typing import NamedTuple

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.holdings import CLASS_OF_HOLDING
from regretless.games.isomorphism import (
    SUIT_ORDERS,
    canonical_masks,
    holding_of_cards,
    renamed_holdings,
)
from regretless.games.strength.kernels import strength_of
from regretless.games.strength.tables import CARD_MASKS, RANK_BITS, Tables, tables
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import kernel
from regretless.policies.blueprint.cards import HoldemBuckets
from regretless.policies.blueprint.river_kernels import SortedRiver, rate_opponents, river_bucket
from regretless.policies.blueprint.rows import Rows
from regretless.policies.training.regrets.sampled_walk import Deals

# Rating every opposing hand is the costly part of a river bucket, so several deals share a board.
DEALS_PER_BOARD = 8
# An all-in is scored over several run-outs, which takes most of its luck out of the regrets.
RUN_OUTS = 12
# All that a deck holds. It is prime, so a hand that is dealt again comes to another seat.
_MOST_HANDS = 23


class Placed(NamedTuple):
    """Where each board lies in a bucket table."""

    rows: Ints
    suit_orders: Ints


def _place(boards: Ints) -> Placed:
    """`isomorphism.locate` for many boards at once."""
    shifts = 13 * np.arange(4)
    ranks = CARD_MASKS[boards].sum(axis=1)[:, None] >> shifts & RANK_BITS
    order = np.argsort(ranks, axis=1, kind="stable")
    masks = (np.take_along_axis(ranks, order, axis=1) << shifts).sum(axis=1)
    digits = 4 ** np.arange(3, -1, -1)
    suit_orders = np.searchsorted(np.array(SUIT_ORDERS) @ digits, order @ digits)
    return Placed(np.searchsorted(canonical_masks(boards.shape[1]), masks), suit_orders)


@kernel
def _shuffle_tops(draws: Floats) -> Ints:
    """A deck for each row of draws, shuffled as far as they reach."""
    decks = np.empty((len(draws), DECK_SIZE), dtype=np.uint8)
    for row in range(len(draws)):
        deck = decks[row]
        for place in range(DECK_SIZE):
            deck[place] = place
        for place in range(draws.shape[1]):
            other = place + int(draws[row, place] * (DECK_SIZE - place))
            deck[place], deck[other] = deck[other], deck[place]
    return decks


@kernel
def _river_buckets(table: Tables, river: SortedRiver, boards: Ints, holes: Ints) -> Ints:
    """[board, hand], for holes as [board, hand, card]."""
    buckets = np.empty(holes.shape[:2], dtype=np.int32)
    for board in range(len(boards)):
        theirs = rate_opponents(table, river, boards[board])
        key = mask = 0
        for card in boards[board]:
            key, mask = key + table.card_keys[card], mask + table.card_masks[card]
        for hand in range(holes.shape[1]):
            one, two = holes[board, hand, 0], holes[board, hand, 1]
            ours = strength_of(
                table,
                key + table.card_keys[one] + table.card_keys[two],
                mask + table.card_masks[one] + table.card_masks[two],
            )
            buckets[board, hand] = river_bucket(river, theirs, ours, one, two)
    return buckets


@kernel
def _add_strengths(table: Tables, boards: Ints, holes: Ints, strengths: Ints) -> None:
    """Fill [board, hand, run-out] from [board, run-out, card], where the cards do not clash."""
    for board in range(len(boards)):
        for run in range(boards.shape[1]):
            key = mask = 0
            for card in boards[board, run]:
                key, mask = key + table.card_keys[card], mask + table.card_masks[card]
            for hand in range(holes.shape[1]):
                one, two = holes[board, hand, 0], holes[board, hand, 1]
                ours = table.card_masks[one] + table.card_masks[two]
                if not mask & ours:
                    whole = key + table.card_keys[one] + table.card_keys[two]
                    strengths[board, hand, run] = strength_of(table, whole, mask | ours)


@kernel
def _other_run_outs(decks: Ints, shown: int, draws: Floats) -> Ints:
    """[board, run-out, card]: each deck's own board, then others that share its first cards."""
    boards = np.empty((len(decks), draws.shape[1] + 1, 5), dtype=np.uint8)
    for row in range(len(decks)):
        deck = decks[row].copy()
        for run in range(boards.shape[1]):
            for place in range(5):
                if run and place >= shown:
                    other = place + int(draws[row, run - 1, place] * (DECK_SIZE - place))
                    deck[place], deck[other] = deck[other], deck[place]
                boards[row, run, place] = deck[place]
    return boards


def deal_cards(count: int, players: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Decks that start with their board, and hole cards as [board, hand, card]."""
    dealt = 5 + 2 * min(players * DEALS_PER_BOARD, _MOST_HANDS)
    decks = _shuffle_tops(rng.random((-(-count // DEALS_PER_BOARD), dealt)))
    return decks, np.ascontiguousarray(decks[:, 5:dealt]).reshape(len(decks), -1, 2)


def bucket_hands(cards: HoldemBuckets, decks: Ints, holes: Ints) -> Ints:
    """[board, hand, round]."""
    holdings = holding_of_cards()[holes[..., 0], holes[..., 1]]
    by_round: list[Ints] = [CLASS_OF_HOLDING[holdings]]
    for shown, table in ((3, cards.flop), (4, cards.turn)):
        rows, suit_orders = _place(decks[:, :shown])
        by_round.append(table[rows[:, None], renamed_holdings()[suit_orders[:, None], holdings]])
    boards = np.ascontiguousarray(decks[:, :5])
    by_round.append(_river_buckets(tables(), cards.sorted_river, boards, holes))
    return np.stack(by_round, axis=-1)


def holdem_deals(
    cards: HoldemBuckets, rows: Rows, players: int, count: int, rng: np.random.Generator
) -> Deals:
    decks, holes = deal_cards(count, players, rng)
    draws = rng.random((len(decks), RUN_OUTS - 1, 5))
    run_outs = [_other_run_outs(decks, shown, draws) for shown in (0, 3, 4)]
    run_outs.append(np.ascontiguousarray(decks[:, None, :5]))
    strengths = np.zeros((*holes.shape[:2], len(run_outs), RUN_OUTS), dtype=np.uint16)
    for street, boards in enumerate(run_outs):
        _add_strengths(tables(), boards, holes, strengths[:, :, street])
    seated = np.arange(players * DEALS_PER_BOARD) % holes.shape[1]

    def by_deal(by_hand: Ints) -> Ints:
        by_seat: Ints = by_hand.take(seated, axis=1)
        return by_seat.reshape(-1, players, *by_hand.shape[2:])[:count]

    dealt = rows.dealt(bucket_hands(cards, decks, holes))
    return Deals(by_deal(dealt), by_deal(strengths), rng.integers(2**63, size=count))
