"""Reruns the experiments of the ICFR-OG paper (Zhang and Zhang, 2025), for docs/paper.md."""

import argparse
import math
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.support import print_markdown
from regretless.bot.arena.entrants import Entrant
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.plots import new_figure, plot_winnings, save_figure
from regretless.bot.arena.results import difference
from regretless.bot.arena.tournament import run_tournament
from regretless.bot.arena.workers import Workers
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL, KUHN, LEDUC
from regretless.games.support.jit import accelerate
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.registry import load_policy
from regretless.policies.solving.best_response import exploitability
from regretless.policies.solving.menu import MENUS
from regretless.policies.training.opponents.cloning import train_clone
from regretless.policies.training.regrets.settings import Settings
from regretless.policies.training.regrets.trainers import RegretTrainer, new_trainer

METHODS = {"icfr": "ICFR", "cfr": "CFR", "cfr+": "CFR+", "dcfr": "DCFR"}
THRESHOLDS = (1e-3, 1e-4)
MOST_ITERATIONS = 30_000
CHECKPOINT_GROWTH = 1.2
PAPER_HANDS = 20_000
CLONES = {"boosted trees": "trees", "network": "network"}


def train_to(trainer: RegretTrainer, iterations: int) -> None:
    while trainer.iterations < iterations:
        trainer.advance(iterations - trainer.iterations)


def convergence_curve(method: str, game: Game) -> dict[int, float]:
    """Exploitability by iteration, until it is under every threshold."""
    trainer, curve, due = new_trainer(Settings.of(method, game)), dict[int, float](), 1
    while min(curve.values(), default=1) > min(THRESHOLDS) and MOST_ITERATIONS not in curve:
        train_to(trainer, due)
        curve[due] = exploitability(BlueprintPolicy(trainer.blueprint()), game)
        due = min(math.ceil(due * (CHECKPOINT_GROWTH if due >= 16 else 2)), MOST_ITERATIONS)
    return curve


def convergence(options: argparse.Namespace) -> None:
    (figure, panels), rows = new_figure(2, height=3.4), []
    for panel, (name, game) in zip(panels, {"Kuhn": KUHN, "Leduc": LEDUC}.items(), strict=True):
        curves = {label: convergence_curve(method, game) for method, label in METHODS.items()}
        for label, curve in curves.items():
            panel.loglog(list(curve), list(curve.values()), label=label)
        panel.set(title=name, xlabel="iterations", ylim=(min(THRESHOLDS) / 2, None))
        for threshold in THRESHOLDS:
            firsts = [
                next((f"{at:,}" for at, gap in curve.items() if gap <= threshold), None)
                for curve in curves.values()
            ]
            rows.append((name, threshold, *(it or f"over {MOST_ITERATIONS:,}" for it in firsts)))
    panels[0].set_ylabel("exploitability, chips a hand")
    panels[0].legend(frameon=False)
    save_figure(figure, options.images / "paper-convergence.png")
    print_markdown(("Game", "Exploitability", *METHODS.values()), rows)


def short_blueprint(method: str, options: argparse.Namespace) -> str:
    """The path of a blueprint with a small menu, trained unless the folder already has it."""
    path = options.folder / f"{method}-{options.iterations}-{options.seed}.npz"
    if not path.exists():
        trainer = new_trainer(Settings.of(method, HUNL, options.seed, menu=MENUS["small"]))
        train_to(trainer, options.iterations)
        trainer.blueprint().to_artefact().save(path)
    return str(path)


def contestants(options: argparse.Namespace) -> dict[str, Entrant]:
    """The shipped players, plain CFR, and clones of the blueprint as the learned baselines."""
    specs = {"agent": "agent", "blueprint": "blueprint", "CFR": short_blueprint("mccfr", options)}
    seats = [Seat(name, load_policy("blueprint"), seed) for seed, name in enumerate("ab")]
    hands = list(play_hands(HUNL, seats, options.hands // 2, options.seed))
    for name, model in CLONES.items():
        specs[name] = str(path := options.folder / f"{model}-{options.hands}-{options.seed}.npz")
        if not path.exists():
            train_clone(hands, "a", model, options.seed).save(path)
    return {name: Entrant(name, partial(load_policy, spec)) for name, spec in specs.items()}


def big_blinds(mbb: float, ci95: float) -> str:
    return f"{mbb / 1000:+.2f} ± {ci95 / 1000:.2f}"


def equal_training(options: argparse.Namespace) -> None:
    """ICFR and CFR after as many iterations, on the same deals. The gap is small: use AIVAT."""
    hands, workers = options.hands // 4, Workers(options.jobs)
    icfr, cfr = (
        run_match(Match(HUNL, (path, "random"), hands, options.seed), workers)
        for path in (short_blueprint("icfr", options), short_blueprint("mccfr", options))
    )
    figures = [(it.scores[0].mbb_per_hand, it.scores[0].ci95) for it in (icfr, cfr)]
    row = [f"{hands:,}", *(big_blinds(*it) for it in (*figures, difference(icfr, cfr)))]
    print_markdown(("Hands against `random`", "ICFR", "CFR", "ICFR less CFR"), [row])


def returns(players: dict[str, Entrant], options: argparse.Namespace) -> None:
    model = Match(HUNL, ("random", "random"), options.hands, options.seed, aivat=False)
    results = {
        name: run_match(replace(model, policies=(entrant, "random")), Workers(options.jobs))
        for name, entrant in players.items()
    }
    rows = []
    for name, it in results.items():
        won = big_blinds(it.scores[0].mbb_per_hand, it.scores[0].ci95)
        rows.append((name, won, f"{it.hands:,}", it.fallbacks))
    print_markdown(("Against `random`", "Big blinds a hand", "Hands", "Fallbacks"), rows)
    curves = [(name, result, 0) for name, result in results.items()]
    plot_winnings(curves, options.images / "paper-returns.png")


def head_to_head(players: dict[str, Entrant], options: argparse.Namespace) -> None:
    entrants = list(players.values())
    model = Match(HUNL, entrants[:2], options.table_hands, options.seed)

    def play(table, seed):
        return run_match(replace(model, policies=table, seed=seed), Workers(options.jobs))

    result = run_tournament(entrants, 2, options.seed, play)
    names = [entrant.name for entrant in entrants]
    rows = [
        (it.name, *(big_blinds(*it.against[name]) if name in it.against else "" for name in names))
        for it in result.standings
    ]
    print_markdown(("Big blinds a hand", *names), rows)
    print(f"{options.table_hands:,} hands a pair, {result.fallbacks} fallbacks.\n")


def deciding_seconds(entrant: Entrant, hands: int, seed: int) -> float:
    """CPU time in `decide` and `observe`, against `random`."""
    policy, spent = entrant.make(), []

    def timed(method: Callable[..., object]) -> Callable[..., object]:
        def run(*arguments: object) -> object:
            started = time.thread_time()
            answer = method(*arguments)
            spent.append(time.thread_time() - started)
            return answer

        return run

    policy.decide, policy.observe = timed(policy.decide), timed(policy.observe)
    seats = [Seat("us", policy, seed), Seat("random", load_policy("random"), seed + 1)]
    for _ in play_hands(HUNL, seats, hands, seed):
        pass
    return sum(spent)


def time_deciding(players: dict[str, Entrant], options: argparse.Namespace) -> None:
    hands = options.hands // 5
    seconds = {name: deciding_seconds(it, hands, options.seed) for name, it in players.items()}
    rows = [(name, f"{1000 * it * PAPER_HANDS / hands:,.0f}") for name, it in seconds.items()]
    print_markdown(("Player", f"CPU ms per {PAPER_HANDS:,} hands ({hands:,} timed)"), rows)


def main() -> None:
    of_trainers = {"convergence": convergence, "equal-training": equal_training}
    of_players = {"returns": returns, "head-to-head": head_to_head, "time": time_deciding}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*of_trainers, *of_players])
    parser.add_argument("--hands", type=int, default=PAPER_HANDS, help="against random")
    parser.add_argument("--table-hands", type=int, default=2000, help="for each pair")
    parser.add_argument("--iterations", type=int, default=1_000_000, help="for short blueprints")
    parser.add_argument("--images", type=Path, default=Path("docs/images"))
    parser.add_argument("--folder", type=Path, help="keeps what is trained, for another run")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=2025)
    options = parser.parse_args()
    wanted = options.only or [*of_trainers, *of_players]
    accelerate()
    with tempfile.TemporaryDirectory() as folder:
        options.folder = options.folder or Path(folder)
        for name in filter(wanted.__contains__, of_trainers):
            of_trainers[name](options)
        if chosen := [run for name, run in of_players.items() if name in wanted]:
            players = contestants(options)
            for run in chosen:
                run(players, options)


if __name__ == "__main__":
    main()
