"""Reading and replaying logs beside PokerKit, and the time and memory that totals take at length.

python -m benchmarks.logs [--acpc FILE] [--phh FILE] [--length HANDS]
"""

import argparse
import gzip
import tempfile
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path

import psutil
from pokerkit import Automation, HandHistory, NoLimitTexasHoldem

from benchmarks.support import best_seconds, print_markdown
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.notation.states import format_state_line
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL, SIX_MAX, holdem
from regretless.games.support.files import read_lines
from regretless.policies.registry import load_policy
from regretless.replays.formats.phh_writer import phh_text
from regretless.replays.reading import read_extracts, read_hands
from regretless.replays.statistics.totals import HandResult, Totals
from tests.logs.hands import NAMES
from tests.logs.sites import stars_text

HANDS = 3_000
PEER_HANDS = 400
STYLES = ("tight-aggressive", "loose-passive", "tight-passive", "loose-aggressive")
STAGES = 5


def dealt(game: Game, count: int) -> list[HandRecord]:
    styles = zip(NAMES[: game.players], cycle(STYLES))
    seats = [Seat(name, load_policy(style), seed) for seed, (name, style) in enumerate(styles)]
    return list(play_hands(game, seats, count, seed=1))


def pokerkit_acpc(text: str) -> Iterable[HandHistory]:
    game = NoLimitTexasHoldem(tuple(Automation), True, 0, (50, 100), 100)
    return HandHistory.from_acpc_protocol(game, 20_000, text, error_status=True)


def compare(
    path: Path, cut_before: str, pokerkit: Callable[[str], Iterable[HandHistory]]
) -> list[str]:
    """PokerKit gets the first hands only, already in memory. `cut_before` starts each hand."""
    parts = "".join(read_lines(path)).split(cut_before)
    text, replayed = cut_before.join(parts[: PEER_HANDS + 1]) + "\n", []

    def peer() -> None:
        replayed[:] = [deque(history, maxlen=1) for history in pokerkit(text)]

    peer_rate = 1 / best_seconds(peer, repeats=2) * len(replayed)
    rate = sum(1 for _ in read_hands([path], strict=True)) / best_seconds(
        lambda: deque(read_hands([path]), maxlen=0), repeats=2
    )
    return [f"{rate:,.0f}", f"{peer_rate:,.0f}", f"{rate / peer_rate:.1f}"]


def at_length(path: Path, hands: list[HandRecord], length: int) -> Iterable[list[str]]:
    """One pass over a long log, with a row at each stage."""
    rests = [format_state_line(hand).split(":", 2)[2] for hand in hands]
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.writelines(
            f"STATE:{at}:{rest}\n" for at, rest in enumerate(islice(cycle(rests), length))
        )
    totals, started = Totals(), time.process_time()
    for result in read_extracts([path], HandResult.of):
        totals.add(result)
        if totals.hands % (length // STAGES) == 0:
            megabytes = psutil.Process().memory_info().rss / 1e6
            yield [f"{totals.hands:,}", f"{time.process_time() - started:.1f}", f"{megabytes:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--acpc", type=Path, help="a heads-up no-limit log, in place of ours")
    parser.add_argument("--phh", type=Path, help="a .phhs file, in place of ours")
    parser.add_argument("--length", type=int, default=100_000, help="hands in the long log")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    heads_up, six_max = dealt(HUNL, HANDS), dealt(holdem(SIX_MAX.stacks, 50, 100), HANDS // 3)
    with tempfile.TemporaryDirectory() as folder:
        acpc, phh, stars, long = (Path(folder, name) for name in ("acpc", "phh", "stars", "long"))
        acpc.write_text("".join(f"\n{format_state_line(hand)}" for hand in heads_up) + "\n")
        phh.write_text("".join(f"\n[{hand.number}]\n{phh_text(hand)}" for hand in six_max))
        stars.write_text("".join(map(stars_text, six_max)))
        cases = {
            "ACPC, heads-up": (options.acpc or acpc, "\nSTATE", pokerkit_acpc),
            "PHH, six players": (options.phh or phh, "\n[", HandHistory.loads_all),
            "PokerStars, six players": (stars, "PokerStars Hand", HandHistory.from_pokerstars),
        }
        print_markdown(
            ["Read and replay", "regretless, hands/s", "PokerKit, hands/s", "Ratio"],
            ([name, *compare(*case)] for name, case in cases.items()),
        )
        print_markdown(
            ["Hands totalled", "CPU seconds", "Memory, MB"],
            at_length(long, heads_up, options.length),
        )


if __name__ == "__main__":
    main()
