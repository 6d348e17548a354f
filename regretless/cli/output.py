"""Results go to standard output; progress goes to standard error. Text is never read as markup."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

from regretless.games.support.text import printable

_UNWRAPPED = 1000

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


@contextmanager
def progress_bar(label: str, total: float | None) -> Iterator[Callable[..., None]]:
    """Yields `update(done, note="")`. Nothing is drawn unless standard error is a terminal."""
    columns = (
        TextColumn(label, markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(*columns, console=status, transient=True, disable=not status.is_terminal) as bar:
        task = bar.add_task("", total=total)

        def update(done: float, note: str = "") -> None:
            bar.update(task, completed=done, description=printable(note))

        yield update
