"""Playing an entry, and holding what it does against its venue's limits."""

import re
import tempfile
from pathlib import Path

from regretless.bot.entries.building import Order
from regretless.bot.entries.libraries import modules_of
from regretless.bot.entries.manifest import FILES
from regretless.bot.entries.trial.acpc import play_acpc
from regretless.bot.entries.trial.chipzen import play_chipzen
from regretless.bot.entries.trial.process import Trial
from regretless.bot.entries.user_files import imported_by, unavailable
from regretless.games.support.errors import RegretlessError

CHIPZEN_MEMORY_MB = 256
CHIPZEN_START_SECONDS = 10
CHIPZEN_SIZE_MB = 200
_CHIPZEN_BASE_MB = 110  # a rough allowance for Python on Alpine and numpy


def try_entry(order: Order, folder: Path, hands: int, seed: int) -> Trial:
    folder, distributions = folder.resolve(), order.distributions()
    try:
        before = _listing(folder)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            if order.kind == "acpc":
                trial = play_acpc(folder, Path(scratch), hands, seed)
            else:
                trial = play_chipzen(folder, Path(scratch), hands, seed, distributions)
        written = sorted(path for path, it in _listing(folder).items() if before.get(path) != it)
    except OSError as error:
        raise RegretlessError(f"cannot try the entry: {error.strerror or error}") from error
    trial.size_mb = round(sum(size for size, _ in before.values()) / 1e6, 1)
    if trial.hands < hands:
        trial.problems.append(f"it played {trial.hands} of the {hands} hands")
    if written:
        trial.problems.append(f"it wrote {written[0].relative_to(folder)} in its own folder")
    imported = imported_by(folder / FILES)
    missing = unavailable(imported, modules_of(distributions))
    missing |= set(re.findall(r"No module named '([\w.]+)'", trial.logs))
    trial.forbidden_imports = sorted(missing)
    if missing:
        cure = "bring an installed library with --with, and a file of yours with --include"
        trial.problems.insert(0, f"it cannot import {', '.join(sorted(missing))}: {cure}")
    trial.problems = list(dict.fromkeys(trial.problems))
    if order.kind == "chipzen":
        _apply_chipzens_limits(trial, imported)
    return trial


def _apply_chipzens_limits(trial: Trial, imported: set[str]) -> None:
    from chipzen.validate import BLOCKED_MODULES

    if blocked := sorted(imported & BLOCKED_MODULES):
        trial.forbidden_imports += blocked
        trial.warnings.append(f"Chipzen's sandbox may refuse {', '.join(blocked)}")
    if trial.peak_memory_mb > CHIPZEN_MEMORY_MB:
        trial.problems.append(f"it needs more than Chipzen's {CHIPZEN_MEMORY_MB} MB of memory")
    if trial.size_mb > CHIPZEN_SIZE_MB:
        trial.problems.append(f"it is larger than Chipzen's limit of {CHIPZEN_SIZE_MB} MB")
    elif trial.size_mb + _CHIPZEN_BASE_MB > CHIPZEN_SIZE_MB:
        trial.warnings.append(f"its image may pass Chipzen's limit of {CHIPZEN_SIZE_MB} MB")
    if (trial.ready_seconds or 0) > CHIPZEN_START_SECONDS:
        trial.warnings.append(f"Chipzen's review allows {CHIPZEN_START_SECONDS} s to start")


def _listing(folder: Path) -> dict[Path, tuple[int, int]]:
    """Each file's size and time of writing."""
    found = ((path, path.stat()) for path in folder.rglob("*") if path.is_file())
    return {path: (status.st_size, status.st_mtime_ns) for path, status in found}
