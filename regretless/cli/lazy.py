"""Command groups that import a command only when it is asked for, to keep start-up quick."""

import importlib
from collections.abc import Mapping
from typing import Any

import typer
from typer.core import TyperGroup


def lazy_group(modules: Mapping[str, str]) -> type[TyperGroup]:
    """A group whose commands are the `app` of these modules under `regretless.cli.commands`."""

    class LazyGroup(TyperGroup):
        def list_commands(self, ctx: Any) -> list[str]:
            return list(modules)

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            if cmd_name not in modules:
                return None
            module = importlib.import_module(f"regretless.cli.commands.{modules[cmd_name]}")
            command = typer.main.get_command(module.app)
            command.name = cmd_name
            return command

    return LazyGroup


def new_app(**settings: Any) -> typer.Typer:
    """The `app` of a command's module."""
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, **settings)
