"""What search with a read adds to the agent, against each opponent type.

    python -m benchmarks.search_reads --spots 200 --think 1

The agent learns its opponent and then stops learning. In the hands that follow, each turn is played
out both ways, with the agent's real cards against the opponent's whole true range.
"""

import argparse
from functools import partial

import numpy as np

from benchmarks.spots.head_to_head import Comparison
from benchmarks.spots.sampling import some_rivers
from benchmarks.support import print_markdown
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.holdings import HOLDEM
from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.presets import HUNL
from regretless.games.support.intervals import RunningMean
from regretless.games.view import View
from regretless.policies.registry import load_policy
from regretless.policies.solving.ranges import track_range

TYPES = ("loose-aggressive", "loose-passive", "tight-aggressive", "tight-passive")
AGENT = "agent,exploit=0.99"  # at 1 it would not search against a plainly weak player
LEARNING_HANDS = 400
RIVERS = 3


class Unlearning(Policy):
    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def decide(self, view: View, context: Context) -> Decision:
        return self.policy.decide(view, context)


def with_real_cards(policy: Policy, context: Context, view: View) -> Strategy:
    mix = policy.decide(view, context).probabilities
    return Strategy(tuple(mix), np.tile(list(mix.values()), (len(HOLDEM), 1)))


def chips_added(agent: Policy, opponent: Policy, view: View, thinking: Context) -> float:
    seat, plain = view.position, Context.seeded(thinking.seed)
    comparison = Comparison(
        view,
        usual=partial(with_real_cards, agent, plain),
        changed=partial(with_real_cards, agent, thinking),
        opponent=partial(opponent.strategy, context=plain),
        rng=thinking.rng,
        rivers=some_rivers(view, RIVERS, thinking.rng),
        rare=0.1,
    )
    ours = np.arange(len(HOLDEM)) == HOLDEM.index(view.hole)
    theirs = track_range(opponent, view, 1 - seat, plain) * HOLDEM.unblocked(view.hole)
    return comparison.gain(ours.astype(float), theirs) * view.pot


def against(name: str, spots: int, thinking: Context) -> tuple[str, ...]:
    agent, opponent, seed = load_policy(AGENT), load_policy(name), thinking.seed
    seats = [Seat("agent", agent, seed), Seat(name, opponent, seed + 1)]
    added = RunningMean()
    for hand in play_hands(HUNL, seats, 10**9, seed):
        if hand.number < LEARNING_HANDS:
            continue
        seats[0].policy = Unlearning(agent)
        seat = hand.names.index("agent")
        turns = [view for view, _ in hand.turns() if view.round == 2]
        start = turns and turns[0]._replace(position=seat, hole=hand.holes[seat])
        added.add(
            1000 * chips_added(agent, opponent, start, thinking) / HUNL.big_blind if start else 0
        )
        if not (spots := spots - bool(start)):
            break
    weight = agent.opponents()[name]["read_weight"]
    return name, f"{weight:.2f}", f"{added.count:,}", f"{added.mean:+,.0f} ± {added.ci95:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("types", nargs="*", default=TYPES)
    parser.add_argument("--spots", type=int, default=50)
    parser.add_argument("--think", type=float, default=0.5)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(f"{options.spots} turns each, think {options.think:g}, seed {options.seed}\n")
    print_markdown(
        ("Opponent", "Weight of the read", "Hands", "Search adds, mbb/hand"),
        (
            against(name, options.spots, Context.seeded(options.seed, options.think))
            for name in options.types
        ),
    )


if __name__ == "__main__":
    main()
