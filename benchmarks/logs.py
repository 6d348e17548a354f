"""Reading and replaying logs beside PokerKit, and the time and memory that totals take at length.

python -m benchmarks.logs [--acpc FILE] [--phh FILE] [--length HANDS]
"""

import argparse
import gzip
import math
import tempfile
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle, islice, product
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
from regretless.replays.hand_log import json_line
from regretless.replays.reading import read_extracts, read_hands
from regretless.replays.statistics.totals import HandResult, Totals
from tests.logs.hands import NAMES
from tests.logs.sites import gg_text, plain_ohh_text, pokernow_text, stars_text

HANDS = 3_000
PEER_HANDS = 400
STYLES = ("tight-aggressive", "loose-passive", "tight-passive", "loose-aggressive")
STAGES = 5
ROUNDS = 5
LONGER = 10
WRITERS = {
    "PokerStars": stars_text,
    "GGPoker": gg_text,
    "PokerNow": pokernow_text,
    "Open Hand History": plain_ohh_text,
    "PHH": lambda hand: f"\n[{hand.number}]\n{phh_text(hand)}",
    "JSON Lines": json_line,
}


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
        partial(read_all, path), repeats=2
    )
    return [f"{rate:,.0f}", f"{peer_rate:,.0f}", f"{rate / peer_rate:.1f}"]


def each_format(folder: Path, hands: list[HandRecord]) -> Iterable[list[str]]:
    """The same hands in every format, timed in turns so that a busy machine slows all alike."""
    paths = {name: folder / name for name in WRITERS}
    for name, path in paths.items():
        text = "".join(map(WRITERS[name], hands))
        if name == "GGPoker":  # whose files start with the newest hand, and are read backwards
            text = text.replace("2024/", "2025/", 1)
        path.write_text(text, encoding="utf-8")
    seconds = dict.fromkeys(paths, math.inf)
    for _, (name, path) in product(range(ROUNDS), paths.items()):
        seconds[name] = min(seconds[name], best_seconds(partial(read_all, path), repeats=1))
    for name, path in paths.items():
        short, text = most_megabytes(path), path.read_bytes()
        with path.open("ab") as file:
            file.writelines([text] * (LONGER - 1))
        rate, ratio = len(hands) / seconds[name], seconds["PokerStars"] / seconds[name]
        yield [name, f"{rate:,.0f}", f"{ratio:.2f}", f"{most_megabytes(path) - short:+.0f}"]


def read_all(path: Path) -> None:
    deque(read_hands([path], strict=True), maxlen=0)


def most_megabytes(path: Path) -> float:
    return max(megabytes() for _ in islice(read_hands([path], strict=True), 0, None, 100))


def megabytes() -> float:
    return psutil.Process().memory_info().rss / 1e6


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
            seconds = time.process_time() - started
            yield [f"{totals.hands:,}", f"{seconds:.1f}", f"{megabytes():.0f}"]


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
        phh.write_text("".join(map(WRITERS["PHH"], six_max)))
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
            [
                "Six players",
                "Hands/s",
                "Beside PokerStars",
                f"MB more for {LONGER} times the hands",
            ],
            each_format(Path(folder), six_max),
        )
        print_markdown(
            ["Hands totalled", "CPU seconds", "Memory, MB"],
            at_length(long, heads_up, options.length),
        )


if __name__ == "__main__":
    main()
