"""`entry.json`: what an entry plays, and how."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from regretless.games.policy import Policy
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import optional, required
from regretless.games.support.files import read_lines
from regretless.games.support.parsing import parse_object
from regretless.games.support.seeds import fresh_seed
from regretless.policies.registry import load_policy

Kind = Literal["acpc", "chipzen"]

FORMAT = 1
MANIFEST = "entry.json"
LIBRARIES = "lib"  # our packages, and for ACPC their dependencies
FILES = "files"  # the user's own, and the working folder while the entry plays


def working_folder(entry: Path) -> Path:
    """FILES may be empty, and then an archive may have dropped it."""
    return entry / FILES if (entry / FILES).is_dir() else entry


@dataclass(frozen=True, slots=True)
class Manifest:
    kind: Kind
    policy: str  # its paths are relative to FILES
    game: Game
    think: float | None = 0.0  # None: what suits the clock
    seed: int | None = None  # None: a new one for each match

    def save(self, folder: Path) -> None:
        fields = {"format": FORMAT, "kind": self.kind, "policy": self.policy}
        play = {"think": self.think, "seed": self.seed, "game": self.game.to_json()}
        (folder / MANIFEST).write_text(json.dumps(fields | play, indent=1) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        text = "".join(read_lines(path))
        try:
            data = parse_object(text, "it")
            if required(data, "format", int) != FORMAT:
                raise BadInput(f"it has format {data['format']}, and we read {FORMAT}")
            if data.get("kind") not in get_args(Kind):
                raise BadInput("its kind is unknown")
            game = Game.from_json(required(data, "game", dict))
            think, seed = optional(data, "think", float), optional(data, "seed", int)
            return cls(data["kind"], required(data, "policy", str), game, think, seed)
        except BadInput as error:
            raise BadInput(f"{path} does not describe an entry: {error}") from error

    def new_policy(self) -> Policy:
        return load_policy(self.policy)

    def match_seed(self) -> int:
        return fresh_seed() if self.seed is None else self.seed
