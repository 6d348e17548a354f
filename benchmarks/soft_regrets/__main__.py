"""Deep CFR with SoftRM, the entropy loss and an ensemble, against MCCFR from weak to strong.

    python -m benchmarks.soft_regrets

Every variant plays Kuhn; the baseline and the three that win most go on to Leduc. With the
defaults a Leduc run takes 1 to 3 minutes, and there are 20. It can be stopped and started
again: finished runs are kept in the output folder.
"""

import argparse
from pathlib import Path

from benchmarks.soft_regrets.report import gains, plot_gains, plot_sweep, print_table
from benchmarks.soft_regrets.trials import BASELINE, VARIANTS, run_trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kuhn-iterations", type=int, default=100)
    parser.add_argument("--leduc-iterations", type=int, default=1100, help="0 leaves Leduc out")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=11)
    parser.add_argument("--out", type=Path, default=Path("build/soft-regrets"))
    args = parser.parse_args()
    if args.seeds < 2:
        parser.error("an interval needs at least 2 seeds")
    seeds, store = range(args.first_seed, args.first_seed + args.seeds), args.out / "runs.json"

    kuhn = run_trials("kuhn", args.kuhn_iterations, VARIANTS, seeds, store)
    print(f"Kuhn, {args.kuhn_iterations} iterations\n")
    print_table(kuhn)
    plot_sweep(kuhn, args.out / "deep-cfr-sweep.png")
    if not args.leduc_iterations:
        return

    others = [variant for variant in VARIANTS if variant != BASELINE]
    best = sorted(others, key=lambda variant: -gains(kuhn, variant).mean())[:3]
    best.sort(key=VARIANTS.index)  # those that share the baseline's run come straight after it
    leduc = run_trials("leduc", args.leduc_iterations, [BASELINE, *best], seeds, store)
    print(f"Leduc, {args.leduc_iterations} iterations\n")
    print_table(leduc)
    plot_gains({"kuhn": kuhn, "leduc": leduc}, best, args.out / "deep-cfr-gains.png")


if __name__ == "__main__":
    main()
