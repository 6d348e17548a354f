"""What search with a read adds to the agent, against each type and each bent blueprint.

    python -m benchmarks.search_reads [OPPONENT...] --models 10 --spots 3 --think 0.5

In each of several matches the agent learns its opponent from a cold start, and then stops learning.
Turns of the hands that follow are played out both ways, its whole range against their true one.
"""

import argparse
import math
from functools import partial

import numpy as np

from benchmarks.sparring import Bent
from benchmarks.spots.head_to_head import Comparison
from benchmarks.spots.sampling import sample_spots, some_rivers
from benchmarks.support import print_markdown
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.policy import Context, Decision, Policy
from regretless.games.rules.presets import HUNL
from regretless.games.support.intervals import RunningMean
from regretless.games.support.jit import accelerate
from regretless.games.view import View
from regretless.policies.opponents.types import TYPES
from regretless.policies.registry import load_policy
from regretless.policies.solving.ranges import track_range

BENT = {f"bent-{habit}": partial(Bent, habit) for habit in ("fold", "call", "raise")}
LEARNING_HANDS, LATER_HANDS = 400, 200
STREETS = {"turn": 2, "river": 3}


class Unlearning(Policy):
    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def decide(self, view: View, context: Context) -> Decision:
        return self.policy.decide(view, context)


def share_added(agent: Policy, opponent: Policy, spot: View, thinking: Context) -> float:
    seat, plain = spot.names.index("agent"), Context.seeded(thinking.seed)
    view = spot._replace(position=seat)
    comparison = Comparison(
        view,
        usual=partial(agent.strategy, context=plain),
        changed=partial(agent.strategy, context=thinking),
        opponent=partial(opponent.strategy, context=plain),
        rng=thinking.rng,
        rivers=some_rivers(view, 1, thinking.rng),
    )
    return comparison.gain(
        track_range(agent, view, seat, plain), track_range(opponent, view, 1 - seat, plain)
    )


def with_one_model(name: str, options: argparse.Namespace, seed: int) -> tuple[float, float]:
    """The weight of the read, and what search adds in mbb/hand."""
    agent = load_policy("agent,explain=false")
    opponent = BENT[name]() if name in BENT else load_policy(name)
    seats = [Seat("agent", agent, seed), Seat(name, opponent, seed + 1)]
    hands = play_hands(HUNL, seats, LEARNING_HANDS + LATER_HANDS, seed)
    for _ in range(LEARNING_HANDS):
        next(hands)
    seats[0].policy = Unlearning(agent)
    sample = sample_spots(hands, STREETS[options.street], options.spots, seed)
    thinking = Context.seeded(seed, options.think)
    shares = [share_added(agent, opponent, spot, thinking) for spot in sample.spots]
    return agent.opponents()[name]["read_weight"], np.mean(shares) * sample.pots.mean


def rows(options: argparse.Namespace):
    means = []
    for name in options.opponents:
        seeds = range(100 * options.seed, 100 * options.seed + 2 * options.models, 2)
        weights, gains = zip(*(with_one_model(name, options, seed) for seed in seeds), strict=True)
        means.append(added := RunningMean.of(gains))
        yield name, f"{np.mean(weights):.2f}", f"{added.mean:+,.0f} ± {added.ci95:,.0f}"
    spread = math.hypot(*(it.ci95 for it in means)) / len(means)
    yield "the mean", "", f"{np.mean([it.mean for it in means]):+,.0f} ± {spread:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponents", nargs="*", default=(*TYPES, *BENT))
    parser.add_argument("--models", type=int, default=10, help="matches, each from a cold start")
    parser.add_argument("--spots", type=int, default=3, help="for each model")
    parser.add_argument("--street", choices=STREETS, default="turn", help="where search starts")
    parser.add_argument("--think", type=float, default=0.5)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    accelerate()
    print_markdown(("Opponent", "Weight of the read", "Search adds, mbb/hand"), rows(options))


if __name__ == "__main__":
    main()
