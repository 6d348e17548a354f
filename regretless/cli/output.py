"""Results go to standard output; progress goes to standard error. Text is never read as markup."""

import json
import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.table import Table

from regretless.games.support.text import printable

log = logging.getLogger(__name__)

_UNWRAPPED = 1000
_FIRST_LINE_SECONDS, _MOST_SECONDS_BETWEEN_LINES = 3.0, 30.0

results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
status = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def _finite(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(result: Mapping[str, Any]) -> None:
    """One JSON object on one line. JSON has no infinity, so an unknown interval is null."""
    print(json.dumps(_finite(result)), flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], text: int = 1) -> None:
    """A table whose first `text` columns are words and whose others are figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings):
        justify: Any = "left" if column < text else "right"
        table.add_column(printable(heading), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    width = None if results.is_terminal else _UNWRAPPED
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)


def plus_minus(mean: float, ci95: float, decimals: int = 0) -> str:
    spread = f"{ci95:,.{decimals}f}" if math.isfinite(ci95) else "?"
    return f"{mean:+,.{decimals}f} ± {spread}"


Update = Callable[..., None]

_bars = Progress(
    TextColumn("{task.description}", markup=False),
    BarColumn(bar_width=24),
    TaskProgressColumn(),
    TimeElapsedColumn(),
    TimeRemainingColumn(),
    TextColumn("{task.fields[note]}", markup=False),
    console=status,
    transient=True,
)


def progress_bar(label: str, total: float | None = None) -> AbstractContextManager[Update]:
    """Yields `update(done, note="")`. Off a terminal, the bar is a line in the log now and then.

    Either goes on while no update comes, so it suits work that cannot count its steps.
    """
    return (_drawn if status.is_terminal else _logged)(label, total)


@contextmanager
def _drawn(label: str, total: float | None) -> Iterator[Update]:
    task = _bars.add_task(label, total=total, note="")
    _bars.start()
    try:
        yield lambda done, note="": _bars.update(task, completed=done, note=printable(note))
    finally:
        _bars.remove_task(task)
        if not _bars.tasks:  # bars may nest
            _bars.stop()


@contextmanager
def _logged(label: str, total: float | None) -> Iterator[Update]:
    started, finished, latest = time.monotonic(), threading.Event(), (0.0, "")

    def update(done: float, note: str = "") -> None:
        nonlocal latest
        latest = done, note

    def tick() -> None:
        pause = _FIRST_LINE_SECONDS
        while not finished.wait(pause):
            done, note = latest
            figures = {"done": total and f"{done / total:.0%}", "now": note}
            details = {name: figure for name, figure in figures.items() if figure}
            log.info(label, extra=details | {"seconds": round(time.monotonic() - started)})
            pause = min(1.5 * pause, _MOST_SECONDS_BETWEEN_LINES)

    ticker = threading.Thread(target=tick, name="progress", daemon=True)
    ticker.start()
    try:
        yield update
    finally:
        finished.set()
        ticker.join()
