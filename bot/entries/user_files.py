"""A user's policy, its files and what they import, on their way into an entry."""

import ast
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from regretless.adapters.venues.common.keys import KEY_VARIABLES, SHORTEST_KEY
from regretless.bot.entries.manifest import MANIFEST
from regretless.games.support.errors import BadInput
from regretless.games.support.product import NAME
from regretless.policies.registry import NAMED, split_options

MAX_FILES = 10_000
MAX_BYTES = 8 * 2**30
_KEY_FILES = ("chipzen.toml",)
_CHIPZEN_KEY = rb"cz_extbot_[A-Za-z0-9]{16}"
_CHUNK, _OVERLAP = 2**22, 2**12


@dataclass(frozen=True, slots=True)
class UserFiles:
    policy: str  # with its paths relative to `root`
    root: Path
    files: tuple[Path, ...]

    @classmethod
    def gather(cls, policy: str, includes: Sequence[Path]) -> "UserFiles":
        """What `policy` names or imports, and `includes`, keeping their places among themselves."""
        name, options = split_options(policy)
        script, colon, class_name = name.rpartition(":")
        if not script.endswith(".py"):
            script, colon, class_name = name, "", ""
        named = [it for it in options.values() if isinstance(it, str) and _is_file(it)]
        named += [] if name in NAMED else [script]
        given = [_absolute(path) for path in named] + [_absolute(path) for path in includes]
        given += neighbours(_absolute(script)) if class_name else []
        root = Path.cwd()
        if not all(path.is_relative_to(root) for path in given):
            root = Path(os.path.commonpath([it if it.is_dir() else it.parent for it in given]))

        def moved(value: object) -> object:
            return _absolute(str(value)).relative_to(root).as_posix() if value in named else value

        parts = [f"{key}={moved(value)}" for key, value in options.items()]
        spec = ",".join([f"{moved(script)}{colon}{class_name}", *parts])
        gathered = cls(spec, root, _within_limits(given))
        gathered._check_for_keys()
        return gathered

    def copy_to(self, target: Path) -> None:
        target.mkdir()
        for file in self.files:
            copy = target / file.relative_to(self.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)

    def _check_for_keys(self) -> None:
        values = [os.environ.get(variable, "").strip() for variable in KEY_VARIABLES]
        literal = [re.escape(os.fsencode(it)) for it in values if len(it) >= SHORTEST_KEY]
        patterns = [re.compile(it) for it in (_CHIPZEN_KEY, *literal)]
        if any(pattern.search(os.fsencode(self.policy)) for pattern in patterns):
            raise BadInput("the policy's options hold a key, which must not go into an entry")
        for file in self.files:
            if any(pattern.search(chunk) for chunk in _chunks(file) for pattern in patterns):
                raise BadInput(f"{file} holds a key, which must not go into an entry")


def _absolute(path: str | Path) -> Path:
    """Not `resolve`: a link is copied under its own name."""
    return Path(os.path.normpath(Path(path).absolute()))


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except (OSError, ValueError):  # an option that is too long or too odd to be a path
        return False


def _within_limits(paths: Sequence[Path]) -> tuple[Path, ...]:
    sizes: dict[Path, int] = {}
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise BadInput(f"cannot include {path}: no such file or folder")
        for file in _files_under(path) if path.is_dir() else [path]:
            sizes[file] = file.stat().st_size
            if len(sizes) > MAX_FILES:
                raise BadInput(f"cannot include {path}: an entry takes {MAX_FILES:,} files at most")
    if sum(sizes.values()) > MAX_BYTES:
        raise BadInput(f"the files to include come to more than {MAX_BYTES // 2**30} GB")
    return tuple(sizes)


def _files_under(folder: Path) -> Iterator[Path]:
    """Less hidden files such as .env, caches, virtual environments, entries and linked folders."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in (*_KEY_FILES, "__pycache__"):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not _is_generated(path):
            yield from _files_under(path)


def _is_generated(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in (MANIFEST, "pyvenv.cfg"))


def _chunks(file: Path) -> Iterator[bytes]:
    """Overlapping, so that nothing short can hide across a boundary."""
    with file.open("rb") as stream:
        chunk = b""
        while more := stream.read(_CHUNK):
            yield (chunk := chunk[-_OVERLAP:] + more)


def imported_by(folder: Path) -> set[str]:
    """The top-level modules that the code in `folder` cannot do without, its own left out."""
    scripts = list(folder.rglob("*.py"))
    found = {name for script in scripts for name in _imports_of(script)}
    own = {part for it in scripts for part in it.relative_to(folder).with_suffix("").parts}
    return found - own


def neighbours(script: Path) -> list[Path]:
    """The modules and packages beside `script` that it imports, directly or through them."""
    found = [script]
    for path in found:
        for file in path.rglob("*.py") if path.is_dir() else [path]:
            for name in sorted(unavailable(_imports_of(file), libraries=set())):
                places = (script.with_name(f"{name}.py"), script.with_name(name))
                found += [it for it in places if it.exists() and it not in found]
    return found[1:]


def unavailable(imported: Set[str], libraries: Set[str]) -> set[str]:
    return set(imported) - sys.stdlib_module_names - {NAME} - set(libraries)


def _imports_of(script: Path) -> set[str]:
    try:
        return set(_imports(ast.parse(script.read_bytes())))
    except (SyntaxError, ValueError, RecursionError):  # if the file is used, playing will tell
        return set()


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module.partition(".")[0]
    elif not _is_optional(node):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _is_optional(node: ast.AST) -> bool:
    if isinstance(node, ast.Try):
        caught = " ".join(ast.unparse(it.type) for it in node.handlers if it.type)
        return "ImportError" in caught or "ModuleNotFoundError" in caught
    return isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)
