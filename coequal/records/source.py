"""What deals are of. This travels from the records to their classes, and on to a schedule."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from regretless.coequal.records import holdem
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import optional, required

Kind = Literal["doudizhu", "holdem", "plain"]


@dataclass(frozen=True)
class Source:
    kind: Kind = "plain"
    game: Game | None = None  # the poker game that was simulated, where that is known
    seeded: bool = False  # whoever guesses the seed can make the same deals

    def key(self, text: str) -> str:
        """One spelling for a deal from a saved file, so that a repeat cannot hide."""
        return holdem.deal_key(holdem.parse_deal(text)) if self.kind == "holdem" else text

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "game": self.game and self.game.to_json(), "seeded": self.seeded}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Source":
        if data.get("kind") not in get_args(Kind):
            raise BadInput("the kind of its deals is unknown")
        stated = optional(data, "game", dict)
        game = None if stated is None else Game.from_json(stated)
        return cls(data["kind"], game, required(data, "seeded", bool))
