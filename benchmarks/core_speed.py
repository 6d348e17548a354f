"""The evaluator, the rules and the trainers, each beside a peer, and the cost of playing."""

import json
import random
import subprocess
import sys
import time
import warnings

import eval7
import numpy as np
import pyspiel

from benchmarks.arena_speed import POKERKIT_HANDS, pokerkit_random_play
from benchmarks.support import best_seconds, print_markdown
from regretless.games.cards import CARD_NAMES
from regretless.games.hand import settle
from regretless.games.notation.gamefile import format_game
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import HUNL, LEDUC
from regretless.games.strength.evaluator import evaluate_many
from regretless.games.support.jit import accelerate
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.best_response import exploitability
from regretless.policies.solving.menu import MENUS
from regretless.policies.training.regrets.settings import Settings
from regretless.policies.training.regrets.trainers import new_trainer

LEDUC_TARGET, CHECK_EVERY = 1e-3, 10

# Runs in a fresh process that has only numpy, as a competition entry does.
PLAYER = """
import json, sys, time
from pathlib import Path
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless import load_game, load_policy

policy, game = load_policy(sys.argv[1]), load_game(sys.argv[3])
policy.prepare(game)
ready = time.time() - float(sys.argv[2])
seat, spent = Seat("us", policy, 1), []
choose, observe = seat.choose, seat.observe
def timed(call, count):
    def wrapped(*arguments):
        started = time.perf_counter()
        result = call(*arguments)
        spent.append((time.perf_counter() - started, count))
        return result
    return wrapped
seat.choose, seat.observe = timed(choose, 1), timed(observe, 0)
others = [Seat(f"p{at}", load_policy("loose-aggressive"), at) for at in range(2, game.players + 1)]
for _ in play_hands(game, [seat, *others], 1000, 3):
    pass
seconds, decisions = map(sum, zip(*spent))
deciding = sum(seconds for seconds, count in spent if count)
peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
print(json.dumps([ready, seconds / decisions, deciding / decisions, peak, "numba" in sys.modules]))
"""


def evaluation():
    hands = np.random.default_rng(1).random((200_000, 52)).argsort(axis=1)[:, :7].astype(np.uint8)
    cards = [eval7.Card(name) for name in CARD_NAMES]
    theirs = [[cards[card] for card in hand] for hand in hands.tolist()]
    accelerate()
    peer = len(hands) / best_seconds(lambda: [eval7.evaluate(hand) for hand in theirs])
    ours = len(hands) / best_seconds(lambda: evaluate_many(hands), 20)
    return "Random 7-card hands a second", "eval7", peer, ours, ours / peer


def random_play(hands):
    """The same choices as PokerKit's players make, with dealing and payout."""
    rng = random.Random(1)
    for _ in range(hands):
        deal, betting = shuffled_deal(HUNL, rng), Betting(HUNL)
        while not betting.finished:
            kind = rng.choice("c" + "f" * bool(betting.to_call) + "r" * bool(betting.max_raise))
            if kind == "r":
                betting = betting.after(betting.pot_raise(rng.choice((0.5, 1, 2, 1000))))
            else:
                betting = betting.after(FOLD if kind == "f" else CALL)
        settle(betting, deal.holes, deal.board)


def rules():
    peer = POKERKIT_HANDS / best_seconds(pokerkit_random_play)
    ours = 10_000 / best_seconds(lambda: random_play(10_000))
    return "Hands of random play a second", "PokerKit", peer, ours, ours / peer


def leduc():
    """Only the iterations are timed, not the checks of exploitability between them."""
    game = pyspiel.load_game("leduc_poker")
    solver, peer = pyspiel.CFRPlusSolver(game), 0.0
    while pyspiel.exploitability(game, solver.average_policy()) > LEDUC_TARGET:
        peer += sum(best_seconds(solver.evaluate_and_update_policy, 1) for _ in range(CHECK_EVERY))
    settings = Settings.of("icfr", LEDUC)
    trainer = new_trainer(settings)
    while exploitability(BlueprintPolicy(trainer.blueprint()), LEDUC) > LEDUC_TARGET:
        trainer.advance(CHECK_EVERY)
    ours = best_seconds(lambda: new_trainer(settings).advance(trainer.iterations))
    return "Milliseconds to 1e-3 on Leduc", "OpenSpiel CFR+", 1e3 * peer, 1e3 * ours, peer / ours


def sampled_rate(jobs):
    trainer = new_trainer(Settings.of("icfr", HUNL, menu=MENUS["fcpa"], prune=0), jobs)
    trainer.advance(10**6)
    started, before = time.perf_counter(), trainer.iterations
    for _ in range(8):
        trainer.advance(10**6)
    return (trainer.iterations - before) / (time.perf_counter() - started)


def external_sampling():
    game = pyspiel.universal_poker.load_universal_poker_from_acpc_gamedef(format_game(HUNL))
    game = pyspiel.load_game(
        "universal_poker", {**game.get_parameters(), "bettingAbstraction": "fcpa"}
    )
    solver = pyspiel.ExternalSamplingMCCFRSolver(game, 1)
    peer = 3000 / best_seconds(lambda: [solver.run_iteration() for _ in range(3000)])
    one, two = sampled_rate(1), sampled_rate(2)
    title = "External sampling on the `fcpa` tree, iterations a second"
    yield title, "OpenSpiel", peer, one, one / peer
    yield (
        f"The same on two cores ({two / one:.2f} times as fast)",
        "OpenSpiel",
        peer,
        two,
        two / peer,
    )


def playing(policy, game):
    command = [sys.executable, "-c", PLAYER, policy, str(time.time()), game]
    ready, *times, peak, compiled = json.loads(subprocess.check_output(command))
    assert not compiled
    return (
        f"`{policy}`, `{game}`",
        f"{ready:.2f}",
        *(f"{1e3 * it:.2f}" for it in times),
        f"{peak:.0f}",
    )


def playing_rows():
    return (playing(policy, game) for game in ("hunl", "6max") for policy in ("blueprint", "agent"))


def main():
    warnings.simplefilter("ignore")
    rows = [evaluation(), rules(), leduc(), *external_sampling()]
    print_markdown(
        ("Work", "Peer", "Theirs", "Ours", "Times as fast"),
        [
            (work, peer, f"{a:,.0f}", f"{b:,.0f}", f"{ratio:.0f}")
            for work, peer, a, b, ratio in rows
        ],
    )
    headings = (
        "With numpy alone",
        "Seconds to be ready",
        "ms a decision",
        "Less learning",
        "Peak MB",
    )
    print_markdown(headings, playing_rows())


if __name__ == "__main__":
    main()
