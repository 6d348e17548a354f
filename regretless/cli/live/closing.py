"""The closing report of a live session."""

from collections.abc import Mapping
from typing import Any

from regretless.bot.session.report import Report
from regretless.cli.output import plus_minus, print_json, print_table, results
from regretless.games.support.intervals import RunningMean
from regretless.games.support.text import printable

_STATISTICS = {"hands": "Hands", "vpip": "VPIP %", "pfr": "PFR %", "three_bet": "3-bet %"}


def result_of(report: Report) -> str:
    return f"{plus_minus(report.mbb.mean, report.mbb.ci95)} mbb/hand"


def close_with(report: Report, as_json: bool) -> None:
    """Print the report, and then raise the error that ended the session, if one did."""
    if as_json:
        print_json(report.to_json())
    elif report.hands or report.error is None:
        _print_totals(report)
        _print_opponents(report.opponents)
    if report.error is not None:
        raise report.error


def _print_totals(report: Report) -> None:
    totals = report.to_json()
    mean, slowest = totals["mean_decision_ms"], totals["slowest_decision_ms"]
    earlier = f", and {report.earlier_hands:,} from the log" if report.earlier_hands else ""
    rows = [
        ("Policy", f"{report.policy}, seed {report.seed}"),
        (
            "Hands",
            f"{report.hands - report.earlier_hands:,} in {totals['seconds']:,.0f} s{earlier}",
        ),
        ("Net", f"{totals['net']:+,} chips"),
        ("Result", f"{result_of(report)} (95% interval)"),
        *_other_result("Raw result", report.raw_mbb, "before variance reduction"),
        *_other_result("Venue's result", report.venue_mbb, "by its own AIVAT"),
        ("Decisions", f"{report.decisions:,}: {mean:,.1f} ms on average, {slowest:,.0f} at most"),
        ("Fallbacks", f"{report.fallbacks:,}"),
        ("Stopped by", report.stopped),
    ]
    for summary in report.tables:
        rows += [(key.replace("_", " ").capitalize(), _cell(it)) for key, it in summary.items()]
    width = max(len(label) for label, _ in rows)
    for label, value in rows:
        results.print(printable(f"{label:{width}}  {value}"))


def _other_result(label: str, mbb: RunningMean | None, how: str) -> list[tuple[str, str]]:
    return [(label, f"{plus_minus(mbb.mean, mbb.ci95)} mbb/hand ({how})")] if mbb else []


def _print_opponents(opponents: Mapping[str, Mapping[str, Any]]) -> None:
    if opponents:
        results.print()
        rows = [
            [name, *(_cell(profile.get(key), "{:,.0f}") for key in ("type", *_STATISTICS))]
            for name, profile in opponents.items()
        ]
        print_table(["Opponent", "Type", *_STATISTICS.values()], rows, text=2)


def _cell(value: object, style: str = "{:,.1f}") -> str:
    return "-" if value is None else style.format(value) if type(value) is float else str(value)
