"""What `startme.sh` runs, with the arguments FOLDER HOST PORT and any others, which are ignored."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

from regretless.adapters.acpc.client import AcpcTable
from regretless.bot.entries.manifest import Manifest, working_folder
from regretless.bot.entries.running.output import run_and_report
from regretless.bot.session.report import Report
from regretless.bot.session.session import Session
from regretless.games.support.errors import BadInput

_WRITABLE_PLACES = ("HOME", "TMPDIR", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "XDG_DATA_HOME")


def play(arguments: list[str]) -> Report:
    folder, host, port, *_ = *arguments, "", ""
    if not (host and port.isdecimal() and 0 < int(port) < 2**16):
        raise BadInput("give the dealer's address: ./startme.sh IP PORT")
    entry = Manifest.load(Path(folder))
    _confine_writing()
    os.chdir(working_folder(Path(folder)))
    table, seed = AcpcTable(host, int(port), entry.game), entry.match_seed()
    session = Session([table], entry.new_policy, name=entry.policy, seed=seed, think=entry.think)
    return session.run_blocking()


def _confine_writing() -> None:
    """Registered first, the folder's removal comes last, after a compiling child is ended."""
    try:
        scratch = tempfile.mkdtemp(prefix="regretless-")
    except OSError:  # nowhere to write, which only costs numba its cache
        return
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    os.environ.update(dict.fromkeys(_WRITABLE_PLACES, scratch))


if __name__ == "__main__":
    sys.exit(run_and_report(lambda: play(sys.argv[1:])))
