"""A long match over TCP: flat memory, no illegal action, and our net equal to the dealer's.

    python -m benchmarks.soak [--hands 200000] [--game hunl] [--think 0]

The dealer and the players are processes of their own. ACPC_DEALER picks the reference dealer.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil

from benchmarks.acpc_match import REGRETLESS, dealing, join, stopped_afterwards
from benchmarks.support import print_markdown
from regretless import Game, load_game
from regretless.policies.opponents.profile import MEMORY

ALLOWED_GROWTH_MB = 10.0
SAMPLE_SECONDS = 0.25
MS_A_HAND = 7000  # the dealer's clock


def memory_over_time(
    bot: subprocess.Popen[str], dealer: subprocess.Popen[str]
) -> list[list[float]]:
    """Resident megabytes of each, sampled until either ends."""
    processes = [psutil.Process(bot.pid), psutil.Process(dealer.pid)]
    samples = []
    while bot.poll() is None and dealer.poll() is None:
        sample = [process.memory_info().rss / 2**20 for process in processes]
        if all(sample):
            samples.append(sample)
        time.sleep(SAMPLE_SECONDS)
    return [list(series) for series in zip(*samples, strict=True)]


def memory_checks(who: str, series: list[float]) -> list[tuple[str, str, bool]]:
    """The second eighth of the match, when caches have filled, against what comes after.

    Each refit of the opponent's model borrows some 15 MB, so peaks are set against peaks.
    """
    eighth = len(series) // 8
    early, later = series[eighth : 2 * eighth], series[2 * eighth :]
    figures = {
        "median: early, in the last eighth": (median(early), median(later[-eighth:])),
        "peak: early, ever after": (max(early), max(later)),
    }
    return [
        (f"{who} memory, {name}", f"{then:.0f} MB, {now:.0f} MB", now - then < ALLOWED_GROWTH_MB)
        for name, (then, now) in figures.items()
    ]


def soak(
    folder: Path, game: Game, hands: int, policy: str, think: float, opponent: str, seed: int
) -> bool:
    program = (
        [os.environ["ACPC_DEALER"]] if "ACPC_DEALER" in os.environ else [*REGRETLESS, "dealer"]
    )
    log = folder / "hands.jsonl"
    with ExitStack() as stack:
        match = stack.enter_context(dealing(program, folder, game, hands, seed))
        for number, port in enumerate(match.ports[1:], seed + 1):
            stack.enter_context(stopped_afterwards(join(port, match.game_file, opponent, number)))
        ours = join(match.ports[0], match.game_file, policy, seed, "--log", log, think=think)
        bot = stack.enter_context(stopped_afterwards(ours))
        memory = memory_over_time(bot, match.dealer)
        report = json.loads(bot.communicate()[0])
        score, warnings = match.outcome()
    with log.open("rb") as lines:
        logged = sum(1 for _ in lines)
    net, slowest = report["net"], report["slowest_decision_ms"]
    checks = [
        (
            "Hands played, and logged",
            f"{report['hands']:,}, {logged:,}",
            report["hands"] == logged == hands,
        ),
        ("Our net, and the dealer's", f"{net:,.10g}, {score:,.10g}", net == score),
        ("Dealer warnings", warnings, not warnings),
        ("Fallbacks", report["fallbacks"], not report["fallbacks"]),
        ("Slowest decision", f"{slowest / 1000:.1f} s", slowest < MS_A_HAND),
    ]
    if hands // 8 >= MEMORY:  # otherwise the profiles are still filling in the second eighth
        checks += memory_checks("Bot", memory[0]) + memory_checks("Dealer", memory[1])
    print_markdown(
        ["Check", "Found", "Holds"], [(*row, "yes" if ok else "NO") for *row, ok in checks]
    )
    return all(ok for *_, ok in checks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", type=load_game, default="hunl")
    parser.add_argument("--think", type=float, default=0)
    parser.add_argument("--hands", type=int, default=200_000)
    parser.add_argument("--policy", default="agent")
    parser.add_argument("--opponent", default="random")
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not soak(Path(folder), **vars(parser.parse_args())))


if __name__ == "__main__":
    main()
