"""Writing records that `read_records` reads."""

import gzip
import json
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

from regretless.coequal.documents import private_write
from regretless.coequal.records.reading import SOURCE_MARK
from regretless.coequal.records.source import Source

Played = tuple[str, Sequence[float]]  # a deal as it is written, and the score of each play


def write_records(path: Path, source: Source, deals: Iterable[Played]) -> None:
    """Doudizhu as the paper prints it, with nothing added; anything else as a CSV."""
    separator = " " if source.kind == "doudizhu" else ","
    with private_write(path) as raw:
        packed = path.suffix == ".gz"
        with gzip.GzipFile("", "wb", 4, raw, mtime=0) if packed else nullcontext(raw) as file:
            if source.kind != "doudizhu":
                file.write(f"{SOURCE_MARK}{json.dumps(source.to_json())}\nkey,score\n".encode())
            for deal, scores in deals:
                file.write("".join([f"{deal}{separator}{it:.8g}\n" for it in scores]).encode())
