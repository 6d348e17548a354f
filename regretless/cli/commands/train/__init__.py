"""`regretless train METHOD`."""

from regretless.cli.lazy import lazy_group, new_app

METHODS = {
    **dict.fromkeys(("icfr", "cfr", "cfr+", "dcfr", "mccfr"), "train.regrets"),
    "deep-cfr": "train.deep_cfr",
    "ensemble": "train.ensemble",
    "abstraction": "train.abstraction",
    "opponents": "train.opponents",
    "clone": "train.clone",
}

app = new_app(cls=lazy_group(METHODS), no_args_is_help=True)


@app.callback()
def train() -> None:
    """Train a blueprint, a network, the opponent types or a clone of a player.

    Example: regretless train icfr --game leduc --out leduc.npz
    """
