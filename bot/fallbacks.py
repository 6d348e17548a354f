"""Counting fallbacks, and failing a run that was mostly made of them."""

from collections.abc import Iterable
from typing import NamedTuple

from regretless.games.support.errors import RegretlessError


class FallbackCount(NamedTuple):
    policy: str
    decisions: int = 0
    fallbacks: int = 0
    reason: str = ""  # for the first of them, of which the later ones are often a consequence


def by_policy(counts: Iterable[FallbackCount]) -> list[FallbackCount]:
    """Add up those of one name, in the order in which the names first appear."""
    totals: dict[str, FallbackCount] = {}
    for policy, decisions, fallbacks, reason in counts:
        sofar = totals.get(policy, FallbackCount(policy))
        totals[policy] = FallbackCount(
            policy, sofar.decisions + decisions, sofar.fallbacks + fallbacks, sofar.reason or reason
        )
    return list(totals.values())


def fallback_failure(counts: Iterable[FallbackCount]) -> str | None:
    """Why the run has failed. Each policy is judged alone, so that sound ones cannot hide it."""
    for policy, decisions, fallbacks, reason in by_policy(counts):
        if 2 * fallbacks > decisions:
            return (
                f"{policy} fell back in {fallbacks:,} of {decisions:,} decisions, "
                f"so the result is not its own. The first cause: {reason}"
            )
    return None


def check_fallbacks(counts: Iterable[FallbackCount]) -> None:
    if failure := fallback_failure(counts):
        raise RegretlessError(failure)
