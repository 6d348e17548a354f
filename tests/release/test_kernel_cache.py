"""No damage to numba's cache fails a kernel, and compiling is never silent."""

import logging
import runpy
import subprocess
import sys

import numba
import pytest

from regretless.games.support import kernel_cache

SOURCE = """
from regretless.games.support.jit import kernel

@kernel
def double(number):
    return 2 * number
"""
CALLER = """
from regretless.games.support.jit import kernel
from regretless_callee import double

@kernel
def call(number):
    return double(number)

print(call(7))
"""


def with_damaged_code(data):
    at = data.index(b"\x7fELF") + 64
    return data[:at] + bytes(64) + data[at + 64 :]


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Calls the kernel as a new process would, and says whether it had to be compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "doubling.py").write_text(SOURCE)

    def call():
        double = runpy.run_path(tmp_path / "doubling.py", run_name=__name__)["double"]
        assert double(21) == 42
        return not double.stats.cache_hits

    return call


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("nbi", lambda data: b""),
        ("nbi", lambda data: data[:-20]),
        ("nbc", lambda data: b""),
        ("nbc", lambda data: bytes(len(data))),
        ("nbc", with_damaged_code),
    ],
)
def test_a_damaged_file_is_rebuilt_once(tmp_path, compiles, suffix, damage):
    assert [compiles(), compiles()] == [True, False]
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_cannot_be_written_only_costs_time(tmp_path, compiles, suffix):
    compiles()
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir()
    assert compiles()


def test_a_change_to_a_callee_in_another_file_is_noticed(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    for factor in (2, 3):
        (tmp_path / "regretless_callee.py").write_text(SOURCE.replace("2 *", f"{factor} *"))
        answer = subprocess.check_output([sys.executable, "-B", tmp_path / "caller.py"])
        assert int(answer) == 7 * factor
    assert list(tmp_path.rglob("caller.*.nbc"))


def test_compiling_is_logged_and_loading_is_not(compiles, caplog, monkeypatch):
    later = kernel_cache.time.monotonic() + 60
    monkeypatch.setattr(kernel_cache.time, "monotonic", lambda: later)
    caplog.set_level(logging.INFO, "regretless")
    compiles()
    later += 60
    compiles()
    assert caplog.messages == ["compiling kernels for their first use"]
