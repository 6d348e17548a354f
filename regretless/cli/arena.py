"""What `match`, `tournament` and `exploitability` share: options, and how results are shown."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from regretless.cli.options import GAME_HELP, POLICY_HELP, panel
from regretless.cli.output import plus_minus, print_table, results
from regretless.games.notation.gamefile import load_game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import printable

if TYPE_CHECKING:
    from regretless.bot.arena.blinds import BlindStructure
    from regretless.bot.arena.comparison import ComparisonResult
    from regretless.bot.arena.elimination import EliminationResult
    from regretless.bot.arena.results import MatchResult, Score

DEFAULT_HANDS = 6000
DEFAULT_MATCHES = 200
_elimination = panel("Elimination")
_METHODS = {"aivat": "AIVAT", "equity": "all-in equity", "chips": "chips as won"}

PoliciesArgument = Annotated[
    list[str],
    typer.Argument(metavar="POLICY...", help=f"{POLICY_HELP} exec:COMMAND is an outside ACPC bot."),
]
TableGameOption = Annotated[
    str | None, typer.Option("--game", help=f"{GAME_HELP} Default: no-limit hold'em.")
]
MatchHandsOption = Annotated[
    int | None,
    typer.Option("--match-hands", min=1, help="How many hands a learner plays before it restarts."),
]
AivatOption = Annotated[
    bool, typer.Option("--aivat/--no-aivat", help="Without it, hands are faster but say less.")
]
RawOption = Annotated[
    bool, typer.Option("--raw", help="No variance reduction: a new deal each hand, chips as won.")
]
PlotOption = Annotated[
    Path | None, typer.Option("--plot", help="Draw cumulative winnings: a .png, .svg or .pdf.")
]
EliminationOption = Annotated[
    bool, _elimination("Play to the last chip as blinds rise.", "--elimination")
]
MatchesOption = Annotated[
    int | None, _elimination(f"How many matches. Default: {DEFAULT_MATCHES}.", "--matches", min=1)
]
BlindsOption = Annotated[
    str | None,
    _elimination("Each level's big blind, as in 100,150,200. Default: Chipzen's.", "--blinds"),
]
LevelHandsOption = Annotated[
    int | None, _elimination("Hands in a level. Default: 20.", "--level-hands", min=1)
]


def structure_from(
    game: str | None, stack: float | None, blinds: str | None, level_hands: int | None
) -> "BlindStructure":
    from regretless.bot.arena.blinds import BlindStructure, parse_blinds

    if game not in (None, "hunl", "6max"):
        raise BadInput("--elimination plays only no-limit hold'em")
    usual = BlindStructure()
    levels = BlindStructure(big_blinds=usual.big_blinds if blinds is None else parse_blinds(blinds))
    start = load_game("6max", stack)
    chips = start.stacks[0] * levels.big_blinds[0] // start.big_blind
    return BlindStructure(chips, levels.big_blinds, level_hands or usual.level_hands)


def describe_run(result: "MatchResult") -> str:
    """What a figure rests on."""
    match, matches = result.match, result.matches
    methods = ["duplicate deals"] * match.duplicate + [_METHODS[result.method]]
    lines = [
        f"{result.hands:,} hands of {match.game.describe()}; {', '.join(methods)}; "
        f"seed {match.seed}; {result.fallbacks:,} fallbacks."
    ]
    if matches and len(matches) > 1:
        lines.append(f"The interval is over {len(matches)} whole matches of {matches[0]:,} deals.")
    elif matches:
        lines.append(
            "The interval is for this one match: a learner may fare differently in another."
        )
    if match.sequential:
        lines.append("The interval is widened to allow for stopping early.")
    if result.interrupted:
        lines.append(f"Interrupted, with {match.planned_hands - result.hands:,} hands to go.")
    return "\n".join(lines)


def percent(share: float, ci95: float) -> str:
    return f"{share:.1%} ± {ci95:.1%}"


def _print_scores(scores: "list[Score]") -> None:
    rows = [
        (
            score.name,
            plus_minus(score.mbb_per_hand, score.ci95, 1),
            plus_minus(score.raw_mbb_per_hand, score.raw_ci95, 1),
            f"{score.fallbacks:,}",
        )
        for score in scores
    ]
    print_table(("policy", "mbb/hand (95%)", "raw mbb/hand (95%)", "fallbacks"), rows)


def print_match(result: "MatchResult") -> None:
    _print_scores(result.scores)
    results.print(f"\n{describe_run(result)}")


def print_comparison(result: "ComparisonResult") -> None:
    _print_scores(result.results)
    results.print()
    first = printable(result.results[0].name)
    for name, gain, radius in result.differences:
        amount, side = plus_minus(abs(gain), radius, 1).lstrip("+"), "less" if gain < 0 else "more"
        results.print(f"{first} wins {amount} mbb/hand {side} than {printable(name)} (95%).")
    results.print(f"Each played against {printable(', '.join(result.field))}, on the same deals.")
    for description in dict.fromkeys(map(describe_run, result.runs)):
        results.print(description)


def print_elimination(result: "EliminationResult") -> None:
    rows = [(it.name, percent(it.share, it.ci95), f"{it.fallbacks:,}") for it in result.shares]
    print_table(("policy", "matches won (95%)", "fallbacks"), rows)
    results.print(
        f"\n{result.matches:,} matches to the last chip, {result.hands:,} hands; "
        f"seed {result.seed}; {result.fallbacks:,} fallbacks."
    )
