"""Who takes part. An entrant is a recipe, so that any worker can make its own fresh policy."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from regretless.games.notation.json_hands import MAX_NAME
from regretless.games.policy import Policy
from regretless.games.rules.game import MAX_SEATS
from regretless.games.support.errors import BadInput
from regretless.policies.registry import NAMED, load_policy, split_options

EXEC_PREFIX = "exec:"


class Entrant(NamedTuple):
    name: str
    make: Callable[[], Policy]  # must pickle, to reach a worker


Player = str | Path | Entrant | Policy | type[Policy]


def entrant_of(policy: Player) -> Entrant:
    """Paths are made absolute, since a cluster's workers run in folders of their own."""
    if isinstance(policy, Entrant):
        return policy
    if isinstance(policy, Policy):
        return Entrant(type(policy).__name__, partial(deepcopy, policy))
    if isinstance(policy, type) and issubclass(policy, Policy):
        return Entrant(policy.__name__, policy)
    if not isinstance(policy, str | Path):
        kind = type(policy).__name__
        raise BadInput(f"a policy is a name, a file, a Policy class or an instance, not {kind}")
    policy = str(policy)
    if policy.startswith(EXEC_PREFIX):
        from regretless.bot.arena.outside import OutsideBot

        return Entrant(policy, partial(OutsideBot, policy.removeprefix(EXEC_PREFIX), Path.cwd()))
    name, options = split_options(policy)
    file, _, class_name = name.rpartition(":")
    if file.endswith(".py"):
        name = f"{_anchored(file)}:{class_name}"
    anchored = {key: _anchored(value) for key, value in options.items()}
    return Entrant(policy, partial(load_policy, _anchored(name), **anchored))


def _anchored(value: Any) -> Any:
    try:
        is_file = isinstance(value, str) and value not in NAMED and Path(value).is_file()
    except OSError:  # too long to be a path
        return value
    return str(Path(value).absolute()) if is_file else value


def make_quietly(entrant: Entrant) -> Policy:
    """An instance that never plays. What it prints must not get among the results."""
    with redirect_stdout(sys.stderr):
        return entrant.make()


def copy_numbers(entrants: Iterable[Entrant]) -> list[int]:
    """1 for the first entrant of each name, 2 for the second, and so on."""
    seen, numbers = Counter[str](), []
    for entrant in entrants:
        seen[entrant.name] += 1
        numbers.append(seen[entrant.name])
    return numbers


def distinct_names(entrants: Sequence[Entrant]) -> list[str]:
    """A policy that enters twice is `call` and `call#2`."""
    short = [entrant._replace(name=_fit_for_a_log(entrant.name)) for entrant in entrants]
    return [
        entrant.name if copy == 1 else f"{entrant.name}#{copy}"
        for entrant, copy in zip(short, copy_numbers(short), strict=True)
    ]


def _fit_for_a_log(name: str) -> str:
    """The end of a long path or command says the most."""
    room = MAX_NAME - len("#1000")
    return name if len(name) <= room else f"…{name[1 - room :]}"


def check_table_size(policies: int) -> None:
    if not 2 <= policies <= MAX_SEATS:
        raise BadInput(f"a match needs 2 to {MAX_SEATS} policies, not {policies}")
