"""`regretless package acpc|chipzen`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from regretless.bot.entries.manifest import Kind
from regretless.cli import options
from regretless.cli.lazy import new_app
from regretless.cli.output import print_json, print_table, progress_bar, results, status
from regretless.games.notation.gamefile import load_game
from regretless.games.support.errors import RegretlessError
from regretless.games.support.seeds import fresh_seed
from regretless.games.support.text import printable

if TYPE_CHECKING:
    from regretless.bot.entries.trial.process import Trial

app = new_app()

_NEXT_STEP = {
    "acpc": "Start it with: {}/startme.sh IP PORT",
    "chipzen": "Next: docker build -t my-bot {}",
}


@app.command()
def package(
    kind: Annotated[Kind, typer.Argument(help="The kind of competition.", show_default=False)],
    out: Annotated[
        Path | None, typer.Option("--out", help="The folder to write. Default: KIND-entry.")
    ] = None,
    policy: options.PolicyOption = "agent",
    game: options.GameOption = "hunl",
    stack: options.StackOption = None,
    include: Annotated[
        list[Path] | None,
        typer.Option("--include", help="A file or folder that your policy needs. Repeatable."),
    ] = None,
    library: Annotated[
        list[str] | None,
        typer.Option("--with", help="An installed library that your policy imports. Repeatable."),
    ] = None,
    lean: Annotated[
        bool, typer.Option("--lean", help="Leave numba out: far smaller, but with no search.")
    ] = False,
    think: options.ThinkOption = None,
    seed: options.SeedOption = None,
    hands: Annotated[int, typer.Option("--hands", min=1, help="The length of the trial.")] = 50,
    force: Annotated[bool, typer.Option("--force", help="Move an earlier entry aside.")] = False,
    as_json: options.JsonOption = False,
) -> None:
    """Turn a policy into a competition entry, and play the entry briefly in isolation.

    Example: regretless package chipzen --policy mine.py:Mine --include model.npz --out entry
    """
    from regretless.bot.entries.building import Order, build_entry
    from regretless.bot.entries.trial.checks import try_entry

    out, rules = out or Path(f"{kind}-entry"), load_game(game, stack)
    order = Order(
        kind, policy, rules, tuple(include or ()), tuple(library or ()), lean, think, seed
    )
    with progress_bar("building"):
        build_entry(order, out, force)
    status.print(printable(f"Wrote {out}. Playing {hands:,} hands with it in isolation."))
    with progress_bar("trial"):
        trial = try_entry(order, out, hands, fresh_seed() if seed is None else seed)
    if as_json:
        findings = {key: value for key, value in asdict(trial).items() if key != "logs"}
        print_json({"kind": kind, "out": str(out), "passed": not trial.problems, **findings})
    else:
        _show(trial)
    if trial.problems:
        raise RegretlessError(f"the entry in {out} failed its trial: {trial.problems[0]}")
    if not as_json:
        results.print(printable(_NEXT_STEP[kind].format(shlex.quote(str(out)))))


def _show(trial: "Trial") -> None:
    ready, slowest = trial.ready_seconds, trial.slowest_decision_ms
    rows = [
        ("Hands played", f"{trial.hands:,}"),
        ("Fallbacks", trial.fallbacks),
        ("Forbidden imports", ", ".join(trial.forbidden_imports) or "none"),
        ("Size", f"{trial.size_mb:,.0f} MB"),
        ("Peak memory", f"{trial.peak_memory_mb:,.0f} MB"),
        ("Ready after", "never" if ready is None else f"{ready:.1f} s"),
        ("Slowest decision", "unknown" if slowest is None else f"{slowest:,.0f} ms"),
    ]
    print_table(("Trial", ""), rows)
    for label, notes in (("Warning", trial.warnings), ("Problem", trial.problems)):
        for note in notes:
            results.print(printable(f"{label}: {note}"))
