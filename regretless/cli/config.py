"""Options from a TOML file with a table per command, and telling them from typed ones."""

from pathlib import Path
from typing import Any

from regretless.games.support.errors import BadInput
from regretless.games.support.files import with_home
from regretless.games.support.parsing import read_settings


def defaults_from(path: Path, ctx: Any) -> dict[str, Any]:
    """The file as defaults for the commands under `ctx`. A misspelt key is an error."""
    return _defaults(read_settings(path), ctx.command, ctx, f"{path}:")


def _defaults(table: dict[str, Any], command: Any, ctx: Any, where: str) -> dict[str, Any]:
    is_group = hasattr(command, "get_command")
    options = {flag.lstrip("-"): option for option in command.params for flag in option.opts}
    defaults: dict[str, Any] = {}
    for key, value in table.items():
        if is_group:
            inner = command.get_command(ctx, key)
            if inner is None or not isinstance(value, dict):
                known = ", ".join(command.list_commands(ctx))
                raise BadInput(f"{where} '{key}' must be the table of a command: {known}")
            defaults[key] = _defaults(value, inner, ctx, f"{where} {key}")
        elif option := options.get(key.replace("_", "-"), options.get(key)):
            defaults[option.name] = _as_typed(value, option.multiple or option.nargs == -1)
        else:
            raise BadInput(f"{where} has no option '{key}'; it has {', '.join(options)}")
    return defaults


def _as_typed(value: Any, repeatable: bool) -> Any:
    """As the shell would have passed it: `~` is the home folder, and one value makes a list."""
    if repeatable:
        return [_as_typed(it, False) for it in (value if isinstance(value, list) else [value])]
    return with_home(value) if isinstance(value, str) else value


def was_typed(ctx: Any, name: str) -> bool:
    """A config file may hold options that this run has no use for."""
    return bool(ctx.get_parameter_source(name).name == "COMMANDLINE")


def refuse_unused(ctx: Any, when: str, *names: str) -> None:
    """A typed option that would do nothing is more likely a mistake than a wish."""
    for name in names:
        if was_typed(ctx, name):
            raise BadInput(f"--{name.replace('_', '-')} has no meaning {when}")
