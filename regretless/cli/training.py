"""The options, progress and closing report that the training commands share."""

import math
from pathlib import Path
from typing import Annotated

import typer

from regretless.cli.output import print_json, progress_bar, results, status
from regretless.cli.overwriting import check_outputs, files_named
from regretless.games.support.errors import RegretlessError
from regretless.policies.artefact import Artefact
from regretless.policies.training.runs import Budget, Progress, Trainer, train

IterationsOption = Annotated[int | None, typer.Option(min=1, help="Stop after this many.")]
MinutesOption = Annotated[float | None, typer.Option(min=0.001, help="Stop after this long.")]
CoreMinutesOption = Annotated[
    float | None, typer.Option(min=0.001, help="Stop after this much processor time.")
]
OutOption = Annotated[Path | None, typer.Option(help="Where to write the artefact.")]
CheckpointOption = Annotated[
    Path | None,
    typer.Option(help="Save here, and resume from here. Default: OUT.checkpoint, until the end."),
]
CheckpointSecondsOption = Annotated[float, typer.Option(min=0, help="How often to save.")]


def budget_from(
    iterations: int | None, minutes: float | None, core_minutes: float | None, default: Budget
) -> Budget:
    limits = (iterations, minutes, core_minutes)
    return Budget(*(limit or math.inf for limit in limits)) if any(limits) else default


def default_out(game: str, stack: float | None, kind: str) -> Path:
    depth = "" if stack is None else f"-{stack:g}"
    return Path(f"{Path(game).stem}{depth}-{kind}.npz")


def checkpoint_for(out: Path, checkpoint: Path | None, *read: str | Path | None) -> Path:
    """Where to save. A file that cannot be written is found out now, not after hours."""
    path = checkpoint or _beside(out)
    check_outputs(files_named(*read), out, path)
    return path


def _beside(out: Path) -> Path:
    return Path(f"{out}.checkpoint")


def _summary(progress: Progress) -> str:
    measures = [f"{name.replace('_', ' ')} {it:.3g}" for name, it in progress.convergence.items()]
    return ", ".join([f"{progress.cost.iterations:,} iterations", *measures])


def run_training(trainer: Trainer, budget: Budget, checkpoint: Path, seconds: float) -> Progress:
    """Train behind a progress bar. An interrupted run is an error that says how to go on."""
    if checkpoint.exists():
        status.print(f"Resuming from {checkpoint}.")
    with progress_bar("training", 1) as update:

        def report(progress: Progress) -> None:
            update(progress.share, _summary(progress))

        progress = train(trainer, budget, checkpoint, report, seconds)
    if progress.interrupted:
        raise RegretlessError(
            f"stopped after {progress.cost.iterations:,} iterations and saved {checkpoint}: "
            "run the same command to go on"
        )
    return progress


def finish_training(
    artefact: Artefact,
    progress: Progress,
    seed: int,
    out: Path,
    checkpoint: Path | None,
    as_json: bool,
) -> None:
    """Write the artefact and report. `checkpoint` is the option: only a named one is kept."""
    with progress_bar("writing"):
        artefact.save(out)
    if checkpoint is None:
        _beside(out).unlink(missing_ok=True)
    cost = progress.cost
    if as_json:
        print_json({**vars(cost), **progress.convergence, "seed": seed, "out": str(out)})
    else:
        results.print(f"{_summary(progress)}, in {cost.seconds:,.1f} s. Wrote {out}.")
