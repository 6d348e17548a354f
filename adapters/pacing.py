"""How long to wait: after a failure, and to stay within a quota. Neither class sleeps."""

import random
from collections import deque

_LONGEST_RETRY_AFTER = 3600.0


class Backoff:
    """Waits that double, each a little random so that clients do not return in step."""

    def __init__(self, first: float, longest: float) -> None:
        self._first, self._longest = first, longest
        self.reset()

    def reset(self) -> None:
        self._step = self._first
        self.waited = 0.0  # in all, since things last worked

    def next(self, at_least: float = 0.0) -> float:
        """`at_least` is what the server asked for, if it did."""
        wait = max(self._step * random.uniform(0.75, 1), min(at_least, _LONGEST_RETRY_AFTER))
        self._step = min(2 * self._step, self._longest)
        self.waited += wait
        return wait


class Quota:
    """At most `count` uses in any period of `seconds`."""

    def __init__(self, count: int, seconds: float) -> None:
        self._seconds = seconds
        self._uses: deque[float] = deque(maxlen=count)

    def wait(self, now: float) -> float:
        """How long until one more use is allowed."""
        if len(self._uses) != self._uses.maxlen:
            return 0.0
        return max(0.0, self._uses[0] + self._seconds - now)

    def use(self, now: float) -> None:
        self._uses.append(now)
