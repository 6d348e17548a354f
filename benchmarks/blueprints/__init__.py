"""How strong the blueprints are, and why they are trained as they are."""

import subprocess
import sys

from regretless.bot.arena.match import run_match
from regretless.bot.arena.workers import Workers


def trained(out, *arguments):
    """Train with the command unless the file is there from an earlier run."""
    if not out.exists():
        command = [sys.executable, "-m", "regretless", "train", *map(str, arguments)]
        subprocess.run([*command, "--seed", "1", "--out", str(out)], check=True, stdout=sys.stderr)
    return str(out)


def result_row(match, jobs):
    """The first policy's result, the hands and the fallbacks."""
    result = run_match(match, Workers(jobs))
    score = result.scores[0]
    return f"{score.mbb_per_hand:+,.0f} ± {score.ci95:,.0f}", f"{result.hands:,}", result.fallbacks
