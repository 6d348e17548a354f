"""The results of `replay` on a terminal."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from regretless.cli.log_options import counted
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


def print_review(review: Mapping[str, Any]) -> None:
    groups, spots = review["groups"], review["spots"]
    disagreements = counted(review["disagreements"], "disagreement")
    decisions, hands = counted(review["decisions"], "decision"), counted(review["hands"], "hand")
    heading = f"Review of {review['player']} by {review['policy']}"
    results.print("\n" + printable(f"{heading}: {disagreements} in {decisions} ({hands})"))
    for reason, count in review["left_out"].items():
        results.print(printable(f"Left out, {counted(count, 'hand')}: {reason}"))
    results.print()
    print_table(
        ["Street", "Position", "Decisions", "Disagreements", "EV lost (bb)"],
        [
            [it["street"], it["position"], it["decisions"], it["disagreements"], _loss(it)]
            for it in groups
        ],
        text=2,
    )
    for group in groups:
        place = group["street"], group["position"]
        if here := [spot for spot in spots if (spot["street"], spot["position"]) == place]:
            results.print(f"\n{group['street'].capitalize()}, {group['position']}")
            for spot in here:
                results.print("\n".join(map(printable, _spot_lines(spot))))
    if any(group["estimate"] for group in groups):
        results.print("\n~ marks an estimate that assumes no more betting.")


def _loss(item: Mapping[str, Any]) -> str:
    loss = item["ev_loss_bb"]
    return "" if loss is None else f"{'~' if item['estimate'] else ''}{loss:,.1f}"


def _spot_lines(spot: Mapping[str, Any]) -> Sequence[str]:
    board = f" on {spot['board']}" if spot["board"] else ""
    loss = f", {_loss(spot)} bb lost" if spot["ev_loss_bb"] is not None else ""
    lines = [f"  Hand {spot['hand']}: {spot['hole']}{board}, pot {spot['pot_bb']:,.1f} bb{loss}"]
    lines += [f"    {spot['line']}"] if spot["line"] else []
    width = max(len(option["action"]) for option in spot["options"])
    for option in spot["options"]:
        mark, ev = "~" if spot["estimate"] else "", option["ev_bb"]
        worth = "" if ev is None else f"  EV {f'{mark}{ev:+z,.1f}':>7} bb"
        played = "  <- played" if option["played"] else ""
        lines.append(
            f"      {option['action']:{width}} {option['probability']:4.0%}{worth}{played}"
        )
    return lines
