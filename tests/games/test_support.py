import gzip
import platform
import subprocess
import sys

import numpy as np
import pytest

from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.files import MAX_LINE_CHARACTERS, atomic_write, read_lines
from regretless.games.support.intervals import RunningMean, student_95


def test_intervals_match_scipy():
    stats = pytest.importorskip("scipy.stats")
    for degrees in (1, 4, 10, 11, 30, 1000):
        assert student_95(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=1e-3)
    samples = np.random.default_rng(0).normal(size=50)
    running = RunningMean.of(samples[:20])
    running.merge(RunningMean.of(samples[20:]))
    low, high = stats.t.interval(0.95, 49, samples.mean(), stats.sem(samples))
    assert (running.mean, running.ci95) == pytest.approx((samples.mean(), (high - low) / 2), 1e-4)


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    path = tmp_path / "kept"
    path.write_text("old")
    with pytest.raises(RegretlessError, match="No space left"), atomic_write(path) as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert [it.read_text() for it in tmp_path.iterdir()] == ["old"]


def test_an_endless_line_is_refused(tmp_path):
    path = tmp_path / "bomb.gz"
    path.write_bytes(gzip.compress(b"x" * 20 * MAX_LINE_CHARACTERS))
    with pytest.raises(BadInput, match="a line is over"):
        list(read_lines(path))


@pytest.mark.parametrize("encodings", [["utf-8"], ["cp1252"], ["utf-8", "cp1252", "utf-8-sig"]])
def test_an_accent_reads_the_same_late_in_a_long_file_and_in_joined_ones(tmp_path, encodings):
    path = tmp_path / "log"
    path.write_bytes((b"x" * 999 + b"\n") * 2000 + b"".join(map("Zoë\n".encode, encodings)))
    assert list(read_lines(path))[2000:] == ["Zoë\n"] * len(encodings)


FREEING_AROUND_A_KEPT_BLOCK = """
import sys, psutil
from regretless.games.support.allocator import return_large_blocks
b"x" * 30_000_000  # once this is freed, glibc takes smaller blocks from its heap
if sys.argv[1:]:
    return_large_blocks()
before = psutil.Process().memory_info().rss
kept = [b"x" * 6_000_000 for _ in range(9)][-1]
print((psutil.Process().memory_info().rss - before) // 10**6)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the allocator is not glibc's")
def test_large_blocks_go_back_to_the_system():
    command = [sys.executable, "-c", FREEING_AROUND_A_KEPT_BLOCK]
    usual, returning = (int(subprocess.check_output(command + it)) for it in ([], ["on"]))
    assert returning < 12 < usual
