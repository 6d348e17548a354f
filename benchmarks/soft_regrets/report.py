"""The experiment's tables and plots. Intervals are 95%, over seeds; gains are paired by seed."""

import numpy as np
from matplotlib.figure import Figure

from benchmarks.soft_regrets.trials import BASELINE, OPPONENTS, SOFT
from benchmarks.support import print_markdown
from regretless.games.support.intervals import RunningMean

_MILLI = 1000  # the ante is one chip, so these are thousandths of a big blind


def column(results, variant, name):
    return np.array([measures[name] for measures in results[variant]])


def gains(results, variant):
    """[seed, opponent]: what the variant wins beyond the baseline."""
    return _MILLI * (column(results, variant, "values") - column(results, BASELINE, "values"))


def _interval(samples, form):
    mean = RunningMean.of(samples)
    return f"{mean.mean:{form}} ± {mean.ci95:{form.lstrip('+')}}"


def print_table(results):
    def row(variant):
        own = variant == BASELINE
        won = _MILLI * column(results, variant, "values") if own else gains(results, variant)
        return (
            "baseline's winnings" if own else variant,
            *(_interval(by_seed, "+.1f") for by_seed in (*won.T, won.mean(axis=1))),
            _interval(column(results, variant, "exploitability"), ".4f"),
            f"{column(results, variant, 'entropy').mean():.3f}",
        )

    opponents = [f"MCCFR {iterations:,}" for iterations in OPPONENTS]
    print_markdown(("Variant", *opponents, "Mean", "Exploitability", "Entropy"), map(row, results))


def _error_bars(axes, positions, samples, **style):
    means = [RunningMean.of(by_seed) for by_seed in samples]
    heights, errors = [it.mean for it in means], [it.ci95 for it in means]
    axes.errorbar(positions, heights, errors, marker="o", markersize=4, capsize=2, **style)


def plot_sweep(results, path):
    figure = Figure(figsize=(9, 2.9), layout="constrained")
    panels = {
        "Mean winnings (mbb/hand)": lambda it: _MILLI * column(results, it, "values").mean(axis=1),
        "Exploitability (chips)": lambda it: column(results, it, "exploitability"),
        "Entropy (nats)": lambda it: column(results, it, "entropy"),
    }
    lambdas = [variant.soft_lambda for variant in SOFT]
    for axes, (title, measure) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        _error_bars(axes, lambdas, map(measure, SOFT), label="SoftRM")
        axes.axhline(measure(BASELINE).mean(), color="grey", linestyle="--", label="baseline")
        axes.set(xscale="log", xlabel="λ", title=title)
    figure.axes[1].set_yscale("log")
    figure.axes[0].legend(title="Kuhn")
    figure.savefig(path, dpi=90)


def plot_gains(results_by_game, variants, path):
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    for axes, (game, results) in zip(figure.subplots(1, 2), results_by_game.items(), strict=True):
        for index, variant in enumerate(variants):
            apart = np.array(OPPONENTS) * 1.15 ** (index - 1)
            _error_bars(axes, apart, gains(results, variant).T, label=str(variant))
        axes.axhline(0, color="grey", linestyle="--")
        axes.set(xscale="log", xlabel="The opponent's iterations of MCCFR", title=game.title())
    figure.axes[0].set_ylabel("Gain over the baseline (mbb/hand)")
    figure.axes[0].legend()
    figure.savefig(path, dpi=90)
