"""From a POLICY on the command line to an instance."""

import hashlib
import importlib
import importlib.util
import inspect
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from regretless.games.policy import Policy
from regretless.games.support.errors import USER_FAULTS, BadInput, RegretlessError, describe_fault
from regretless.games.support.files import with_home
from regretless.games.support.text import quoted
from regretless.policies.artefact import load_shared

# Imported on demand, so that a policy pays only for what it uses.
NAMED = {
    "agent": "regretless.policies.agent:Agent",
    "blueprint": "regretless.policies.blueprint.policy:BlueprintPolicy",
    "search": "regretless.policies.search.policy:SearchPolicy",
    "thresholds": "regretless.policies.agent:ThresholdsPolicy",
    "fold": "regretless.policies.sparring.baselines:AlwaysFold",
    "call": "regretless.policies.sparring.baselines:AlwaysCall",
    "raise": "regretless.policies.sparring.baselines:AlwaysRaise",
    "random": "regretless.policies.sparring.baselines:RandomPlayer",
    "loose-aggressive": "regretless.policies.sparring.types:LooseAggressive",
    "loose-passive": "regretless.policies.sparring.types:LoosePassive",
    "tight-aggressive": "regretless.policies.sparring.types:TightAggressive",
    "tight-passive": "regretless.policies.sparring.types:TightPassive",
}

# By an artefact's kind: what makes a policy from the artefact, its path and the options.
FROM_ARTEFACT = {
    "blueprint": "regretless.policies.blueprint.policy:from_artefact",
    "network": "regretless.policies.network.policy:from_artefact",
    "clone": "regretless.policies.sparring.clone:from_artefact",
}


def load_policy(spec: str | Path, /, **options: Any) -> Policy:
    """A new policy from a name, an artefact's path or `file.py:Class`.

    Options become arguments of its class, and may follow commas: `agent,exploit=0`.
    """
    name, written = split_options(str(spec))
    options = written | options
    file, _, class_name = name.rpartition(":")
    if name in NAMED:
        return _construct(name, _imported(NAMED[name]), (), options)
    if file.endswith(".py"):
        return _construct(name, _users_class(Path(file), class_name), (), options)
    if name.endswith(".py"):
        raise BadInput(f"name the class too, as in {name}:MyPolicy")
    if name.endswith(".npz") or Path(name).is_file():
        artefact = load_shared(Path(name))
        if artefact.kind not in FROM_ARTEFACT:
            raise BadInput(f"{name} is an artefact of kind '{artefact.kind}', which cannot play")
        maker = _imported(FROM_ARTEFACT[artefact.kind])
        return _construct(name, maker, (artefact, Path(name)), options)
    raise BadInput(
        f"unknown policy {quoted(name, 200)}: give one of {', '.join(NAMED)}, "
        "the path of an artefact, or file.py:Class"
    )


def split_options(spec: str) -> tuple[str, dict[str, Any]]:
    """The name, and the `key=value` options that follow it. A path may itself hold commas."""
    parts, options = spec.split(","), dict[str, Any]()
    while len(parts) > 1 and "=" in parts[-1]:
        key, _, value = parts.pop().partition("=")
        options.setdefault(key.strip().replace("-", "_"), _typed(value.strip()))
    return ",".join(parts).strip(), options


def _typed(text: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return int(text)
    except ValueError:
        try:
            return float(text) if math.isfinite(float(text)) else text
        except ValueError:
            return with_home(text)


def _imported(address: str) -> Callable[..., Policy]:
    module, _, name = address.partition(":")
    maker: Callable[..., Policy] = getattr(importlib.import_module(module), name)
    return maker


def _users_class(path: Path, class_name: str) -> Callable[..., Policy]:
    if not path.is_file():
        raise BadInput(f"cannot read {path}: no such file")
    path = path.resolve()
    # Two entrants may each have a bot.py.
    name = f"regretless_user_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None and spec.loader is not None
        if str(path.parent) not in sys.path:
            sys.path.insert(0, str(path.parent))  # as Python does for a script
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except USER_FAULTS as error:
            del sys.modules[name]
            raise BadInput(f"{path} failed to load: {describe_fault(error)}") from error
    found = getattr(sys.modules[name], class_name, None)
    if not (inspect.isclass(found) and issubclass(found, Policy)):
        raise BadInput(f"{path} has no subclass of regretless.Policy called {quoted(class_name)}")
    return found


def _construct(
    name: str, maker: Callable[..., Policy], arguments: tuple[Any, ...], options: dict[str, Any]
) -> Policy:
    signature = inspect.signature(maker)
    try:
        signature.bind(*arguments, **options)
    except TypeError as error:
        known = ", ".join(list(signature.parameters)[len(arguments) :]) or "none"
        raise BadInput(f"policy {name}: {error}; its options are: {known}") from error
    try:
        return maker(*arguments, **options)
    except RegretlessError:
        raise
    except USER_FAULTS as error:
        raise BadInput(f"policy {name} failed to start: {describe_fault(error)}") from error
