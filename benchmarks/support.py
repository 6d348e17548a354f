"""What benchmarks share. They print Markdown tables, ready for the docs."""

import time
from collections.abc import Callable, Iterable, Sequence


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time that `work` takes in this process."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def print_markdown(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(headings)} |")
    print("|" + " --- |" * len(headings))
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
