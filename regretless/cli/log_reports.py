"""The results of `replay` on a terminal."""

import sys
from collections.abc import Mapping
from typing import Any

from regretless.cli.output import plus_minus, print_table, results
from regretless.games.notation.pictures import story_of_hand
from regretless.games.record import HandRecord
from regretless.games.support.text import printable

_PLAYERS_SHOWN = 50


def print_totals(summary: Mapping[str, Any], player: str | None) -> None:
    rows = [row for row in summary["results"] if player in (None, row["player"])]
    print_table(
        ["Player", "Hands", "Net", "mbb/hand", "Adjusted", "mbb/hand"],
        [
            [
                row["player"],
                f"{row['hands']:,}",
                _money(row["net"], row["currency"]),
                _rate(row, "mbb_per_hand", "ci95"),
                _money(row["adjusted_net"], row["currency"]),
                _rate(row, "adjusted_mbb_per_hand", "adjusted_ci95"),
            ]
            for row in rows[:_PLAYERS_SHOWN]
        ],
    )
    if len(rows) > _PLAYERS_SHOWN:
        results.print(f"... and {len(rows) - _PLAYERS_SHOWN:,} more: see --player or --json")
    results.print("\nIntervals are 95%. Adjusted figures pay each all-in its equity.")
    if any(row["blinds_vary"] for row in rows):
        results.print("Where the blinds changed, chips are the result, and no rate is given.")
    if summary["rake"]:
        amounts = [_money(amount, currency)[1:] for currency, amount in summary["rake"].items()]
        results.print(printable(f"Rake: {', '.join(amounts)}"))


def _rate(row: Mapping[str, Any], mean: str, interval: str) -> str:
    return "-" if row["blinds_vary"] else plus_minus(row[mean], row[interval])


def _money(amount: float, currency: str) -> str:
    if currency == "chips":
        return f"{amount:+,.2f}".removesuffix(".00")
    return f"{amount:+,.2f} {currency}"


def print_hand(hand: HandRecord) -> None:
    print(*story_of_hand(hand), sep="\n", end="\n\n")


def step_through(hand: HandRecord) -> None:
    """Wait for Enter after the seats and after each action. The end of input shows the rest."""
    seats, *streets, result = story_of_hand(hand)
    for part in [f"{seats}\n(Enter steps on)", *"\n".join(streets).split("\n")]:
        print(part, end="", flush=True)
        if not (sys.stdin.readline() and sys.stdin.isatty()):  # a terminal echoes the newline
            print()
    print(result, end="\n\n")
