"""`regretless coequal STEP`."""

from regretless.cli.lazy import lazy_group, new_app

STEPS = ("simulate", "classify", "deal", "rank")

app = new_app(cls=lazy_group({step: f"coequal.{step}" for step in STEPS}), no_args_is_help=True)


@app.callback()
def coequal() -> None:
    """Sort deals into equally good classes, for fair contests in which no deal is repeated.

    Example: regretless coequal simulate --out records.csv
    """
