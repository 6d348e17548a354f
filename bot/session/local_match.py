"""A real ACPC match on loopback, with the dealer and the other players on threads."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from regretless.adapters.acpc.client import AcpcTable
from regretless.adapters.acpc.clock import TimeLimits
from regretless.adapters.acpc.dealer import Dealer
from regretless.adapters.acpc.remote import LOOPBACK, SeatFailed
from regretless.bot.fallbacks import check_fallbacks
from regretless.bot.session.session import Session
from regretless.games.policy import Policy
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.support.errors import blaming
from regretless.games.support.seeds import derive

_START_TIMEOUT = 600.0
# A slack clock, so that a busy machine does not change what a seed plays.
LOCAL_PATIENCE = 20.0
_LIMITS = TimeLimits(per_hand=60.0)


@contextmanager
def local_match(
    game: Game,
    name: str,
    opponents: Mapping[str, Policy],
    hands: int,
    seed: int,
    seconds_per_hand: float = 0.0,
) -> Iterator[AcpcTable]:
    """Yields the one free seat. The dealer slows to `seconds_per_hand`, for someone who watches."""
    for other, policy in opponents.items():
        with blaming(other, "prepare"):
            policy.prepare(game)  # here, where a refusal reaches the caller
    names, next_hand_at = [name, *opponents], 0.0

    def keep_pace(_: HandRecord) -> None:
        nonlocal next_hand_at
        now = time.monotonic()
        next_hand_at = max(next_hand_at + seconds_per_hand, now - 10 * seconds_per_hand)
        time.sleep(max(next_hand_at - now, 0))

    with Dealer(game, names, hands, seed, sink=keep_pace, limits=_LIMITS) as dealer:
        tables = [
            AcpcTable(LOOPBACK, port, game, names[seat], names[seat + 1 :] + names[:seat], _LIMITS)
            for seat, port in enumerate(dealer.ports)
        ]
        threading.Thread(target=_deal, args=(dealer,), daemon=True).start()
        sessions = [
            _session(table, other, policy, derive(seed, other))
            for table, (other, policy) in zip(tables[1:], opponents.items(), strict=True)
        ]
        for session in sessions:
            threading.Thread(target=session.run_blocking, daemon=True).start()
        yield tables[0]
    check_fallbacks(session.report.fallback_count for session in sessions)


def _deal(dealer: Dealer) -> None:
    with suppress(SeatFailed, OSError):  # the caller has left early, and reports that itself
        dealer.run(_START_TIMEOUT)


def _session(table: AcpcTable, name: str, policy: Policy, seed: int) -> Session:
    return Session([table], lambda: policy, name=name, seed=seed, think=0, patience=LOCAL_PATIENCE)
