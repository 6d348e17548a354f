"""Running a match: hand out its tasks, and gather them in order."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice

import numpy as np

from regretless.bot.arena.intervals import Verdict, surprise_in
from regretless.bot.arena.plan import Match
from regretless.bot.arena.results import MatchResult
from regretless.bot.arena.seats import FailureLog
from regretless.bot.arena.tasks import TaskResult, play_task
from regretless.bot.arena.variance.weights import LuckRemover
from regretless.bot.arena.workers import Workers
from regretless.bot.fallbacks import FallbackCount, by_policy
from regretless.games.record import HandSink
from regretless.games.support.arrays import Floats
from regretless.games.support.intervals import RunningMean

log = logging.getLogger(__name__)

Progress = Callable[[int, str], None]  # the hands played so far, and a note


def run_match(
    match: Match,
    workers: Workers | None = None,
    sink: HandSink | None = None,
    progress: Progress | None = None,
) -> MatchResult:
    """Play `match`. After Ctrl-C the result covers the blocks that were finished."""
    workers, tally = workers or Workers(), _Tally(match, progress)
    on_deal = tally.show_more if progress and workers.in_process else None
    work = partial(play_task, match, sink is not None, on_deal)
    try:
        with closing(workers.map(work, match.tasks())) as tasks:
            for block in _blocks(match, tasks):
                if sink:
                    for hand in (hand for task in block for hand in task.hands):
                        sink(hand)
                tally.add(block)
                if tally.verdict():
                    break
    except KeyboardInterrupt:
        if not tally.blocks:
            first = match.blocks[0] * match.rotations
            log.warning("no result: interrupted within the first block", extra={"hands": first})
            raise
        return tally.result(interrupted=True)
    return tally.result()


def _blocks(match: Match, tasks: Iterator[TaskResult]) -> Iterator[list[TaskResult]]:
    while block := list(islice(tasks, match.rotations if match.whole_matches else 1)):
        yield block


class _Series:
    """One way of scoring the deals, in mbb a hand."""

    def __init__(self, method: str) -> None:
        self.method = method
        self.blocks: list[Floats] = []  # [deal, policy]
        self.lead = RunningMean()  # of the first policy over the second, a block being a sample

    def add(self, block: Floats) -> None:
        self.blocks.append(block)
        first, second, *others = block.mean(axis=0)
        self.lead.add(first - second if others else first)

    def spread(self) -> float:
        return float(np.concatenate(self.blocks).std(axis=0).sum())


class _Tally:
    def __init__(self, match: Match, progress: Progress | None) -> None:
        self.match, self.progress = match, progress
        self.plain = _Series("equity" if match.equity else "chips")
        self.aivat = _Series("aivat") if match.uses_aivat else None
        self.remover, self.failures = LuckRemover(), FailureLog()
        self.net: list[Floats] = []
        self.fallback_counts: list[FallbackCount] = []
        self.seconds = np.zeros(match.game.players)
        self.blocks = self.shown = self.deals = 0
        self.surprise = 0.0

    def add(self, block: Sequence[TaskResult]) -> None:
        mbb = 1000 / self.match.game.big_blind
        per_hand = mbb / self.match.rotations
        for task in block:
            self.failures.add(task.failures)
            self.fallback_counts = by_policy(self.fallback_counts + task.fallback_counts)
            self.seconds += task.seconds
            if task.wrong_strategy and self.aivat:
                log.warning("AIVAT is off for this match", extra={"reason": task.wrong_strategy})
                self.aivat = None
        self.net.append(np.concatenate([task.net for task in block], axis=1) * mbb)
        self.plain.add(np.sum([task.by_equity for task in block], axis=0) * per_hand)
        if self.aivat:
            terms = np.sum([task.terms for task in block], axis=0) * per_hand
            self.aivat.add(self.remover.estimates(terms))
        self.surprise = max(self.surprise, surprise_in(self.net[-1], self.match.blocks[0]))
        self.blocks += 1
        self.deals += len(self.net[-1])
        self.shown = self.deals * self.match.rotations
        self.show_more(0)

    def show_more(self, hands: int) -> None:
        self.shown += hands
        if self.progress:
            lead = (self.aivat or self.plain).lead
            self.progress(self.shown, f"{lead.mean:+,.0f} mbb/hand" if lead.count else "")

    def verdict(self) -> Verdict | None:
        test = self.match.sequential
        return test.verdict((self.aivat or self.plain).lead, self.surprise) if test else None

    def result(self, interrupted: bool = False) -> MatchResult:
        series = self.aivat or self.plain
        # Where the cards cannot matter, as against `fold`, corrections only add noise. Choosing
        # between near equals by their samples would flatter the interval, hence the factor.
        if not self.match.sequential and 2 * self.plain.spread() <= series.spread():
            series = self.plain
        return MatchResult(
            self.match,
            series.method,
            by_deal=np.concatenate(series.blocks[: self.blocks]),
            net=np.concatenate(self.net[: self.blocks]),
            blocks=self.match.blocks[: self.blocks],
            fallback_counts=self.fallback_counts,
            seconds=self.seconds.tolist(),
            verdict=self.verdict(),
            interrupted=interrupted,
        )
