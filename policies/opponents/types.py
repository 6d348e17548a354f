"""The four opponent types: K-means clusters of VPIP, PFR and 3-bet, each with its thresholds."""

from collections import deque
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.games.tendencies import Tendencies
from regretless.policies.artefact import SHIPPED, Artefact
from regretless.policies.opponents.levels import LEVELS, Drift
from regretless.policies.opponents.spots import Sighting
from regretless.policies.opponents.thresholds import SPREAD, Thresholds

KIND = "opponents"
MODEL_VERSION = 1
SHIPPED_TYPES = SHIPPED / "opponents.npz"
UNKNOWN = "unknown"
WINDOW = 100  # hands

# The least and greatest VPIP, PFR and 3-bet of each type, heads-up. The boxes name the clusters.
BOXES = {
    "loose-aggressive": ((75, 45, 25), (100, 100, 100)),
    "loose-passive": ((70, 0, 0), (100, 35, 10)),
    "tight-aggressive": ((0, 35, 15), (45, 100, 100)),
    "tight-passive": ((0, 0, 0), (40, 20, 5)),
}
TYPES = tuple(BOXES)

_THREE_BETS_PER_RAISE = 0.4  # the guess for a player who has had few chances,
_CHANCES_GUESSED = 3  # and how many chances it is worth
_LIVE_WINDOWS = 200
_MOST_BYTES = 2**26
_DRIFT_BOARDS = 24


class TypeLibrary(NamedTuple):
    """What `train opponents` learns."""

    windows: Floats  # [window, feature], in percent
    scale: Floats  # [feature]
    centres: Floats  # [type, feature], in percent
    priors: dict[str, Thresholds]  # by type; UNKNOWN is everyone together
    holdem_drift: Drift

    def to_artefact(self, manifest: dict[str, object]) -> Artefact:
        arrays = {
            "windows": self.windows.astype(np.float32),
            "scale": self.scale,
            "centres": self.centres,
            "priors": np.array([self.priors[name].weights for name in (*TYPES, UNKNOWN)]),
            "first_levels": self.holdem_drift.first,
            "level_steps": self.holdem_drift.steps,
        }
        return Artefact(KIND, {"model": MODEL_VERSION, **manifest}, arrays)

    def drift(self, game: Game) -> Drift:
        if game.is_holdem:
            return self.holdem_drift
        return _drift_of(game.suits, game.ranks, game.hole_cards, game.board_cards)


@lru_cache(maxsize=8)
def _drift_of(suits: int, ranks: int, hole_cards: int, board_cards: tuple[int, ...]) -> Drift:
    order = (0,) * len(board_cards)
    cards = Game((2, 2), (1, 1), order, (), board_cards, (), (), suits, ranks, hole_cards)
    return Drift.sampled(cards, _DRIFT_BOARDS)


def load_types(path: Path) -> TypeLibrary:
    artefact = Artefact.load(path, KIND, _MOST_BYTES)
    arrays = artefact.arrays
    shapes = {
        "windows": (max(len(np.atleast_1d(arrays.get("windows", ()))), 1), 3),
        "scale": (3,),
        "centres": (len(TYPES), 3),
        "priors": (len(TYPES) + 1, *SPREAD.shape),
        "first_levels": (LEVELS,),
        "level_steps": (3, LEVELS, LEVELS),
    }
    whole = all(
        name in arrays and arrays[name].shape == shape and arrays[name].dtype.kind == "f"
        for name, shape in shapes.items()
    )
    if artefact.manifest.get("model") != MODEL_VERSION or not whole:
        raise BadInput(f"{path} holds another version of the opponent model: train it again")
    priors = dict(zip((*TYPES, UNKNOWN), map(Thresholds, arrays["priors"]), strict=True))
    drift = Drift(arrays["first_levels"], arrays["level_steps"])
    return TypeLibrary(arrays["windows"], arrays["scale"], arrays["centres"], priors, drift)


@cache
def shipped_types() -> TypeLibrary:
    return load_types(SHIPPED_TYPES)


def name_type(
    vpip: float | None, pfr: float | None, three_bet: float | None, seats: float = 2
) -> str:
    """The shipped type nearest to these percentages, of which None means no chance yet."""
    if vpip is None or pfr is None:
        return UNKNOWN
    guessed = _THREE_BETS_PER_RAISE * pfr if three_bet is None else three_bet
    return Clusters(shipped_types()).name(_as_heads_up([vpip, pfr, guessed], seats))


def shows_type(sighting: Sighting) -> bool:
    """Whether playing the hand had a price. Against a limper, everyone's VPIP looks tight."""
    return any(turn.round == 0 and turn.spot.can_fold for turn in sighting.turns)


def window_of(counts: Tendencies, seats: float) -> Floats:
    """The three features of some hands, as they would be heads-up."""
    pfr = counts.pfr or 0.0
    three_bets = 100 * counts.three_bets + _CHANCES_GUESSED * _THREE_BETS_PER_RAISE * pfr
    three_bet = three_bets / (counts.three_bet_chances + _CHANCES_GUESSED)
    return _as_heads_up([counts.vpip or 0.0, pfr, three_bet], seats)


def _as_heads_up(percents: list[float], seats: float) -> Floats:
    """At a fuller table everyone is tighter: the odds of playing fall with the number of seats."""
    crowd = seats / 2
    return np.array([100 * crowd * it / (100 + (crowd - 1) * it) for it in percents])


def nearest(points: Floats, centres: Floats, scale: Floats) -> Ints:
    return np.asarray((((points[:, None] - centres) / scale) ** 2).sum(axis=2).argmin(axis=1))


class Clusters:
    """The types during one match: the library's windows and the live ones, clustered together."""

    def __init__(self, library: TypeLibrary) -> None:
        self.library, self.centres = library, library.centres
        self.live: deque[Floats] = deque(maxlen=_LIVE_WINDOWS)

    def name(self, window: Floats) -> str:
        return TYPES[int(nearest(window[None], self.centres, self.library.scale)[0])]

    def add(self, window: Floats) -> None:
        """Run K-means again, from the last centres so that the names stay put."""
        self.live.append(window)
        points, centres = np.vstack([self.library.windows, *self.live]), self.centres
        for _ in range(20):
            members = nearest(points, centres, self.library.scale) == np.arange(len(TYPES))[:, None]
            sizes = members.sum(axis=1, keepdims=True)
            previous, centres = centres, np.where(sizes, members @ points / sizes.clip(1), centres)
            if np.allclose(centres, previous):
                break
        self.centres = centres
