"""`regretless tournament`."""

from typing import TYPE_CHECKING, Annotated

import typer

from regretless.bot.fallbacks import check_fallbacks
from regretless.cli import arena, options
from regretless.cli.config import refuse_unused
from regretless.cli.lazy import new_app
from regretless.cli.output import plus_minus, print_json, print_table, progress_bar, results
from regretless.cli.overwriting import check_outputs
from regretless.games.notation.gamefile import load_game
from regretless.games.support.seeds import fresh_seed

if TYPE_CHECKING:
    from regretless.bot.arena.tournament import TournamentResult

app = new_app()


@app.command()
def tournament(
    ctx: typer.Context,
    policies: arena.PoliciesArgument,
    game: options.GameOption = "hunl",
    stack: options.StackOption = None,
    hands: Annotated[
        int | None,
        typer.Option(min=1, help=f"Hands at each table. Default: {arena.DEFAULT_HANDS:,}."),
    ] = None,
    match_hands: arena.MatchHandsOption = None,
    think: options.ThinkOption = None,
    seed: options.SeedOption = None,
    aivat: arena.AivatOption = True,
    log: options.LogOption = None,
    plot: arena.PlotOption = None,
    jobs: options.JobsOption = None,
    cluster: options.ClusterOption = None,
    as_json: options.JsonOption = False,
    elimination: arena.EliminationOption = False,
    matches: arena.MatchesOption = None,
    blinds: arena.BlindsOption = None,
    level_hands: arena.LevelHandsOption = None,
) -> None:
    """Play a round robin, and print the cross table.

    Example: regretless tournament blueprint call raise random --hands 2000 --seed 1
    """
    from regretless.bot.arena.elimination import Elimination, run_elimination
    from regretless.bot.arena.entrants import Entrant
    from regretless.bot.arena.match import run_match
    from regretless.bot.arena.plan import Match
    from regretless.bot.arena.plots import check_plot, plot_winnings
    from regretless.bot.arena.results import MatchResult
    from regretless.bot.arena.tournament import TableResult, count_tables, run_tournament
    from regretless.bot.arena.workers import Workers
    from regretless.replays.hand_log import open_log

    rules, workers = load_game(game or "hunl", stack), Workers(jobs or 1, cluster)
    if elimination:
        refuse_unused(ctx, "with --elimination", "hands", "match_hands", "plot")
        structure = arena.structure_from(game, stack, blinds, level_hands)
        size = matches or arena.DEFAULT_MATCHES
    else:
        refuse_unused(ctx, "without --elimination", "matches", "blinds", "level_hands")
        size = hands or arena.DEFAULT_HANDS
    if plot:
        check_plot(plot)
        check_outputs([], plot)
    total, done = size * count_tables(len(policies), rules.players), -size

    def play(table: list[Entrant], seed: int) -> TableResult:
        nonlocal done
        done += size

        def progress(played: int, _note: str) -> None:
            update(done + min(played, size), " v ".join(entrant.name for entrant in table))

        if elimination:
            contest = Elimination(table, size, seed, think, structure)
            return run_elimination(contest, workers, sink, progress)
        plan = Match(rules, table, size, seed, think, match_hands, aivat=aivat)
        return run_match(plan, workers, sink, progress)

    with progress_bar("tournament", total) as update, open_log(log) as sink:
        result = run_tournament(
            policies, rules.players, fresh_seed() if seed is None else seed, play
        )
    print_json(result.to_json()) if as_json else _print_cross_table(result)
    if plot and not elimination:
        played = [table for table in result.tables if isinstance(table, MatchResult)]
        labels = [" v ".join(score.name for score in table.scores) for table in played]
        plot_winnings([(it, table, 0) for it, table in zip(labels, played, strict=True)], plot)
    check_fallbacks(count for table in result.tables for count in table.fallback_counts)


def _print_cross_table(result: "TournamentResult") -> None:
    show = arena.percent if result.to_elimination else plus_minus
    ranked = sorted(result.standings, key=lambda standing: -standing.overall.mean)
    names = [standing.name for standing in ranked]
    rows = [
        (
            standing.name,
            *(show(*standing.against[name]) if name != standing.name else "" for name in names),
            show(*standing.overall),
            f"{standing.fallbacks:,}",
        )
        for standing in ranked
    ]
    print_table(("policy", *names, "overall", "fallbacks"), rows)
    unit = "Share of matches won" if result.to_elimination else "mbb/hand won"
    results.print(
        f"\n{unit} by the row against the column, with 95% intervals.\n"
        f"{result.hands:,} hands at {len(result.tables):,} tables; seed {result.seed}; "
        f"{result.fallbacks:,} fallbacks."
    )
