"""`regretless match`."""

from typing import TYPE_CHECKING, Annotated

import typer

from regretless.bot.fallbacks import check_fallbacks
from regretless.cli import arena, options
from regretless.cli.commands.coequal import contest
from regretless.cli.config import refuse_unused
from regretless.cli.lazy import new_app
from regretless.cli.output import print_json, progress_bar, results
from regretless.cli.overwriting import check_outputs
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import fresh_seed
from regretless.games.support.text import printable

if TYPE_CHECKING:
    from regretless.bot.arena.results import MatchResult

app = new_app()

_sequential = options.panel("Sequential test")
_SEQUENTIAL_CEILING = 1_000_000


@app.command()
def match(
    ctx: typer.Context,
    policies: arena.PoliciesArgument,
    game: arena.TableGameOption = None,
    stack: options.StackOption = None,
    hands: Annotated[
        int | None,
        typer.Option(min=1, help=f"How many hands in all. Default: {arena.DEFAULT_HANDS:,}."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="POLICY",
            help="Compare the policies: each plays this field on the same deals. Repeat it for a "
            f"mixed table. With --schedule it is the house, by default {contest.DEFAULT_HOUSE}.",
        ),
    ] = None,
    match_hands: arena.MatchHandsOption = None,
    think: options.ThinkOption = None,
    seed: options.SeedOption = None,
    aivat: arena.AivatOption = True,
    raw: arena.RawOption = False,
    log: options.LogOption = None,
    plot: arena.PlotOption = None,
    jobs: options.JobsOption = None,
    cluster: options.ClusterOption = None,
    as_json: options.JsonOption = False,
    sequential: Annotated[
        bool,
        _sequential(
            "Stop once it is settled whether the first policy is better than the second.",
            "--sequential",
        ),
    ] = False,
    margin: Annotated[
        float | None,
        _sequential("The least lead worth finding, in mbb/hand. Default: 50."),
    ] = None,
    error_rate: Annotated[
        float | None,
        _sequential("For each wrong verdict. Default: 0.05."),
    ] = None,
    elimination: arena.EliminationOption = False,
    matches: arena.MatchesOption = None,
    blinds: arena.BlindsOption = None,
    level_hands: arena.LevelHandsOption = None,
    schedule: contest.ScheduleOption = None,
) -> None:
    """Play 2 to 10 policies against each other, and report mbb/hand with a 95% interval.

    Example: regretless match blueprint random --hands 10000 --seed 1
    """
    from regretless.bot.arena.api import plan_match, play
    from regretless.bot.arena.comparison import ComparisonResult
    from regretless.bot.arena.elimination import Elimination, run_elimination
    from regretless.bot.arena.entrants import check_table_size
    from regretless.bot.arena.intervals import SequentialTest
    from regretless.bot.arena.plots import check_plot, plot_winnings
    from regretless.bot.arena.workers import Workers
    from regretless.coequal.contest.in_process import Contest
    from regretless.coequal.contest.schedule import load_contest
    from regretless.replays.hand_log import open_log

    seed, workers = fresh_seed() if seed is None else seed, Workers(jobs or 1, cluster)
    if not sequential:
        refuse_unused(ctx, "without --sequential", "margin", "error_rate")
    if not elimination:
        refuse_unused(ctx, "without --elimination", "matches", "blinds", "level_hands")
    only_for_hands = ("plot", "raw", "hands", "match_hands", "sequential")
    if schedule is not None:
        refuse_unused(ctx, "with --schedule", "elimination", *only_for_hands)
        deals, chosen = load_contest(schedule, game, stack)
        house, *more = against or [contest.DEFAULT_HOUSE]
        if more:
            raise BadInput("--schedule takes one --against: the house")
        entries = Contest(deals, chosen, policies, house, seed, think)
        contest.play_contest(entries, workers, log, as_json)
        return

    if elimination or sequential:
        refuse_unused(ctx, "with --elimination" if elimination else "with --sequential", "against")
    if elimination:
        check_table_size(len(policies))
        refuse_unused(ctx, "with --elimination", *only_for_hands)
        levels = arena.structure_from(game, stack, blinds, level_hands)
        count = matches or arena.DEFAULT_MATCHES
        knockout = Elimination(policies, count, seed, think, levels)
        with open_log(log) as sink, progress_bar("matches", count) as progress:
            shares = run_elimination(knockout, workers, sink, progress)
        print_json(shares.to_json()) if as_json else arena.print_elimination(shares)
        check_fallbacks(shares.fallback_counts)
        return

    given = {"margin": margin, "error_rate": error_rate}
    test = SequentialTest(**{name: value for name, value in given.items() if value is not None})
    plan = plan_match(
        policies,
        against if against and not sequential else [],
        game,
        stack,
        hands=hands or (_SEQUENTIAL_CEILING if sequential else arena.DEFAULT_HANDS),
        seed=seed,
        think=think,
        match_hands=match_hands,
        duplicate=not raw,
        equity=not raw,
        aivat=aivat and not raw,
        sequential=test if sequential else None,
    )
    if plot:
        check_plot(plot)
        check_outputs([], plot)
    with progress_bar("hands", plan.planned_hands) as progress:
        result = play(plan, workers, log, progress)
    if as_json:
        print_json(result.to_json())
    elif isinstance(result, ComparisonResult):
        arena.print_comparison(result)
    else:
        arena.print_match(result)
        _print_verdict(result)
    if plot:
        plot_winnings(result.curves, plot)
    check_fallbacks(result.fallback_counts)
    if result.interrupted:
        raise typer.Exit(1)


def _print_verdict(result: "MatchResult") -> None:
    if test := result.match.sequential:
        first, second = (printable(score.name) for score in result.scores[:2])
        finding = {
            "better": f"{first} is better than {second}",
            "worse": f"{first} is worse than {second}",
            "not better": f"{first} is not better than {second} by {test.margin:g} mbb/hand",
            None: "Undecided so far",
        }[result.verdict]
        results.print(f"{finding} (error rate {test.error_rate:g}).")
