"""A Chipzen entry's trial: a short match on loopback, with only its requirements in reach."""

import json
import queue
import random
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from regretless.adapters.acpc.remote import LOOPBACK
from regretless.adapters.venues.common.frames import Frame
from regretless.adapters.venues.common.hands import Blinds
from regretless.bot.entries.libraries import copy_distribution
from regretless.bot.entries.manifest import Manifest
from regretless.bot.entries.trial.chipzen_hand import ChipzenHand
from regretless.bot.entries.trial.process import LONGEST_REPLY, LONGEST_START, EntryProcess, Trial
from regretless.games.policy import Decision
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.game import Game
from regretless.policies.sparring.baselines import RandomPlayer

# Each hand is dealt at the next of these, so that a policy loads what it has for every depth.
_BIG_BLINDS = (100, 50, 250, 500, 800, 1200, 2000, 3000)


def play_chipzen(
    folder: Path, scratch: Path, hands: int, seed: int, allowed: Sequence[metadata.Distribution]
) -> Trial:
    for distribution in allowed:
        copy_distribution(distribution, scratch / "site")
    trial, arrivals, over = Trial(), queue.Queue[ServerConnection](), threading.Event()

    def hand_over(socket: ServerConnection) -> None:
        arrivals.put(socket)
        over.wait()

    with serve(hand_over, LOOPBACK, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        variables = {
            "CHIPZEN_WS_URL": f"ws://{LOOPBACK}:{server.socket.getsockname()[1]}/ws/match/trial/bot",
            "CHIPZEN_TOKEN": "trial",
            "PYTHONPATH": str(scratch / "site"),
            "OPENBLAS_NUM_THREADS": "1",
        }
        command = [sys.executable, "-S", "-B", "-u", "main.py"]
        with EntryProcess(command, folder, scratch, variables) as entry:
            try:
                if socket := _connection(arrivals, entry):
                    trial.ready_seconds = round(time.monotonic() - entry.started, 2)
                    _Rehearsal(socket, Manifest.load(folder).game, seed, trial).run(hands)
            except (ConnectionClosed, TimeoutError):
                trial.warnings.append("it stopped answering")
            finally:
                over.set()
            trial.hear_out(entry)
    return trial


def _connection(
    arrivals: queue.Queue[ServerConnection], entry: EntryProcess
) -> ServerConnection | None:
    while entry.running and time.monotonic() - entry.started < LONGEST_START:
        with suppress(queue.Empty):
            return arrivals.get(timeout=0.2)
    return None


class _Rehearsal:
    """The entry has seat 0, and the random baseline the others."""

    def __init__(self, socket: ServerConnection, game: Game, seed: int, trial: Trial) -> None:
        self._socket, self._game, self._trial = socket, game, trial
        self._shuffler, self._dice = random.Random(seed), np.random.default_rng(seed)

    def run(self, hands: int) -> None:
        game = self._game
        self._hear()
        self._say({"type": "hello", "supported_versions": ["1.0"]})
        self._hear()
        seats = [{"seat": seat, "is_self": not seat} for seat in range(game.players)]
        self._say({"type": "match_start", "seats": seats})
        for number in range(hands):
            big, deal = _BIG_BLINDS[number % len(_BIG_BLINDS)], shuffled_deal(game, self._shuffler)
            left = 2 if number // len(_BIG_BLINDS) % 2 else game.players  # a match ends heads-up
            stacks = game.stacks[:left] + (0,) * (game.players - left)
            self._play(ChipzenHand(number + 1, stacks, number % left, Blinds(big // 2, big), deal))
            self._trial.hands += 1
        self._say({"type": "match_end", "results": []})

    def _play(self, hand: ChipzenHand) -> None:
        self._say(hand.round_start(0))
        while not (betting := hand.betting).finished:
            if hand.actor:
                action = Decision(RandomPlayer().mix(betting)).draw(self._dice)
            else:
                self._say(hand.turn_request(0))
                if (allowed := hand.action_in(answer := self._hear())) is None:
                    self._trial.problems.append(f"Chipzen would reject a {answer.get('action')}")
                action = allowed or betting.check_or_fold()
            self._say(hand.play(action))
            if hand.betting.round > betting.round:
                self._say(hand.phase_change(hand.betting.round))
        self._say(hand.round_result())

    def _say(self, frame: Frame) -> None:
        self._socket.send(json.dumps(frame | {"match_id": "trial"}))

    def _hear(self) -> Frame:
        return dict(json.loads(self._socket.recv(LONGEST_REPLY)))
