"""Options from a TOML file: a table per command, as in `[match]` or `[train.icfr]`."""

from pathlib import Path
from typing import Any

from games.support.errors import BadInput
from games.support.parsing import read_settings


def defaults_from(path: Path, ctx: Any) -> dict[str, Any]:
    """The file as defaults for the commands under `ctx`. A misspelt key is an error."""
    return _defaults(read_settings(path), ctx.command, ctx, f"{path}:")


def _defaults(table: dict[str, Any], command: Any, ctx: Any, where: str) -> dict[str, Any]:
    is_group = hasattr(command, "get_command")
    options = {flag.lstrip("-"): option.name for option in command.params for flag in option.opts}
    defaults: dict[str, Any] = {}
    for key, value in table.items():
        if is_group:
            inner = command.get_command(ctx, key)
            if inner is None or not isinstance(value, dict):
                known = ", ".join(command.list_commands(ctx))
                raise BadInput(f"{where} '{key}' must be the table of a command: {known}")
            defaults[key] = _defaults(value, inner, ctx, f"{where} {key}")
        elif name := options.get(key.replace("_", "-"), options.get(key)):
            defaults[name] = value
        else:
            raise BadInput(f"{where} has no option '{key}'; it has {', '.join(options)}")
    return defaults
