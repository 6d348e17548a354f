"""Input far past each limit is refused by name, in a process capped in time and memory.

The limits of a hosted table, on messages and connections, are in tests/hosting.
"""

import gzip
import os
import zipfile

import pytest

from regretless.games.support.parsing import MAX_NESTING, TooDeep, parse_json, parse_toml
from tests.support import limited, run

CAPPED = limited(CPU=20, DATA=2**30)  # seconds, and bytes of memory


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, start, filling in (("line", b"", b"x"), ("blanks", b"{", b"\n")):
        eight_gigabytes = gzip.compress(filling * 2**23) * 2**10
        (folder / f"{name}.gz").write_bytes(gzip.compress(start) + eight_gigabytes)
    (folder / "deep.jsonl").write_text('{"regretless":' + "[" * 900_000)
    (folder / "deep.phh").write_text("variant = 'NT'\n" + "a." * 400_000 + "a = 1\n")
    (folder / "crowd.game").write_text(f"numPlayers = {10**17}\nnumRounds = 1\n")
    streets = ("preflop", "flop", "turn", "river")
    (folder / "wide.toml").write_text("".join(f"{it} = [[0.1, 0.3, 0.6, 1]]\n" for it in streets))
    with zipfile.ZipFile(folder / "bomb.npz", "w") as archive:
        archive.writestr("weights.npy", b"")
        archive.filelist[0].file_size = 2**40
    return folder


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("replay line.gz", "over 1,000,000 characters"),
        ("replay blanks.gz", "holds no hand"),
        ("replay deep.jsonl", "nested over 64 levels"),
        ("replay deep.phh", "nested over 64 levels"),
        ("advise --game blanks.gz", "over 10,000 lines"),
        ("advise --game crowd.game", "from 2 to 10"),
        ("advise --policy bomb.npz", "unpacks to more than"),
        ("--config blanks.gz demo", "over the limit of 100,000 characters"),
        ("coequal rank blanks.gz", "5,000,000 lines"),
        ("match" + " call" * 11, "2 to 10 policies"),
        ("train icfr --menu wide.toml", "over 5,000,000 nodes"),
    ],
)
def test_the_refusal_is_quick_and_names_the_limit(folder, command, cause):
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = run(*command.split(), cwd=folder, env=one_thread, under=CAPPED, status=2)
    assert cause in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (parse_json, lambda depth: "[" * depth + "]" * depth),
        (parse_json, lambda depth: '{"a":' * depth + '"[[["' + "}" * depth),
        (parse_toml, lambda depth: "a = " + "[" * (depth - 1) + '"[["' + "]" * (depth - 1)),
        (parse_toml, lambda depth: " . ".join(["'a.b'"] * depth) + " = 1"),
    ],
)
def test_nesting_is_read_up_to_its_limit_and_no_further(parse, text):
    assert parse(text(MAX_NESTING))
    with pytest.raises(TooDeep):
        parse(text(MAX_NESTING + 1))
