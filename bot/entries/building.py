"""Writing an entry's folder."""

import re
import shlex
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from regretless.bot.entries.libraries import copy_distribution, copy_our_package, with_requirements
from regretless.bot.entries.manifest import FILES, LIBRARIES, MANIFEST, Kind, Manifest
from regretless.bot.entries.user_files import UserFiles
from regretless.games.rules.game import Game
from regretless.games.rules.presets import holdem
from regretless.games.support.errors import BadInput, RegretlessError, blaming
from regretless.games.support.files import move_aside
from regretless.policies.registry import load_policy

CHIPZEN_ALLOWS = ("chipzen-bot", "numpy", "scipy", "websockets")
_CHIPZEN_SEATS = 6
_TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True, slots=True)
class Order:
    kind: Kind
    policy: str
    game: Game
    includes: tuple[Path, ...] = ()
    libraries: tuple[str, ...] = ()  # distributions that the user's policy imports
    lean: bool = False
    think: float | None = None
    seed: int | None = None

    @property
    def searches(self) -> bool:
        """Search needs numba."""
        return self.kind == "acpc" and not self.lean

    def distributions(self) -> list[metadata.Distribution]:
        """What the entry may import besides our package and the standard library."""
        if self.kind == "acpc":
            return with_requirements(["numpy", *["numba"] * self.searches, *self.libraries])
        if refused := [it for it in self.libraries if it.lower() not in CHIPZEN_ALLOWS]:
            raise BadInput(f"Chipzen allows only {', '.join(CHIPZEN_ALLOWS)}, not {refused[0]}")
        return with_requirements(["chipzen-bot", "numpy", "websockets", *self.libraries])


def build_entry(order: Order, out: Path, replace: bool = False) -> None:
    """The folder appears whole or not at all."""
    if order.think and not order.searches:
        raise BadInput("--think needs numba, which neither a lean entry nor Chipzen's has")
    game = order.game if order.kind == "acpc" else _as_chipzen_deals(order.game)
    distributions, think = order.distributions(), order.think if order.searches else 0.0
    try:
        _check_vacant(out, replace)
        _check_plays(order.policy, game)
        files = UserFiles.gather(order.policy, order.includes)
        if any(file.resolve().is_relative_to(out.resolve()) for file in files.files):
            raise BadInput(f"{out} holds the policy's own files, so it cannot be replaced")
        manifest = Manifest(order.kind, files.policy, game, think, order.seed)
        with _new_folder(out.resolve()) as folder:
            manifest.save(folder)
            files.copy_to(folder / FILES)
            copy_our_package(folder / LIBRARIES)
            for distribution in distributions if order.kind == "acpc" else ():
                copy_distribution(distribution, folder / LIBRARIES)
            _fill_in_templates(manifest, distributions, folder)
    except OSError as error:
        why = f"{error.strerror}: {error.filename}" if error.filename else str(error)[:200]
        raise RegretlessError(f"cannot write the entry {out}: {why}") from error


def _as_chipzen_deals(game: Game) -> Game:
    if game.limit or not game.is_holdem or game.players > _CHIPZEN_SEATS:
        raise BadInput(f"Chipzen deals no-limit hold'em for 2 to 6, not {game.describe()}")
    return holdem([10_000] * game.players, 50, 100)


def _check_plays(spec: str, game: Game) -> None:
    policy = load_policy(spec)
    with blaming(spec, "prepare"):
        policy.prepare(game)
    with blaming(spec, "close"):
        policy.close()


def _check_vacant(out: Path, replace: bool) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / MANIFEST).is_file():
        raise BadInput(f"{out} exists and is not an entry: give --out a new folder")
    if not replace:
        raise BadInput(f"{out} already holds an entry: add --force to move it aside")
    Manifest.load(out)


@contextmanager
def _new_folder(out: Path) -> Iterator[Path]:
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as drafts:
        new = Path(drafts, "new")
        new.mkdir()
        yield new
        move_aside(out)
        if out.exists():  # and empty
            out.rmdir()
        new.rename(out)


def _fill_in_templates(
    manifest: Manifest, distributions: list[metadata.Distribution], folder: Path
) -> None:
    values = {
        "policy": manifest.policy,
        "game": manifest.game.describe(),
        "python_version": sysconfig.get_python_version(),
        "python_tag": sys.implementation.cache_tag,
        "python_path": shlex.quote(str(Path(sys.executable).resolve())),
        "platform": sysconfig.get_platform(),
        "libraries": ", ".join(f"{it.name} {it.version}" for it in distributions),
        "requirements": "\n".join(f"{it.name}=={it.version}" for it in distributions),
    }
    for template in (_TEMPLATES / manifest.kind).iterdir():
        text = re.sub(r"@(\w+)", lambda mark: values[mark[1]], template.read_text("utf-8"))
        written = folder / template.name.removesuffix(".in")
        written.write_text(text, "utf-8", newline="\n")
        written.chmod(0o755 if written.suffix == ".sh" else 0o644)
