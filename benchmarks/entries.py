"""The two kinds of entry, away from this checkout and under their venues' own checks.

ACPC_DEALER=PATH python -m benchmarks.entries acpc [--hands 3000] [--think 0.05]
python -m benchmarks.entries chipzen [--seats 6]     (pip installs the entry's requirements)

For Chipzen the exit status is 1 if any check fails.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from benchmarks.support import print_markdown
from regretless.adapters.acpc.remote import LOOPBACK
from regretless.bot.entries.building import Order, build_entry
from regretless.bot.entries.trial.checks import CHIPZEN_MEMORY_MB, CHIPZEN_START_SECONDS, try_entry
from regretless.bot.entries.trial.process import EntryProcess
from regretless.games.notation.gamefile import format_game
from regretless.games.rules.presets import HUNL, holdem
from tests.support import REGRETLESS
from tests.venues.mocks.chipzen import KEY, ChipzenMock

CHIPZEN_MATCHES = 10  # one may end in a single hand
CHIPZEN_TRIAL_HANDS = 100
CHIPZEN_CLOCK_MS, CHIPZEN_CPUS = 5000, 0.5


def moved_entry(order, work):
    build_entry(order, work / "built")
    entry = shutil.copytree(work / "built", work / "somewhere else")
    shutil.rmtree(work / "built")
    return entry


def on_the_reference_dealer(work, options):
    entry = moved_entry(Order("acpc", "agent", HUNL, think=options.think), work)
    (work / "hunl.game").write_text(format_game(HUNL))
    match = ["match", "hunl.game", str(options.hands), str(options.seed), "entry", "random", "-q"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([os.environ["ACPC_DEALER"], *match], cwd=work, **pipes) as dealer:
        ours, theirs = dealer.stdout.readline().split()
        opponent = [*REGRETLESS, "play", f"acpc://{LOOPBACK}:{theirs}", "--policy", "random"]
        opponent.append("--no-keep")
        with (
            subprocess.Popen(opponent, stdout=subprocess.DEVNULL),
            EntryProcess(["./startme.sh", LOOPBACK, ours, "0"], entry, work, {}) as process,
        ):
            score, said = dealer.communicate()
            status = process.wait(10)
    report = process.report()
    warnings = [line for line in said.splitlines() if line.startswith(("WARNING", "ERROR"))]
    return {
        "Hands": report["hands"],
        "The dealer's warnings": len(warnings),
        "The entry's warnings": len(process.logs().splitlines()),
        "Fallbacks": report["fallbacks"],
        "Exit status": status,
        "The dealer's score": score.strip(),
        "The entry's net": report["net"],
        "Peak memory, MB": round(process.peak_bytes / 1e6),
        "Size, MB": round(sum(file.stat().st_size for file in entry.rglob("*")) / 1e6),
    }


def hosted_match(entry, python, work, seed, seats):
    work.mkdir()
    with ChipzenMock(seats=(seats,), seed=seed, faults=0.01, level_hands=10) as mock:
        variables = {"CHIPZEN_WS_URL": mock.hosted_url(), "CHIPZEN_TOKEN": KEY}
        with EntryProcess([str(python), "-B", "-u", "main.py"], entry, work, variables) as process:
            while process.running and not mock.sent("hello"):
                time.sleep(0.01)
            ready, status = time.monotonic() - process.started, process.wait(600)
    return process.report() | {
        "ready": ready,
        "status": status,
        "peak_bytes": process.peak_bytes,
        "rejected": len(mock.complaints),
        "their_net": mock.net,
    }


def with_only_its_requirements(work, options):
    order = Order("chipzen", "agent", holdem([10_000] * options.seats, 50, 100))
    entry, tools = moved_entry(order, work), work / "fresh" / "bin"
    trial = try_entry(order, entry, CHIPZEN_TRIAL_HANDS, options.seed)
    venv.create(tools.parent)
    install = ["install", "-q", "-r", entry / "requirements.txt"]
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", tools / "python", *install], check=True
    )
    validator = [tools / "chipzen-sdk", "validate", entry, "--check-connectivity"]
    validation = subprocess.run(validator, cwd=work, env={}, capture_output=True, text=True)
    seeds = range(options.seed, options.seed + CHIPZEN_MATCHES)
    reports = [
        hosted_match(entry, tools / "python", work / str(seed), seed, options.seats)
        for seed in seeds
    ]
    each = {key: [report.get(key, 0) for report in reports] for key in set().union(*reports)}
    peak = max(max(each["peak_bytes"]) / 1e6, trial.peak_memory_mb)
    slowest = max(*each["slowest_decision_ms"], trial.slowest_decision_ms or 0)
    checks = {  # each finding, and the most that it may be
        "The validator's exit status": (validation.returncode, 0),
        "Problems and warnings in the trial": (len(trial.problems + trial.warnings), 0),
        "Rejected actions": (sum(each["rejected"]), 0),
        "Fallbacks": (sum(each["fallbacks"]), 0),
        "Exits with an error": (sum(map(bool, each["status"])), 0),
        "Nets that are not the mock's": (sum(it["net"] != it["their_net"] for it in reports), 0),
        "Peak memory, MB": (round(peak), CHIPZEN_MEMORY_MB),
        "Slowest start, s": (round(max(each["ready"]), 2), CHIPZEN_START_SECONDS * CHIPZEN_CPUS),
        "Slowest decision, ms": (round(slowest), CHIPZEN_CLOCK_MS * CHIPZEN_CPUS),
    }
    print(*trial.problems, *trial.warnings, sep="\n", file=sys.stderr)
    if validation.returncode:
        print(validation.stdout, validation.stderr, file=sys.stderr)
    return {
        "Seats": options.seats,
        "Matches": len(reports),
        "Hands": sum(each["hands"]),
        "Hands that could not be rebuilt": sum(each.get("unrecorded_hands", ())),
        "Size of the folder, MB": trial.size_mb,
        **{name: f"{found} (at most {most:g})" for name, (found, most) in checks.items()},
        "Passed": all(found <= most for found, most in checks.values()),
    }


def main():
    runs = {"acpc": on_the_reference_dealer, "chipzen": with_only_its_requirements}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=runs)
    parser.add_argument("--hands", type=int, default=3000)
    parser.add_argument("--think", type=float, default=0.05)
    parser.add_argument("--seats", type=int, default=6, choices=range(2, 7))
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        findings = runs[options.kind](Path(work), options)
    print_markdown(("Check", "Result"), findings.items())
    raise SystemExit(not findings.get("Passed", True))


if __name__ == "__main__":
    main()
