"""The loop that every trainer shares: budgets, progress, checkpoints, resuming and Ctrl-C."""

import json
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from regretless.games.support.arrays import Array
from regretless.games.support.errors import BadInput
from regretless.policies.artefact import Artefact, peek_manifest

CHECKPOINT_SECONDS = 300.0
_MOST_CHECKPOINT_BYTES = 2**40


class Trainer(Protocol):
    iterations: int

    @property
    def settings(self) -> Mapping[str, Any]:
        """Plain JSON values. A run resumes only if they are all the same."""

    def advance(self, most: int) -> None:
        """Do a second or so of work: at least one iteration, and at most `most`."""

    def convergence(self) -> Mapping[str, float]:
        """Named measures of how far there is to go."""

    def state(self) -> Mapping[str, Array]:
        """All that is needed to go on, besides `iterations` and the settings."""

    def restore(self, arrays: Mapping[str, Array]) -> None: ...


class Budget(NamedTuple):
    """Training ends at the first limit reached. Work done before resuming counts."""

    iterations: float = math.inf
    minutes: float = math.inf
    core_minutes: float = math.inf


@dataclass
class Cost:
    iterations: int = 0
    seconds: float = 0.0
    core_seconds: float = 0.0  # of this process: a cluster's workers are not counted

    def share_of(self, budget: Budget) -> float:
        spent = (self.iterations, self.seconds / 60, self.core_seconds / 60)
        return max(used / limit for used, limit in zip(spent, budget, strict=True))


@dataclass
class Progress:
    cost: Cost = field(default_factory=Cost)
    share: float = 0.0
    convergence: Mapping[str, float] = field(default_factory=dict)
    interrupted: bool = False


def resume(trainer: Trainer, checkpoint: Path | None) -> Cost:
    """Load the checkpoint if there is one, and return what it had cost."""
    if checkpoint is None or not checkpoint.exists():
        return Cost()
    saved = Artefact.load(checkpoint, "checkpoint", _MOST_CHECKPOINT_BYTES)
    then, now = saved.manifest["settings"], json.loads(json.dumps(trainer.settings))
    # 0.1.0 knew a log by the model fitted to it, which today's fit does not repeat.
    if then.get("against", {}).pop("model", None):
        then["against"]["log"] = now.get("against", {}).get("log")
    if changes := list(_differences(then, now, "")):
        raise BadInput(
            f"{checkpoint} was trained with other settings ({'; '.join(changes)}): "
            "use the same ones, or another checkpoint"
        )
    cost = Cost(**saved.manifest["cost"])
    trainer.iterations = cost.iterations
    trainer.restore(saved.arrays)
    return cost


def saved_seed(checkpoint: Path, otherwise: int) -> int:
    """The seed of the run to resume, so that a command given no seed can simply be repeated."""
    if not checkpoint.exists():
        return otherwise
    return int(peek_manifest(checkpoint).get("settings", {}).get("seed", otherwise))


def _differences(then: Any, now: Any, name: str) -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            yield from _differences(then.get(key), now.get(key), f"{name} {key}".strip())
    elif then != now:
        yield f"{name} was {then}, is {now}"


def save_checkpoint(trainer: Trainer, cost: Cost, path: Path) -> None:
    manifest = {"settings": trainer.settings, "cost": asdict(cost)}
    Artefact("checkpoint", manifest, trainer.state()).save(path, compress=False, keep_old=False)
    for draft in path.parent.iterdir():  # left by a run that was killed while it wrote
        if draft.name.startswith(f".{path.name}.") and draft.suffix == ".part":
            draft.unlink(missing_ok=True)


def train(
    trainer: Trainer,
    budget: Budget,
    checkpoint: Path | None = None,
    report: Callable[[Progress], None] | None = None,
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
) -> Progress:
    """Resume, then train until the budget is spent or a signal asks to stop.

    If `advance` raises an error, the last checkpoint is left as it was. With no checkpoint, signals
    act as usual, so that half a run is never taken for a whole one.
    """
    progress = Progress(resume(trainer, checkpoint))
    cost, saved_at, measure_at = progress.cost, time.monotonic(), 0.0
    with _stop_requests(wanted=checkpoint is not None) as stop:
        while cost.share_of(budget) < 1 and not stop.is_set():
            wall, core = time.monotonic(), time.process_time()
            trainer.advance(int(min(budget.iterations - trainer.iterations, 2**62)))
            now = time.monotonic()
            cost.iterations = trainer.iterations
            cost.seconds += now - wall
            cost.core_seconds += time.process_time() - core
            progress.share = min(cost.share_of(budget), 1)
            if report is not None:
                if now >= measure_at:  # measuring may take a fiftieth of the time
                    progress.convergence = trainer.convergence()
                    measure_at = now + 50 * (time.monotonic() - now)
                report(progress)
            if checkpoint is not None and now - saved_at >= checkpoint_seconds:
                save_checkpoint(trainer, cost, checkpoint)
                saved_at = time.monotonic()
        if checkpoint is not None:
            save_checkpoint(trainer, cost, checkpoint)
    progress.interrupted = cost.share_of(budget) < 1
    progress.convergence = trainer.convergence()
    return progress


@contextmanager
def _stop_requests(wanted: bool) -> Iterator[threading.Event]:
    """Turn Ctrl-C and SIGTERM into a flag, so that training stops between steps."""
    stop = threading.Event()
    in_main = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if wanted and in_main else ()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
