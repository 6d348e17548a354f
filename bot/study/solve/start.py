"""Where a solve starts, and how the user names the actions from there."""

import math
import re
from dataclasses import dataclass

from regretless.bot.study.lines import LineReader, in_big_blinds, seats_by_name
from regretless.games.positions import position_names
from regretless.games.record import Origin
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.policies.search.solver.solving import start_of_round

PLAYERS = ("oop", "ip")
_MOST_POTS_BEHIND = 1_000
_LETTERS = re.compile(r"(?:[fcx/]|[rb][0-9]{1,15}(?:\.[0-9]{1,15})?)*")
_LETTER = re.compile(r"[fcx]|[rb][0-9.]+")


@dataclass(frozen=True)
class Start:
    root: Betting  # with two players left
    units: Origin  # of amounts in words
    scale: int = 1  # chips to each unit of an action in letters, and of JSON
    seated: bool = False  # whether it comes from a real hand, whose players have positions

    @classmethod
    def of_pot(cls, cards: int, pot: float, behind: float, depth: float = math.inf) -> "Start":
        """Small amounts, such as big blinds, are taken to the hundredth.

        `depth` is that of the stacks when the hand began, in big blinds. It sets the least bet.
        """
        if not (0.01 <= pot <= 1e12 and 0.01 <= behind <= _MOST_POTS_BEHIND * pot):
            raise BadInput("--pot and --behind must be above 0, with at most 1,000 pots behind")
        scale = 1 if pot >= 100 and pot % 1 == behind % 1 == 0 else 100
        pot, behind = round(pot * scale), round(behind * scale)
        big_blind = max(round(min((pot / 2 + behind) / depth, pot / 2)), 1)
        root = start_of_round(tuple(range(cards)), pot, behind, big_blind)
        return cls(root, Origin(chips_per_unit=scale), scale)

    @classmethod
    def of_hand(cls, betting: Betting) -> "Start":
        """The start of the street, or the moment in it when two players were left."""
        game = betting.game
        if not (game.is_holdem and betting.round):
            raise BadInput("solve starts at a flop, turn or river of hold'em: try advise")
        if len(betting.unfolded) > 2:
            raise BadInput(f"{len(betting.unfolded)} players are left, and solve takes two")
        states = [*(before for before, _ in betting.steps()), betting]
        root = next(it for it in states if it.round == betting.round and len(it.unfolded) == 2)
        return cls(root, in_big_blinds(game), seated=True)

    def player(self, betting: Betting) -> int:
        """Of the one to act: 0 out of position, 1 in position."""
        return self.root.unfolded.index(betting.actor)

    def name(self, player: int) -> str:
        seats = position_names(self.root.game.players)
        return seats[self.root.unfolded[player]] if self.seated else PLAYERS[player].upper()

    @property
    def reader(self) -> LineReader:
        seats = dict(zip(("OOP", "IP"), self.root.unfolded, strict=True))
        table = seats_by_name(self.root.game.players) if self.seated else {}
        return LineReader(seats | table, self.units)

    def steps_to(self, betting: Betting) -> list[tuple[Betting, Action]]:
        return betting.steps()[len(self.root.steps()) :]

    def amount(self, chips: float) -> float:
        return chips if self.scale == 1 else chips / self.scale

    def spell(self, action: Action) -> str:
        """A raise is to a total counted from the start of the spot."""
        total = f"{self.amount(action.to - self.root.round_base):.2f}".rstrip("0").rstrip(".")
        return f"r{total}" if action.kind == "r" else action.kind

    def spell_line(self, betting: Betting) -> str:
        return "".join(
            self.spell(action) + "/" * (before.after(action).round > before.round)
            for before, action in self.steps_to(betting)
        )

    def play(self, betting: Betting, text: str, source: str) -> Betting:
        """Actions in words, or in letters such as `cr743`, up to somebody's turn."""
        if _LETTERS.fullmatch(letters := "".join(text.replace(",", "").split())):
            for token in _LETTER.finditer(letters):
                betting = betting.after(self._read(betting, token[0], source))
        else:
            betting = self.reader.play(betting, text, source)
        if betting.finished:
            raise BadInput(f"after {source} {quoted(text)} nobody is left to act")
        return betting

    def action(self, betting: Betting, text: str, source: str) -> Action:
        if _LETTER.fullmatch(text) and _LETTERS.fullmatch(text):
            return self._read(betting, text, source)
        try:
            return self.reader.action(betting, text)
        except BadInput as error:
            raise BadInput(f"{source}, in {quoted(text)}: {error}") from None

    def _read(self, betting: Betting, token: str, source: str) -> Action:
        action = FOLD if token == "f" else CALL
        if token[1:]:
            action = raise_to(self.root.round_base + round(float(token[1:]) * self.scale))
        if problem := betting.refusal(action):
            if action.kind == "r" and betting.max_raise:
                least, most = map(self.spell, map(raise_to, (betting.min_raise, betting.max_raise)))
                problem = f"counted from the start of the spot, a raise is from {least} to {most}"
            raise BadInput(f"{source}, in {quoted(token)}: {problem}")
        return action
