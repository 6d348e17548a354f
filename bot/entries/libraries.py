"""Copying code into an entry from the installed environment. Nothing is downloaded."""

import importlib.util
import re
import shutil
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from regretless.games.support.errors import BadInput
from regretless.games.support.product import NAME
from regretless.games.support.text import quoted

_PLAYING = ("adapters", "bot", "games", "policies", "replays")
_NEVER_PLAYS = ("policies/training", "bot/hosting", "bot/arena", "bot/study")
_NAME = re.compile(r"[A-Za-z0-9._-]+")


def copy_our_package(target: Path) -> None:
    """Part by part, since in a checkout they do not lie inside the package's folder."""
    for part in _PLAYING:
        source = _source_of(f"{NAME}.{part}").parent

        def unwanted(folder: str, names: list[str], root: Path = source.parent) -> list[str]:
            within = Path(folder).relative_to(root).as_posix()
            return [it for it in names if it == "__pycache__" or f"{within}/{it}" in _NEVER_PLAYS]

        shutil.copytree(source, target / NAME / part, ignore=unwanted)
    shutil.copy(_source_of(NAME), target / NAME)


def _source_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin)


def with_requirements(names: Iterable[str]) -> list[metadata.Distribution]:
    """These installed distributions, and whatever they require here."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [(name, True) for name in names]
    while waiting:
        name, required = waiting.pop(0)
        try:
            distribution = metadata.distribution(name)
        except (metadata.PackageNotFoundError, ValueError):
            if not required:
                continue
            raise BadInput(f"{quoted(name)} is not installed, so it cannot be copied") from None
        if distribution.name not in found:
            found[distribution.name] = distribution
            for requirement in distribution.requires or ():
                wanted, _, condition = requirement.partition(";")
                if "extra" not in condition and (match := _NAME.match(wanted)):
                    waiting.append((match[0], not condition))
    return list(found.values())


def copy_distribution(distribution: metadata.Distribution, target: Path) -> None:
    """Everything in site-packages but its own tests. The licence comes with the metadata."""
    if not distribution.files:
        raise BadInput(f"{distribution.name} does not list its files: install it with pip")
    for file in distribution.files:
        source = Path(file.locate())
        if not (file.is_absolute() or {"..", "tests"} & set(file.parts)) and source.is_file():
            (target / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, target / file)


def modules_of(distributions: Iterable[metadata.Distribution]) -> set[str]:
    """The top-level names that they make importable."""
    return {file.parts[0].partition(".")[0] for it in distributions for file in it.files or ()}
