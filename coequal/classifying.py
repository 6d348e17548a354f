"""From records to classes, by both methods, so that they can be compared."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from regretless.coequal.classes import Classes, DealClass
from regretless.coequal.methods import held_out
from regretless.coequal.methods.bins import choose_edges
from regretless.coequal.methods.grouping import Grouping
from regretless.coequal.methods.patterns import LEFT_OUT, Games, Patterns, renumbered
from regretless.coequal.methods.staged import StagedClasses, Stages
from regretless.coequal.methods.statistical import StatisticalClasses
from regretless.coequal.records.reading import Records
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput, RegretlessError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    method: str = "staged"  # the one whose classes are kept
    bins: int = 10
    edges: str | None = None
    least_plays: int = 10
    stages: Stages = field(default_factory=Stages)
    check: bool = True  # on held-out games, which classifies a second time


class Outcome(NamedTuple):
    grouping: Grouping
    held_out: held_out.HeldOut | None

    def to_json(self) -> dict[str, Any]:
        grouping = self.grouping
        figures = {
            "ckl": grouping.ckl(),
            "ckl_from_means": grouping.ckl(grouping.mean_histograms()),
            "classes": len(set(grouping.labels.tolist()) - {LEFT_OUT}),
            "extreme": int((grouping.labels == LEFT_OUT).sum()),
            "held_out": self.held_out and self.held_out._asdict(),
        }
        if isinstance(grouping, StagedClasses):
            first = {"clusters": grouping.clusters, "ckl": grouping.clusters_ckl}
            figures["first_stage"] = first | {"preference": grouping.preference}
        return figures


@dataclass(frozen=True)
class Classification:
    records: Records
    method: str
    edges: Floats
    kept: Ints  # the patterns that were played often enough
    outcomes: dict[str, Outcome]
    failures: dict[str, str]  # why the other method has no outcome

    @cached_property
    def classes(self) -> Classes:
        grouping = self.outcomes[self.method].grouping
        histograms, found = grouping.mean_histograms(), []
        for label in sorted(set(grouping.labels.tolist()) - {LEFT_OUT}):
            inside = grouping.labels == label
            members, keys = grouping.patterns.only(inside), self.kept[inside]
            deviation = np.sqrt((members.deviations**2).mean() + members.means.var())
            means = members.means.round(6).tolist()
            deals = {self.records.keys[at]: mean for at, mean in zip(keys, means, strict=True)}
            shape = histograms[label].round(6).tolist()
            found.append(DealClass(label, grouping.name(label), float(deviation), shape, deals))
        left_out = len(self.records.keys) - sum(len(it.deals) for it in found)
        return Classes(self.records.source, self.method, self.edges.tolist(), found, left_out)

    def labels(self) -> list[int | None]:
        """By pattern, in order of first appearance."""
        labels = np.full(len(self.records.keys), LEFT_OUT)
        labels[self.kept] = self.outcomes[self.method].grouping.labels
        return [None if label == LEFT_OUT else label for label in labels.tolist()]

    def to_json(self) -> dict[str, Any]:
        records, methods = self.records, {name: it.to_json() for name, it in self.outcomes.items()}
        return {
            "method": self.method,
            "ckl": methods[self.method]["ckl"],
            "records": len(records.scores),
            "patterns": len(records.keys),
            "seldom_played": len(records.keys) - len(self.kept),
            "skipped": records.skipped,
            "skipped_lines": [skip._asdict() for skip in records.first_skips],
            "edges": self.edges.tolist(),
            "methods": methods | {name: {"error": why} for name, why in self.failures.items()},
            "classes": [it.summary() for it in self.classes.classes],
            "labels": self.labels(),
        }


def classify(records: Records, settings: Settings) -> Classification:
    kept, games = _often_played(records, settings.least_plays)
    edges = choose_edges(games.scores, records.source.kind, settings.bins, settings.edges)
    patterns = games.summary(edges)
    held = held_out.hold_out(games, settings.stages.seed) if settings.check else None
    methods: dict[str, Callable[[Patterns], Grouping]] = {
        "statistical": StatisticalClasses,
        "staged": partial(StagedClasses, stages=settings.stages),
    }
    outcomes, failures = {}, {}
    for name, method in methods.items():
        try:
            grouping = method(patterns)
        except RegretlessError as error:
            if name == settings.method:
                raise
            failures[name] = str(error)
            continue
        try:
            checked = None if held is None else held_out.check(method, games, held, edges)
        except RegretlessError as error:
            log.warning(f"the {name} classes could not be checked", extra={"reason": str(error)})
            checked = None
        outcomes[name] = Outcome(grouping, checked)
    _warn_of_few_clusters(outcomes[settings.method].grouping, settings.stages.classes)
    return Classification(records, settings.method, edges, kept, outcomes, failures)


def _often_played(records: Records, least: int) -> tuple[Ints, Games]:
    if least < held_out.ONE_IN:
        raise BadInput(f"--min-plays must be at least {held_out.ONE_IN}, not {least}")
    plays = np.bincount(records.patterns)
    if plays.max() < least:
        raise BadInput(
            f"too few patterns: none of the {len(plays):,} was played {least} times "
            f"(the most is {plays.max()}); see --min-plays"
        )
    games = Games(records.patterns, records.scores).only(plays[records.patterns] >= least)
    return np.flatnonzero(plays >= least), Games(renumbered(games.patterns), games.scores)


def _warn_of_few_clusters(grouping: Grouping, wanted: int) -> None:
    if isinstance(grouping, StagedClasses) and grouping.clusters < wanted:
        log.warning(
            f"there are {grouping.clusters} classes, not {wanted}: too few patterns have different "
            "histograms. More --bins, or --edges fitted, may tell them apart"
        )
