"""Reviewing one player's hands: a verdict on each decision, and where the losses lie."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from regretless.bot.arena.workers import Workers
from regretless.bot.study.judge import SOUND, Judge
from regretless.bot.study.verdicts import Verdict
from regretless.games.policy import Policy
from regretless.games.positions import POSITION_ORDER
from regretless.games.record import HandRecord
from regretless.games.support.errors import USER_FAULTS, BadInput, blaming, describe_fault
from regretless.games.support.text import quoted

TOP = 20
_REASONS_KEPT = 10
_HANDS_TO_START_A_CORE = 20
_LOSS_WITHOUT_VALUES = 0.1  # of the pot: used only to rank


@dataclass(repr=False)
class Review:
    player: str
    against: str
    top: int
    hands: int = 0
    verdicts: list[Verdict] = field(default_factory=list)  # in the order of play
    left_out: Counter[str] = field(default_factory=Counter)  # hands, by reason

    @property
    def bb_per_100(self) -> float:
        """What the mistakes cost, in big blinds per 100 hands."""
        return 100 * sum(it.loss or 0 for it in self.verdicts) / max(self.hands, 1)

    @property
    def spots(self) -> list[Verdict]:
        """The `top` mistakes, the costliest first."""
        mistakes = [it for it in self.verdicts if it.disagrees]
        return sorted(mistakes, key=_severity, reverse=True)[: self.top]

    def rows(self) -> list[dict[str, Any]]:
        """One for each decision."""
        return [verdict.row() for verdict in self.verdicts]

    def to_json(self) -> dict[str, Any]:
        in_order = sorted(self.verdicts, key=lambda it: POSITION_ORDER.index(it.position))
        in_order.sort(key=lambda it: it.view.round)
        return {
            "player": self.player,
            "against": self.against,
            "hands": self.hands,
            **_totals(self.verdicts),
            "bb_per_100": self.bb_per_100,
            "left_out": dict(self.left_out),
            "groups": _totals_by("position", in_order),
            "kinds": sorted(_totals_by("kind", in_order), key=lambda it: -(it["ev_loss_bb"] or 0)),
            "spots": [spot.to_json() for spot in self.spots],
        }

    def __repr__(self) -> str:
        cost = f"{self.bb_per_100:.1f} bb lost per 100 hands"
        return f"<Review of {self.player} against {self.against}: {cost}, in {self.hands:,}>"


def _severity(verdict: Verdict) -> float:
    pot = verdict.view.pot / verdict.view.game.big_blind
    return _LOSS_WITHOUT_VALUES * pot if verdict.loss is None else verdict.loss


def _totals(verdicts: list[Verdict]) -> dict[str, Any]:
    mistakes = [it for it in verdicts if it.disagrees]
    valued = [it for it in mistakes if it.loss is not None]
    return {
        "decisions": len(verdicts),
        "disagreements": len(mistakes),
        "ev_loss_bb": sum(it.loss or 0 for it in valued) if valued else None,
        "estimate": not all(it.solved for it in valued),
    }


def _totals_by(key: str, verdicts: list[Verdict]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[verdict.street, getattr(verdict, key)].append(verdict)
    return [{"street": street, key: name, **_totals(it)} for (street, name), it in groups.items()]


def review(
    hands: Iterable[HandRecord],
    player: str,
    policy: str | Path | Policy = SOUND,
    *,
    think: float | None = None,
    seed: int = 0,
    top: int = TOP,
    jobs: int = 1,
    progress: Callable[[int], None] = lambda _: None,
) -> Review:
    """Judge each decision of `player`, by default against sound play, which can use many cores."""
    if not (played := [hand for hand in hands if player in hand.names]):
        raise BadInput(f"no hand has a player called {quoted(player)}")
    judge = Judge(policy, think, seed)
    result = Review(player, judge.against, top)
    jobs = min(jobs, len(played) // _HANDS_TO_START_A_CORE)
    with ExitStack() as stack:
        if judge.policy is not policy:
            stack.callback(blaming(str(policy), "close")(judge.policy.close))
        outcomes: Iterator[list[Verdict] | str] = map(partial(_outcome, judge, player), played)
        if jobs > 1 and judge.sound and isinstance(policy, str):
            work = partial(_outcome_on_a_core, (policy, think, seed), player)
            outcomes = stack.enter_context(closing(Workers(jobs).map(work, played)))
        for done, (hand, outcome) in enumerate(zip(played, outcomes, strict=True), 1):
            if isinstance(outcome, str):
                known = outcome in result.left_out or len(result.left_out) < _REASONS_KEPT
                result.left_out[outcome if known else "other reasons"] += 1
            else:
                result.hands += 1
                result.verdicts += [verdict._replace(hand=hand) for verdict in outcome]
            progress(done)
    return result


def _outcome(judge: Judge, player: str, hand: HandRecord) -> list[Verdict] | str:
    """Or else why the hand is left out."""
    try:
        return judge.verdicts(hand, player, in_full=False)
    except USER_FAULTS as error:
        return str(error) if isinstance(error, BadInput) else describe_fault(error)
    finally:
        judge.observe(hand, player)


_judge_of_this_core = lru_cache(maxsize=1)(Judge)


def _outcome_on_a_core(
    settings: tuple[str, float | None, int], player: str, hand: HandRecord
) -> list[Verdict] | str:
    return _outcome(_judge_of_this_core(*settings), player, hand)
