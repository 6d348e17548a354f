"""Saved classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from regretless.coequal.documents import loaded_document, save_document
from regretless.coequal.records.source import Source
from regretless.games.support.fields import checked, list_of, required

_KIND = "classes"


class DealClass(NamedTuple):
    label: int
    name: str
    deviation: float  # of the score of one game
    histogram: Sequence[float]
    deals: Mapping[str, float]  # each key's mean score

    @property
    def mean(self) -> float:
        return fmean(self.deals.values())

    def summary(self) -> dict[str, Any]:
        figures = {"patterns": len(self.deals), "mean": self.mean, "deviation": self.deviation}
        return {"label": self.label, "name": self.name, **figures, "histogram": self.histogram}


@dataclass(frozen=True)
class Classes:
    source: Source
    method: str
    edges: Sequence[float]
    classes: Sequence[DealClass]
    left_out: int  # patterns that are in no class

    def save(self, path: Path) -> None:
        about = {"source": self.source.to_json(), "method": self.method, "edges": self.edges}
        classes = [it._asdict() for it in self.classes]
        save_document(path, _KIND, about | {"left_out": self.left_out, "classes": classes})

    @classmethod
    def load(cls, path: Path) -> "Classes":
        with loaded_document(path, _KIND, "classify --out") as saved:
            source = Source.from_json(required(saved, "source", dict))
            classes = [_class_from(it, source) for it in list_of(saved, "classes", dict)]
            if len({it.label for it in classes}) < len(classes):
                raise ValueError("two classes have the same label")
            keys = [key for it in classes for key in it.deals]
            if len(set(keys)) < len(keys):
                raise ValueError("a deal is in two classes")
            method, left_out = required(saved, "method", str), required(saved, "left_out", int)
            return cls(source, method, [*list_of(saved, "edges", float)], classes, left_out)


def _class_from(saved: Mapping[str, Any], source: Source) -> DealClass:
    deals = required(saved, "deals", dict).items()
    return DealClass(
        required(saved, "label", int),
        required(saved, "name", str),
        required(saved, "deviation", float),
        [*list_of(saved, "histogram", float)],
        {source.key(key): checked(mean, float, "a deal's mean score") for key, mean in deals},
    )
