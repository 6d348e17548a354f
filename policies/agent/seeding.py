"""Starting profiles from logs, so that the agent knows a player before the first hand."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from pathlib import Path

from regretless.games.record import HandRecord
from regretless.games.support.errors import RegretlessError
from regretless.policies.agent.reader import Reader, kind_of
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.opponents.profile import MEMORY
from regretless.policies.opponents.store import ProfileStore
from regretless.policies.opponents.types import shipped_types


def seed_profiles(hands: Iterable[HandRecord], path: Path) -> dict[str, int]:
    """Watch each player's latest hands, with every card that the log shows. Returns how many."""
    latest: dict[tuple[str, str], deque[HandRecord]] = defaultdict(lambda: deque(maxlen=MEMORY))
    for hand in hands:
        for name in hand.names:
            latest[name, kind_of(hand.game)].append(hand)
    store, counts = ProfileStore(path), Counter[str]()
    for (name, _), played in latest.items():
        counts[name] += len(played)
        reader = Reader(shipped_types(), BlueprintPolicy(), store)
        for hand in played:
            reader.watch(hand, [hand.names.index(name)], None)
        store.save()
    store.close()
    if store.unsaved:
        raise RegretlessError(f"cannot write {store.path}: {store.problem or 'it is locked'}")
    return dict(counts)
