"""The agent on the University of Alberta dealer, against that dealer's example player.

    ACPC_DEALER=/path/to/dealer python -m benchmarks.reference_dealer

`example_player` must lie beside the dealer. It seeds itself from the clock, so runs differ.
The dealer as published listens on every interface: use a build that is bound to loopback.
"""

import argparse
import json
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.acpc_match import LOOPBACK, dealing, join, stopped_afterwards
from benchmarks.support import print_markdown
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL, LIMIT, SIX_MAX, holdem

MATCHES = {
    "hunl": (HUNL, 3000),
    "limit": (LIMIT, 300),
    "3-player": (holdem([20_000] * 3, 50, 100, rules="acpc"), 300),
    "6max": (SIX_MAX, 300),
}
HEADINGS = ("Game", "Hands", "mbb/hand (95%)", "Dealer warnings", "Fallbacks", "Net agrees")


def play(dealer: Path, game: Game, hands: int, options: argparse.Namespace) -> tuple[object, ...]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        match = stack.enter_context(dealing([str(dealer)], folder, game, hands, options.seed))
        for port in match.ports[1:]:
            example = [dealer.with_name("example_player"), match.game_file, LOOPBACK, port]
            stack.enter_context(stopped_afterwards(example))
        command = join(
            match.ports[0], match.game_file, options.policy, options.seed, think=options.think
        )
        report = json.loads(stack.enter_context(stopped_afterwards(command)).communicate()[0])
        score, warnings = match.outcome()
    result = f"{report['mbb_per_hand']:+,.0f} ± {report['ci95']:,.0f}"
    agrees = "yes" if abs(report["net"] - score) < 1e-3 else "NO"
    return f"{report['hands']:,}", result, warnings, report["fallbacks"], agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=list(MATCHES), help="only this one")
    parser.add_argument("--hands", type=int, help="in each match")
    parser.add_argument("--policy", default="agent")
    parser.add_argument("--think", type=float, default=0)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    dealer = Path(os.environ.get("ACPC_DEALER") or sys.exit("set ACPC_DEALER to the dealer"))
    rows = [
        (name, *play(dealer, game, options.hands or hands, options))
        for name, (game, hands) in MATCHES.items()
        if options.game in (None, name)
    ]
    print_markdown(HEADINGS, rows)
    sys.exit(any(row[3] or row[5] == "NO" for row in rows))


if __name__ == "__main__":
    main()
