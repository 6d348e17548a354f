"""What `search` gains over `blueprint`, and what a best response takes from each, on spots from
blueprint self-play.

    python -m benchmarks.search_spots river --spots 2000 --think 0.2
    python -m benchmarks.search_spots turn --spots 200 --think 0.5
    python -m benchmarks.search_spots response --spots 200 --think 0.2
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.spots.best_response import best_response, menu_of, met, player_of
from benchmarks.spots.head_to_head import Comparison, Player
from benchmarks.spots.sampling import sample_spots, some_rivers
from benchmarks.support import print_markdown
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.policy import Context
from regretless.games.rules.presets import HUNL
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.search.policy import SearchPolicy
from regretless.policies.search.solver.solving import Subgame, solve
from regretless.policies.solving.menu import BetMenu
from regretless.policies.solving.ranges import track_range

# All-in is on offer too. Neither the blueprint nor the search has any of these sizes.
RESPONSE_MENU = BetMenu((((0.2, 0.5, 1, 2.5), (0.6,), ()),) * 4)
MAPPINGS = 4  # draws of the blueprint's random mapping of bets, among which the response is blind
SELF_PLAY_HANDS = 30_000


def gain(view: View, ranges: list[Floats], search: SearchPolicy, context: Context) -> float:
    """The mean over both seats, as a share of the pot."""
    rng, rivers = context.rng, some_rivers(view, 1, context.rng)
    blueprint = partial(search.blueprint.strategy, context=context)
    searching = partial(search.strategy, context=context)
    return np.mean(
        [
            Comparison(
                view._replace(position=seat), blueprint, searching, blueprint, rng, rivers
            ).gain(ranges[seat], ranges[1 - seat])
            for seat in (0, 1)
        ]
    )


def taken(view: View, ranges: list[Floats], players: dict[str, list[Player]]) -> dict[str, float]:
    """What a best response takes from each player, as a share of the pot and a mean over seats.

    With the blueprint's range, the spot's own value cancels between the seats. With its own range,
    it is dealt any two cards, and comes here with those that get more than an equilibrium allows.
    """
    possible = HUNL.holdings.unblocked(view.board)
    nearly = tuple(weights + 1e-3 * possible / possible.sum() for weights in ranges)
    equilibrium = solve(Subgame(view.betting, view.board, nearly, RESPONSE_MENU), 0.002, threads=1)
    results = defaultdict(float)
    for seat in (0, 1):
        start, ours = view._replace(position=seat), ranges[seat]
        fair = best_response([player_of(equilibrium)], start, ours, menu_of(equilibrium))
        for name, draws in players.items():
            chips = best_response(draws, start, ours, RESPONSE_MENU)
            usual = np.average(chips, weights=ranges[1 - seat] * met(ours))
            chosen = np.average(np.maximum(chips - fair, 0), weights=possible * met(ours))
            results[f"{name}, with the blueprint's range"] += usual / 2 / view.pot
            results[f"{name}, with its own range"] += chosen / 2 / view.pot
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("river", "turn", "response"))
    parser.add_argument("--spots", type=int, default=100)
    parser.add_argument("--think", type=float, default=0.2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--hands", type=int, default=SELF_PLAY_HANDS, help="to draw spots from")
    parser.add_argument("--blueprint", help="an artefact; by default the shipped one")
    options = parser.parse_args()

    blueprint, context = (
        BlueprintPolicy(options.blueprint),
        Context.seeded(options.seed, options.think),
    )
    search = SearchPolicy(options.blueprint, turn=options.measure == "turn")
    players = {
        "blueprint": [
            partial(blueprint.strategy, context=replace(context, seed=draw))
            for draw in range(MAPPINGS)
        ],
        "search": [partial(search.strategy, context=context)],
    }
    seats = [Seat(f"seat {seat}", blueprint, 2 * options.seed + seat) for seat in (0, 1)]
    hands = play_hands(HUNL, seats, options.hands, options.seed)
    sample = sample_spots(hands, 2 if options.measure == "turn" else 3, options.spots, options.seed)

    results = defaultdict(list)
    for view in sample.spots:
        ranges = [track_range(blueprint, view, seat, context) for seat in (0, 1)]
        if options.measure == "response":
            for name, share in taken(view, ranges, players).items():
                results[f"A best response takes from {name}"].append(share)
        else:
            label = f"Search from the {options.measure} gains"
            results[label].append(gain(view, ranges, search, context))
    print(f"{options.spots} spots, think {options.think:g}, seed {options.seed}\n")
    print_markdown(
        ("Measure", "mbb/hand", "Share of the pot"),
        (
            (
                label,
                "{:+,.0f} ± {:,.0f}".format(*sample.mbb_per_hand(shares)),
                f"{np.mean(shares):.1%}",
            )
            for label, shares in results.items()
        ),
    )


if __name__ == "__main__":
    main()
