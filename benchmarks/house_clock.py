"""House bots on one core must never fall back: `python -m benchmarks.house_clock [SHARE]`.

SHARE, by default 1, scales the number of hands. Run it under `taskset -c 0`, or the like.
"""

import json
import subprocess
import sys
import time

from benchmarks.support import print_markdown

SERVE = [sys.executable, "-m", "regretless", "serve", "--port", "0", "--no-keep", "--json"]
THIRTY = ",".join(f"t{table}" for table in range(30))
CASES = {
    "nine agents at a table": (500, "--game 6max --seats 9 --bots 9 --seed 1"),
    "30 tables at --think 0.2": (40, f"--bots 2 --think 0.2 --seed 1 --tables {THIRTY}"),
}


def run(hands: int, options: str) -> list[str]:
    started, command = time.perf_counter(), [*SERVE, "--hands", str(hands), *options.split()]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    report = json.loads(output.splitlines()[-1])
    fallbacks = sum(table["fallbacks"] for table in report["tables"].values())
    return [f"{report['hands']:,}", str(fallbacks), f"{time.perf_counter() - started:.0f} s"]


def main() -> None:
    share = float(sys.argv[1]) if len(sys.argv) > 1 else 1
    rows = ([case, *run(max(round(share * n), 1), options)] for case, (n, options) in CASES.items())
    print_markdown(["Case", "Hands", "Fallbacks", "Time"], rows)


if __name__ == "__main__":
    main()
