"""Our trainer against a preset of donksolver (extra `peers`), after equal processor time.

Heads-up, the peer's small blind acts first on every street, so ours trains on that game too.
Six-handed, each side takes every other seat.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from donksolver import Abstraction, Bundle, Solve, Solver, preset
from donksolver.policy import KINDS, ST_NO_NODE, write_manifest

from benchmarks.blueprints import result_row, trained
from benchmarks.support import print_markdown
from regretless.bot.arena.entrants import Entrant
from regretless.bot.arena.plan import Match
from regretless.games.notation.gamefile import format_game
from regretless.games.policy import Decision, Policy
from regretless.games.rules.actions import CALL
from regretless.games.rules.game import Game
from regretless.policies.registry import load_policy
from regretless.policies.solving.menu import MENUS

HEADS_UP = Game(stacks=(40_000, 40_000), blinds=(100, 200), first_player=(0, 0, 0, 0))
SIX_HANDED = Game(stacks=(20_000,) * 6, blinds=(100, 200, 0, 0, 0, 0), first_player=(2, 0, 0, 0))
GAMES = {"hu": HEADS_UP, "6max": SIX_HANDED, "6max-mw": SIX_HANDED}


class Peer(Policy):
    """Where the peer has no action, `stand_in` plays for it."""

    def __init__(self, bundle, stand_in):
        self.bundle, self.stand_in = Bundle(str(bundle)), stand_in
        self.spots = self.unanswered = 0

    def prepare(self, game):
        self.stand_in.prepare(game)

    def _ask(self, view, draws):
        history = []
        for before, action in view.betting.steps():
            added = before.after(action).put[before.actor] - before.put[before.actor]
            history.append((before.actor, int(action.kind == "f"), added))
        row = (view.game.stacks, view.game.blinds[:2], view.hole, view.board, history)
        return self.bundle.act(*([item] * len(draws) for item in row), draws)

    def decide(self, view, context):
        self.spots += 1
        found = self._ask(view, [0.5])
        if found["status"][0] >= ST_NO_NODE:
            self.unanswered += 1
            return self.stand_in.decide(view, context)
        # Ask once inside each action's share, to give the arena the whole mix.
        chances = np.array(
            self.bundle.strategy(*(found[it][0] for it in ("cls", "node", "bucket")))[0]
        )
        chances = chances[chances > 0] / chances.sum()
        answers, mix = self._ask(view, np.cumsum(chances) - chances / 2), {}
        for kind, chips, chance in zip(answers["kind"], answers["chips"], chances, strict=True):
            action = self._action(view.betting, KINDS[kind], int(chips))
            mix[action] = mix.get(action, 0.0) + float(chance)
        return Decision(mix)

    @staticmethod
    def _action(betting, kind, chips):
        if kind == "fold":
            return betting.check_or_fold()
        total = betting.put[betting.actor] + chips
        return betting.nearest_raise(total) if total > betting.top else CALL


def trained_peer(folder, name, core_minutes):
    cards, policy = folder / "peer.dab", folder / f"peer-{name}-{core_minutes:g}.dpol"
    if not cards.exists():
        Abstraction.build((50, 50, 50), threads=2).save(str(cards))
    if not policy.exists():
        game = preset(name, stack_bb=GAMES[name].stacks[0] // GAMES[name].big_blind)
        game.rake_pct = 0
        solver, started = Solver.nlhe(game, str(cards), Solve()), time.process_time()
        while time.process_time() - started < 60 * core_minutes:
            solver.run(100_000, threads=1)
        solver.save_policy(str(policy))
    write_manifest(str(folder / "peer.json"), str(cards), [str(policy)])
    return folder / "peer.json"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps both trained blueprints")
    parser.add_argument("--core-minutes", type=float, default=20)
    parser.add_argument("--preset", default="hu", choices=GAMES)
    parser.add_argument("--menu", choices=MENUS, help="our bet sizes")
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=47)
    args = parser.parse_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    game = GAMES[args.preset]
    (game_file := args.folder / "peer.game").write_text(format_game(game))
    options = ("--game", game_file, "--core-minutes", args.core_minutes, "--jobs", 1)
    path = args.folder / f"ours-{game.players}-{args.menu or 'usual'}-{args.core_minutes:g}.npz"
    ours = trained(path, "icfr", *(("--menu", args.menu) if args.menu else ()), *options)
    # `6max` has no play in pots of three. Checking and calling there would make it easy prey.
    stand_in = load_policy(ours if game.players > 2 else "call")
    peer = Peer(trained_peer(args.folder, args.preset, args.core_minutes), stand_in)
    table = [ours, Entrant("peer", lambda: peer)] * (game.players // 2)
    row = result_row(Match(game, table, args.hands, args.seed), 1)
    print_markdown(
        ("Core-minutes each", "Our mbb/hand", "Hands", "Fallbacks", "Spots without a peer action"),
        [(f"{args.core_minutes:g}", *row, f"{peer.unanswered:,} of {peer.spots:,}")],
    )


if __name__ == "__main__":
    main()
