"""Each venue's adapter on its mock, through dropped connections, busts and restarts.

python -m benchmarks.venues [--hands 2000] [--policy POLICY] [--seed 7]
"""

import argparse
import logging

from benchmarks.support import print_markdown
from tests.venues.playing import MOCKS, play, troubled_mock

HEADINGS = (
    *("Venue", "Hands", "Connections lost", "Busts", "Restarts", "Rejected", "Fallbacks"),
    *("Wrong Views", "Wrong records", "Our net", "The mock's"),
)
_LOSSES = ("drop", "request lost", "reply lost")


def measure(venue, hands, policy, seed):
    with troubled_mock(venue, seed, faults=0.03) as mock:
        visit = play(mock, hands, policy, restart_every=hands // 10)
    lost = sum(count for fault, count in mock.seen.items() if any(it in fault for it in _LOSSES))
    troubles = (lost, mock.seen["busts"], visit.counts["restarts"] + mock.seen["restarts"])
    wrong = (mock.complaints, visit.wrong_views(mock), visit.wrong_hands(mock))
    rejected, views, records = map(len, wrong)
    nets = (f"{visit.net:+,.0f}", f"{visit.true_net(mock):+,.0f}")
    errors = (rejected, visit.counts["fallbacks"], views, records)
    return (venue, f"{len(visit.hands):,}", *troubles, *errors, *nets), any(errors) or len(
        {*nets}
    ) > 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--policy", default="agent,explain=false")
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    logging.getLogger("regretless.adapters.venues").setLevel(logging.ERROR)  # the faults are meant
    results = [measure(venue, options.hands, options.policy, options.seed) for venue in MOCKS]
    print_markdown(HEADINGS, [row for row, _ in results])
    raise SystemExit(any(failed for _, failed in results))


if __name__ == "__main__":
    main()
