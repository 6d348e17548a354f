"""What a user's files import."""

import ast
import sys
from collections.abc import Iterator, Set
from pathlib import Path

from regretless.games.support.product import NAME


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
