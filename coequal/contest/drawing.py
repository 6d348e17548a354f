"""Drawing a schedule from classes."""

import logging
import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from regretless.coequal.classes import Classes, DealClass
from regretless.coequal.contest.schedule import Hand, Schedule, check_names
from regretless.games.support.errors import BadInput

log = logging.getLogger(__name__)

USUAL_HANDS = 200
_RESHUFFLES = 50  # a tiny schedule has fewer orders than contestants


class Slot(NamedTuple):
    label: int
    deals: list[str]  # by contestant
    par: float


def draw_schedule(
    classes: Classes,
    names: Sequence[str],
    hands: int | None = None,
    seed: int | None = None,
    used: Collection[str] = (),
) -> Schedule:
    """Slots are drawn at random, so each class comes up about as often as in shuffled play.

    With no seed, the draw is from the system's secure source. Deals in `used` are passed over.
    """
    check_names(names)
    rng = random.SystemRandom() if seed is None else random.Random(seed)
    by_class = [slots_of(it, len(names), rng, used) for it in classes.classes]
    slots = [slot for of_class in by_class for slot in of_class]
    hands = hands or min(USUAL_HANDS, max(len(slots), 1))
    if hands > len(slots):
        raise BadInput(
            f"too few deals: these classes give {len(names)} contestants at most {len(slots):,} "
            f"hands each, not {hands:,}"
        )
    _warn_of_gaps(classes, by_class)
    drawn = rng.sample(slots, hands)
    orders = _orders(drawn, len(names), 2 if classes.source.kind == "holdem" else 1, rng)
    contestants = {
        name: [Hand(drawn[slot].deals[at], drawn[slot].label, slot) for slot in orders[at]]
        for at, name in enumerate(names)
    }
    source = replace(classes.source, seeded=classes.source.seeded or seed is not None)
    return Schedule(source, [round(slot.par, 6) for slot in drawn], contestants)


def slots_of(
    deal_class: DealClass, contestants: int, rng: random.Random, used: Collection[str] = ()
) -> list[Slot]:
    """A class is wide, so the deals of one slot are also neighbours in mean score."""
    means = deal_class.deals
    fresh = [key for key in means if key not in used]
    keys = sorted(rng.sample(fresh, len(fresh) - len(fresh) % contestants), key=means.__getitem__)
    groups = [keys[at : at + contestants] for at in range(0, len(keys), contestants)]
    return [
        Slot(deal_class.label, rng.sample(group, contestants), fmean(means[key] for key in group))
        for group in groups
    ]


def _orders(slots: Sequence[Slot], count: int, seats: int, rng: random.Random) -> list[list[int]]:
    """An order of the slots for each contestant. A slot is always played from the same seat."""
    orders, seen = [], set()
    for _ in range(count):
        order = list(range(len(slots)))
        for _ in range(_RESHUFFLES):
            for seat in range(seats):
                order[seat::seats] = rng.sample(order[seat::seats], len(order[seat::seats]))
            if (labels := tuple(slots[slot].label for slot in order)) not in seen:
                break
        seen.add(labels)
        orders.append(order)
    return orders


def _warn_of_gaps(classes: Classes, by_class: Sequence[Sequence[Slot]]) -> None:
    small = sum(
        len(it.deals) for it, slots in zip(classes.classes, by_class, strict=True) if not slots
    )
    if missing := classes.left_out + small:
        log.warning(
            f"{missing:,} deals can never come up, so play will differ from a shuffled deck's",
            extra={"in_no_class": classes.left_out, "in_classes_too_small": small},
        )
