"""`regretless train deep-cfr`."""

from typing import Annotated

import typer

from regretless.cli import training
from regretless.cli.lazy import new_app
from regretless.cli.options import GameOption, JsonOption, SeedOption, StackOption
from regretless.cli.output import progress_bar, status
from regretless.games.support.errors import RegretlessError, import_extra
from regretless.games.support.seeds import fresh_seed
from regretless.policies.training.deep.settings import DEFAULT_ITERATIONS, DeepSettings
from regretless.policies.training.runs import CHECKPOINT_SECONDS, Budget, saved_seed

app = new_app()
_DEFAULT = DeepSettings()


@app.command()
def deep_cfr(
    game: GameOption = "hunl",
    stack: StackOption = None,
    menu: Annotated[
        str, typer.Option(help="No-limit bet sizes: a menu's name, or a TOML file.")
    ] = "fcpa",
    iterations: training.IterationsOption = None,
    minutes: training.MinutesOption = None,
    core_minutes: training.CoreMinutesOption = None,
    soft_lambda: Annotated[
        float | None,
        typer.Option(help="Play the softmax of this times the regrets, in big blinds (SoftRM)."),
    ] = None,
    entropy: Annotated[
        float, typer.Option(help="The weight of entropy in the strategy network's loss.")
    ] = _DEFAULT.entropy,
    traversals: Annotated[
        int, typer.Option(help="For each player in each iteration.")
    ] = _DEFAULT.traversals,
    buffer: Annotated[int, typer.Option(help="Samples in each reservoir.")] = _DEFAULT.buffer,
    hidden: Annotated[int, typer.Option(help="Units in each hidden layer.")] = _DEFAULT.hidden,
    batch: Annotated[int, typer.Option(help="Rows in one gradient step.")] = _DEFAULT.batch,
    regret_steps: Annotated[
        int, typer.Option(help="Gradient steps for each player in each iteration.")
    ] = _DEFAULT.regret_steps,
    strategy_steps: Annotated[
        int, typer.Option(help="Gradient steps for the strategy network, at the end.")
    ] = _DEFAULT.strategy_steps,
    learning_rate: Annotated[
        float, typer.Option(help="Adam's highest rate.")
    ] = _DEFAULT.learning_rate,
    seed: SeedOption = None,
    out: training.OutOption = None,
    checkpoint: training.CheckpointOption = None,
    checkpoint_seconds: training.CheckpointSecondsOption = CHECKPOINT_SECONDS,
    as_json: JsonOption = False,
) -> None:
    """Train a network by Deep CFR, for 300 iterations unless a limit is given.

    Example: regretless train deep-cfr --game leduc --out leduc-network.npz
    """
    options = DeepSettings(
        soft_lambda=soft_lambda,
        entropy=entropy,
        traversals=traversals,
        buffer=buffer,
        hidden=hidden,
        batch=batch,
        regret_steps=regret_steps,
        strategy_steps=strategy_steps,
        learning_rate=learning_rate,
    )
    for module in ("jax", "optax"):
        import_extra(module, "deep")
    from regretless.games.notation.gamefile import load_game
    from regretless.policies.solving.menu import load_menu
    from regretless.policies.training.deep.fitting import Diverged
    from regretless.policies.training.deep.measures import final_measures
    from regretless.policies.training.deep.trainer import DeepCfr

    rules, sizes = load_game(game, stack), load_menu(menu)
    out = out or training.default_out(game, stack, "network")
    saved = training.checkpoint_for(out, checkpoint, game, menu)
    seed = saved_seed(saved, fresh_seed()) if seed is None else seed
    trainer = DeepCfr(rules, options, seed, sizes)
    status.print(
        f"Training deep-cfr on {rules.describe()}, seed {seed}. "
        f"The reservoirs grow to {trainer.reservoir_bytes / 2**20:,.0f} MB."
    )
    budget = training.budget_from(iterations, minutes, core_minutes, Budget(DEFAULT_ITERATIONS))
    try:
        progress = training.run_training(trainer, budget, saved, checkpoint_seconds)
        with progress_bar("fitting the strategy"):
            network = trainer.network(progress.cost)
    except Diverged as error:
        kept = f"; the last good checkpoint is {saved}" if saved.exists() else ""
        raise RegretlessError(
            f"{error} after {trainer.iterations:,} iterations: try a lower --learning-rate{kept}"
        ) from error
    with progress_bar("measuring"):
        progress.convergence = {**progress.convergence, **final_measures(network)}
    training.finish_training(network.to_artefact(), progress, seed, out, checkpoint, as_json)
