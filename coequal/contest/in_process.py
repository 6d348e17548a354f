"""A contest between policies: each plays the house on its own deals of a schedule."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from regretless.bot.arena.entrants import Entrant, distinct_names, entrant_of, make_quietly
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.workers import Workers
from regretless.bot.fallbacks import FallbackCount
from regretless.coequal.contest.ranking import Standing, standings
from regretless.coequal.contest.schedule import Schedule
from regretless.coequal.records.holdem import parse_deal
from regretless.games.record import HandRecord, HandSink
from regretless.games.rules.deals import Deal
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import derive

HOUSE = "house"


class _Sitting(NamedTuple):
    big_blinds: list[float]  # by hand
    fallbacks: FallbackCount
    house_fallbacks: FallbackCount
    hands: list[HandRecord]


class ContestResult(NamedTuple):
    contest: "Contest"
    standings: list[Standing]  # in the order of the policies
    fallback_counts: list[FallbackCount]  # likewise, and then the house's in each sitting

    def to_json(self) -> dict[str, Any]:
        contest = self.contest
        by_policy = zip(contest.policies, self.standings, self.fallback_counts, strict=False)
        return {
            "game": contest.game.describe(),
            "seed": contest.seed,
            "against": contest.house,
            "hands": sum(standing.hands for standing in self.standings),
            "fallbacks": sum(count.fallbacks for count in self.fallback_counts),
            "results": [
                {"policy": policy, **standing._asdict(), "fallbacks": count.fallbacks}
                for policy, standing, count in by_policy
            ],
        }


@dataclass(frozen=True)
class Contest:
    schedule: Schedule
    game: Game
    policies: Sequence[str]  # they take the schedule's contestants in order
    house: str
    seed: int
    think: float | None = 0.0

    def __post_init__(self) -> None:
        if len(self.policies) > (places := len(self.schedule.contestants)):
            raise BadInput(f"the schedule has {places} contestants, not {len(self.policies)}")

    def run(
        self,
        workers: Workers | None = None,
        sink: HandSink | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> ContestResult:
        entrants = [entrant_of(policy) for policy in self.policies]
        for entrant in entrants:  # so that a misspelt one is found before the others have played
            make_quietly(entrant).close()
        names = list(self.schedule.contestants)[: len(entrants)]
        seated = map(Entrant, distinct_names(entrants), [entrant.make for entrant in entrants])
        matches = map(self._match, names, seated)
        sittings: list[_Sitting] = []
        with closing((workers or Workers()).map(partial(_sit, sink is not None), matches)) as done:
            for sitting in done:
                if sink:
                    for hand in sitting.hands:
                        sink(hand)
                sittings.append(sitting._replace(hands=[]))
                if progress:
                    progress(len(sittings))
        won = [dict(enumerate(sitting.big_blinds)) for sitting in sittings]
        return ContestResult(
            self,
            standings(self.schedule, dict(zip(names, won, strict=True))),
            [it.fallbacks for it in sittings] + [it.house_fallbacks for it in sittings],
        )

    def _match(self, name: str, entrant: Entrant) -> Match:
        """In one unbroken match the second policy has the first button, as a schedule wants.

        All-ins are paid as dealt, not by equity: a deal's class already allows for its river.
        """
        hands = self.schedule.contestants[name]
        return Match(
            self.game,
            (Entrant(HOUSE, entrant_of(self.house).make), entrant),
            len(hands),
            derive(self.seed, "contest", name),
            self.think,
            match_hands=len(hands),
            duplicate=False,
            equity=False,
            deals=partial(_scheduled_deal, [hand.deal for hand in hands]),
        )


def _scheduled_deal(keys: Sequence[str], _game: Game, _seed: int, index: int, _turn: int) -> Deal:
    return parse_deal(keys[index])


def _sit(keep_hands: bool, match: Match) -> _Sitting:
    hands: list[HandRecord] = []
    result = run_match(match, sink=hands.append if keep_hands else None)
    house_fallbacks, fallbacks = result.fallback_counts
    return _Sitting((result.net[:, 0, 1] / 1000).tolist(), fallbacks, house_fallbacks, hands)
