"""Flop play, judged by the exact solver: it is locked, and the turn and river are solved after it.

python -m benchmarks.search_flops exploitability --think 1
python -m benchmarks.search_flops gain --think 1
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import cycle

import numpy as np

from benchmarks.spots.head_to_head import Player
from benchmarks.spots.sampling import sample_spots
from benchmarks.support import print_markdown
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.cards import parse_cards
from regretless.games.notation.betting import parse_betting
from regretless.games.policy import Context
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import HUNL
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.search.budget import Sizing
from regretless.policies.search.policy import SearchPolicy
from regretless.policies.search.solver.solving import Subgame, solve
from regretless.policies.solving.ranges import any_cards, track_range

BOARDS = "As7d2c Kh9h5d Jc8c6c Td9d8s 7s7h3d Qc6d4h 6h5h3s AdKcTd KsKd8s 9c4s2s AhQh4h 8d6c5s"
POTS = {"limped": "cc/", "raised": "r300c/", "3-bet": "r300r900c/"}
DEPTHS = (40, 100, 200, 100, 200, 40, 200, 40, 100, 100, 100, 200)
RESPONSE = Sizing(((0.5,), (1,)), largest=1.5)  # neither policy has these sizes
LATER = Sizing(((0.75,),), largest=1.5)
RARE = 0.01  # of a range: an action that is taken less often is left out of the tree
ITERATIONS = 32
SELF_PLAY_HANDS = 8_000


def thinned(weights: Floats, view: View, count: int, rng: np.random.Generator) -> Floats:
    """So many draws from a range, spread evenly over its strengths. The solver's time follows."""
    order = np.lexsort((rng.random(len(weights)), win_rates(view.game, view.board)))
    marks = (np.arange(count) + rng.random()) / count * weights.sum()
    drawn = order[weights[order].cumsum().searchsorted(marks)]
    return np.bincount(drawn, minlength=len(weights)).astype(float)


def value(view: View, ranges: Sequence[Floats], players: Mapping[int, Player]) -> float:
    """The share of the pot that position 0 takes. A seat without a player responds as it likes."""
    offered, locks = {}, {}

    def expand(state: Betting, reach: list[Floats]) -> None:
        if state.finished or state.round > view.round:
            return
        actor, own = state.actor, reach[state.actor]
        offered[state] = RESPONSE(state)
        chances = np.ones((len(own), len(offered[state])))
        if actor in players:
            actions, chances = players[actor](view.public_at(state))
            chances = np.nan_to_num(chances) + 1e-6
            kept = [
                at
                for at, it in enumerate(actions)
                if it.kind != "r" or own @ chances[:, at] > RARE * own.sum()
            ]
            offered[state] = [actions[at] for at in kept]
            chances = chances[:, kept] / chances[:, kept].sum(axis=1, keepdims=True)
            locks[state, view.board] = chances
        for action, column in zip(offered[state], chances.T, strict=True):
            expand(
                state.after(action),
                [it * column if at == actor else it for at, it in enumerate(reach)],
            )

    expand(view.betting, list(ranges))
    subgame = Subgame(
        view.betting, view.board, tuple(ranges), lambda it: offered.get(it) or LATER(it), locks
    )
    return float(
        np.mean(solve(subgame, 0.004, iterations=ITERATIONS, threads=1).value_bounds) / view.pot
    )


def exploitability(search: SearchPolicy, context: Context, flops: int, draws: int) -> None:
    taken = defaultdict(list)

    def rows() -> Iterator[tuple[object, ...]]:
        for cards, pot, depth in zip(BOARDS.split()[:flops], cycle(POTS), DEPTHS):
            view = View(parse_betting(HUNL.with_depth(depth), POTS[pot]), 0, (), parse_cards(cards))
            whole = [track_range(search.blueprint, view, seat, context) for seat in (0, 1)]
            ranges = [thinned(it, view, draws, context.rng) for it in whole]
            for policy in (search.blueprint, search):
                player = partial(policy.strategy, context=context)
                first, second = (value(view, ranges, {seat: player}) for seat in (0, 1))
                taken[policy].append((second - first) / 2)
            yield cards, pot, depth, *(f"{it[-1]:.2%}" for it in taken.values())
        yield "Mean", "", "", *(f"{np.mean(it):.2%}" for it in taken.values())

    print_markdown(("Flop", "Pot", "Big blinds", "Taken from the blueprint", "From search"), rows())


def gain(search: SearchPolicy, context: Context, flops: int, draws: int) -> None:
    """Against the blueprint's flop play. The seats and the other ranges take turns."""
    seats = [Seat(f"seat {at}", search.blueprint, 2 * context.seed + at) for at in (0, 1)]
    sample = sample_spots(
        play_hands(HUNL, seats, SELF_PLAY_HANDS, context.seed), 1, flops, context.seed
    )
    usual, searching = (partial(it.strategy, context=context) for it in (search.blueprint, search))

    def gains(number: int, view: View) -> tuple[float, float]:
        whole = [track_range(search.blueprint, view, seat, context) for seat in (0, 1)]
        ranges = [thinned(it, view, draws, context.rng) for it in whole]
        first, second = (value(view, ranges, {seat: searching, 1 - seat: usual}) for seat in (0, 1))
        seat = number % 2
        tight = whole[1 - seat] * win_rates(HUNL, ()) ** 8
        other = tight if number % 4 < 2 else any_cards(view)
        ranges[1 - seat] = thinned(other, view, draws, context.rng)
        new, old = (value(view, ranges, {seat: it, 1 - seat: usual}) for it in (searching, usual))
        return (first - second) / 2, old - new if seat else new - old

    shares = [gains(number, view) for number, view in enumerate(sample.spots)]
    means = map(sample.mbb_per_hand, zip(*shares, strict=True))
    headings = "Flops", "mbb/hand, on the assumed range", "On a tight one, or any cards"
    print_markdown(headings, [(len(shares), *(f"{it:+,.0f} ± {ci:,.0f}" for it, ci in means))])


def main() -> None:
    measures = {"exploitability": exploitability, "gain": gain}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--flops", type=int, default=12)
    parser.add_argument("--draws", type=int, default=100, help="from each range, for the referee")
    parser.add_argument("--think", type=float, default=1)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    context = Context.seeded(options.seed, options.think)
    measures[options.measure](SearchPolicy(), context, options.flops, options.draws)


if __name__ == "__main__":
    main()
