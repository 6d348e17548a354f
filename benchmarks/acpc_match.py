"""A dealer and its players as separate processes on loopback, for the benchmarks that need them."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from regretless.games.notation.gamefile import format_game
from regretless.games.rules.game import Game

REGRETLESS = [sys.executable, "-m", "regretless"]
LOOPBACK = "127.0.0.1"


class Match(NamedTuple):
    dealer: subprocess.Popen[str]
    ports: list[str]
    game_file: Path
    complaints: Path

    def outcome(self) -> tuple[float, int]:
        """Seat 0's score, and how many warnings and errors the dealer gave."""
        score, said = self.dealer.communicate()[0], self.complaints.read_text()
        if not score.startswith("SCORE:"):
            sys.exit(f"the dealer aborted the match:\n{said}")
        return float(score.split(":")[1].split("|")[0]), said.count("WARNING") + said.count("ERROR")


@contextmanager
def stopped_afterwards(
    command: Sequence[object], **options: object
) -> Iterator[subprocess.Popen[str]]:
    words = [str(word) for word in command]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def dealing(
    program: Sequence[str], folder: Path, game: Game, hands: int, seed: int
) -> Iterator[Match]:
    game_file, complaints = folder / "match.game", folder / "dealer.err"
    game_file.write_text(format_game(game))
    names = [f"seat{seat}" for seat in range(game.players)]
    command = [*program, folder / "match", game_file, hands, seed, *names, "-q", "-l"]
    with complaints.open("w") as stderr, stopped_afterwards(command, stderr=stderr) as dealer:
        yield Match(dealer, dealer.stdout.readline().split(), game_file, complaints)


def join(
    port: str, game_file: Path, policy: str, seed: int, *more: object, think: float = 0
) -> list[object]:
    """The command that seats a policy and prints its report as JSON."""
    options = ["--game", game_file, "--policy", policy, "--seed", seed, "--think", think, "--json"]
    return [*REGRETLESS, "play", f"acpc://{LOOPBACK}:{port}", "--no-keep", *options, *more]
