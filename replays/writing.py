"""Writing hands in any format. A file appears only once it is whole."""

import gzip
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.files import atomic_write
from regretless.replays.formats.registry import OUTPUTS


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def format_of(path: Path) -> str:
    for name, output in OUTPUTS.items():
        if _suffix(path) in output.suffixes:
            return name
    raise BadInput(f"the name {path} does not show a format: give --to {'|'.join(OUTPUTS)}")


@contextmanager
def text_output(path: Path | None) -> Iterator[Callable[[str], object]]:
    """Yields a function that writes UTF-8 to standard output or to `path`, gzipped if so named."""
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer if path is None else stack.enter_context(atomic_write(path))
        if path is not None and path.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        try:
            yield lambda text: file.write(text.encode(errors="replace"))
            file.flush()
        except OSError as error:
            if path is not None or isinstance(error, BrokenPipeError):
                raise
            raise RegretlessError(f"cannot write the output: {error.strerror}") from error


@contextmanager
def open_writer(kind: str, path: Path | None) -> Iterator[Callable[[Any], None]]:
    """Yields a function that writes a hand, once the format has rendered it."""
    single = kind == "phh" and path is not None and _suffix(path) == ".phh"
    count, previous = 0, None

    def add(rendered: Any) -> None:
        nonlocal count, previous
        if single and count:
            raise BadInput(f"a .phh file holds one hand: call {path} .phhs, or give --hand")
        write(rendered if single else OUTPUTS[kind].join(rendered, previous, count + 1))
        count, previous = count + 1, rendered

    with text_output(path) as write:
        yield add
