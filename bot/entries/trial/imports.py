"""What a user's files import."""

import ast
import sys
from collections.abc import Iterator, Set
from contextlib import suppress
from pathlib import Path

from bot.entries.libraries import OUR_PACKAGES


def imported_by(folder: Path) -> set[str]:
    """The top-level modules that the code in `folder` cannot do without, its own left out."""
    scripts, found = list(folder.rglob("*.py")), set[str]()
    for script in scripts:
        with suppress(SyntaxError, ValueError, RecursionError):  # if it is used, playing will tell
            found.update(_imports(ast.parse(script.read_bytes())))
    own = {part for it in scripts for part in it.relative_to(folder).with_suffix("").parts}
    return found - own


def unavailable(imported: Set[str], libraries: Set[str]) -> set[str]:
    return set(imported) - sys.stdlib_module_names - set(OUR_PACKAGES) - set(libraries)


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
