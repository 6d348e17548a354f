"""An ACPC entry's trial: a short match on loopback against the random baseline."""

import threading
import time
from pathlib import Path

from regretless.adapters.acpc.client import AcpcTable
from regretless.adapters.acpc.clock import TimeLimits
from regretless.adapters.acpc.dealer import Dealer
from regretless.adapters.acpc.match_files import Transaction
from regretless.adapters.acpc.remote import LOOPBACK, SeatFailed
from regretless.bot.entries.manifest import Manifest
from regretless.bot.entries.trial.process import LONGEST_REPLY, LONGEST_START, EntryProcess, Trial
from regretless.bot.session.session import Session
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.policies.sparring.baselines import RandomPlayer


def play_acpc(folder: Path, scratch: Path, hands: int, seed: int) -> Trial:
    game, trial = Manifest.load(folder).game, Trial()
    names = ["entry", *(f"random{seat}" for seat in range(1, game.players))]
    limits = TimeLimits(response=LONGEST_REPLY)
    with Dealer(game, names, hands, seed, say=trial.problems.append, limits=limits) as dealer:
        command = [str(folder / "startme.sh"), LOOPBACK, str(dealer.ports[0]), "ignored"]
        with EntryProcess(command, folder, scratch, {}) as entry:
            for port in dealer.ports[1:]:
                threading.Thread(target=_oppose, args=(port, game), daemon=True).start()
            dealing = threading.Thread(target=_deal, args=(dealer, entry, trial), daemon=True)
            dealing.start()
            while dealing.is_alive() and entry.running:
                dealing.join(0.1)
            dealing.join(1)
            trial.hear_out(entry)
    return trial


def _deal(dealer: Dealer, entry: EntryProcess, trial: Trial) -> None:
    def note_first_action(_: Transaction) -> None:
        trial.ready_seconds = trial.ready_seconds or round(time.monotonic() - entry.started, 2)

    def count(_: HandRecord) -> None:
        trial.hands += 1

    dealer.journal, dealer.sink = note_first_action, count
    try:
        dealer.run(LONGEST_START)
    except (SeatFailed, OSError) as error:
        if entry.running:  # otherwise its own last words say more
            trial.problems.append(f"the dealer gave up: {error}")


def _oppose(port: int, game: Game) -> None:
    Session([AcpcTable(LOOPBACK, port, game)], RandomPlayer, seed=port, think=0).run_blocking()
