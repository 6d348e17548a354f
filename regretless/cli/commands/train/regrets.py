"""`regretless train icfr`, `cfr`, `cfr+`, `dcfr` and `mccfr`."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from regretless.cli import options, training
from regretless.cli.lazy import new_app
from regretless.cli.output import progress_bar, status
from regretless.games.notation.gamefile import load_game
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import fresh_seed
from regretless.policies.artefact import Artefact
from regretless.policies.blueprint.cards import HoldemBuckets, shipped_buckets
from regretless.policies.blueprint.library import shipped_blueprint, shipped_name
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.best_response import exploitability, is_tractable
from regretless.policies.solving.menu import MENUS, load_menu
from regretless.policies.training import runs

if TYPE_CHECKING:
    from regretless.policies.training.regrets.settings import Settings
    from regretless.policies.training.regrets.trainers import RegretTrainer

app = new_app()


Traversal = Literal["ranges", "sampled"]
Share = Annotated[float | None, typer.Option(min=0, max=1, help="A setting of ICFR's TD term.")]


@app.command()
def regrets(
    ctx: typer.Context,
    game: options.GameOption = "hunl",
    stack: options.StackOption = None,
    iterations: training.IterationsOption = None,
    minutes: training.MinutesOption = None,
    core_minutes: training.CoreMinutesOption = None,
    out: training.OutOption = None,
    checkpoint: training.CheckpointOption = None,
    checkpoint_seconds: training.CheckpointSecondsOption = runs.CHECKPOINT_SECONDS,
    menu: Annotated[
        str | None,
        typer.Option(help=f"Bet sizes: {', '.join(MENUS)}, or a TOML file. Default: by game."),
    ] = None,
    cards: Annotated[Path | None, typer.Option(help="Buckets from `train abstraction`.")] = None,
    traversal: Annotated[
        Traversal | None, typer.Option(help="Default: by method and game.")
    ] = None,
    prune: Annotated[
        float | None, typer.Option(min=0, help="Skip actions this many stacks in regret; 0: none.")
    ] = None,
    learning_rate: Share = None,
    discount: Share = None,
    smoothing: Share = None,
    start: Annotated[Path | None, typer.Option(help="Warm-start from this blueprint.")] = None,
    against: Annotated[
        list[Path] | None, typer.Option(metavar="LOG", help="Train a counter to --player here.")
    ] = None,
    player: Annotated[str | None, typer.Option(help="Whose hands in --against.")] = None,
    trust: Annotated[
        float, typer.Option(min=0, max=1, help="The most that --against believes its data.")
    ] = 0.9,
    shared_cards: Annotated[
        bool, typer.Option("--shared-cards", help="Leave the shipped buckets out of the file.")
    ] = False,
    jobs: options.JobsOption = None,
    cluster: options.ClusterOption = None,
    seed: options.SeedOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Train a blueprint by this regret rule.

    Example: regretless train icfr --game hunl --stack 100 --minutes 30 --out deep.npz
    """
    from regretless.policies.training.regrets.settings import Settings

    method, rules = ctx.info_name or "icfr", load_game(game, stack)
    if bool(against) != (player is not None):
        raise BadInput("--against LOG and --player NAME go together")
    if against and rules.players > 2:
        raise BadInput(f"--against is for two players, not {rules.describe()}")
    out = out or training.default_out(game, stack, method)
    saved = training.checkpoint_for(out, checkpoint, game, menu, cards, start)
    td_term = {"learning_rate": learning_rate, "discount": discount, "smoothing": smoothing}
    warm, logged_game = _starting_point(start, rules, shipped=bool(against)), rules
    if warm and warm.game != rules:
        rules = warm.game
        status.print(f"A warm start keeps its tree, and so its game: {rules.describe()}.")
    settings = Settings.of(
        method,
        rules,
        seed if seed is not None else runs.saved_seed(saved, fresh_seed()),
        menu=load_menu(menu) if menu else None,
        cards=_buckets(cards, rules),
        traversal="sampled" if against or cluster else traversal,
        prune=prune,
        start=warm,
        **{name: value for name, value in td_term.items() if value is not None},
    )
    if shared_cards and rules.is_holdem and settings.cards is not shipped_buckets():
        raise BadInput("--shared-cards is only for blueprints on the shipped buckets")
    with progress_bar("preparing"):
        trainer = _trainer(settings, jobs, against or [], logged_game, player or "", trust)
        budget = training.budget_from(iterations, minutes, core_minutes, _default_budget(trainer))
        _announce(trainer, budget)
    with _spread(trainer, cluster, budget) as running:
        progress = training.run_training(running, budget, saved, checkpoint_seconds)
    with progress_bar("finishing"):
        blueprint = trainer.blueprint(progress.cost)
        if rules.limit and is_tractable(rules):
            exact = exploitability(BlueprintPolicy(blueprint), rules)
            progress.convergence = {**progress.convergence, "exploitability": exact}
    artefact = blueprint.to_artefact(with_cards=not shared_cards)
    training.finish_training(artefact, progress, settings.seed, out, checkpoint, as_json)


def _buckets(path: Path | None, game: Game) -> HoldemBuckets | None:
    if path is None:
        return None
    if not game.is_holdem:
        raise BadInput(f"--cards is for hold'em, not {game.describe()}")
    artefact = Artefact.load(path, "cards")
    try:
        return HoldemBuckets(artefact)
    except (KeyError, ValueError, IndexError) as error:
        raise BadInput(f"{path} is not a usable card abstraction: {error}") from error


def _starting_point(path: Path | None, game: Game, shipped: bool) -> Blueprint | None:
    if path is not None:
        policy = BlueprintPolicy(path)
        policy.prepare(game)
        return policy.blueprint_for(game)
    name = shipped_name(game, push_fold=False) if shipped else None
    return shipped_blueprint(name) if name else None


def _trainer(
    settings: "Settings", jobs: int | None, logs: list[Path], game: Game, player: str, trust: float
) -> "RegretTrainer":
    """`game` is that of the logs which do not state theirs."""
    from regretless.policies.training.regrets.trainers import new_trainer

    # Threads on a small table only get in each other's way.
    jobs = jobs or ((os.cpu_count() or 1) if settings.game.is_holdem else 1)
    if not logs:
        return new_trainer(settings, jobs)
    from regretless.policies.training.regrets.counter import CounterTrainer
    from regretless.replays.reading import read_hands

    trainer = CounterTrainer(settings, jobs, read_hands(logs, game), player, trust)
    status.print(f"Modelled {trainer.decisions:,} decisions from {trainer.hands:,} hands.")
    return trainer


def _default_budget(trainer: "RegretTrainer") -> runs.Budget:
    if not trainer.exact:
        return runs.Budget(minutes=10)
    return runs.Budget(2_000 if trainer.plan.traversal == "ranges" else 1_000_000, minutes=10)


def _announce(trainer: "RegretTrainer", budget: runs.Budget) -> None:
    layout, cores = trainer.layout, getattr(trainer, "jobs", 1)
    forecast = budget.iterations * trainer.seconds_per_iteration()
    seconds = min(forecast, 60 * budget.minutes, 60 * budget.core_minutes / cores)
    duration = f"{seconds / 60:,.0f} minutes" if seconds > 100 else f"{max(seconds, 1):.0f} s"
    status.print(
        f"Training {trainer.plan.method} on {trainer.plan.game.describe()}: "
        f"{len(layout.nodes):,} nodes, {layout.entries:,} regrets, seed {trainer.plan.seed}. "
        f"It needs {trainer.memory / 2**20:,.0f} MB and about {duration}."
    )


@contextmanager
def _spread(
    trainer: "RegretTrainer", address: str | None, budget: runs.Budget
) -> Iterator[runs.Trainer]:
    if address is None:
        yield trainer
        return
    if budget.core_minutes < math.inf:
        raise BadInput("--core-minutes counts only this machine: give --cluster --minutes instead")
    from regretless.adapters.cluster import connect_cluster
    from regretless.policies.training.regrets.cluster import ClusterTrainer

    with connect_cluster(address) as client:
        yield ClusterTrainer(trainer, client)
