"""An entry's logs go to standard error, and its closing report to standard output."""

import json
import logging
import sys
from collections.abc import Callable

from regretless.bot.session.report import Report
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.text import printable

_USUAL_FIELDS = {*vars(logging.makeLogRecord({})), "message"}


class _WithFields(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        fields = [f"{key}={it}" for key, it in vars(record).items() if key not in _USUAL_FIELDS]
        return " ".join([line, *map(printable, fields)])


def run_and_report(play: Callable[[], Report]) -> int:
    """Returns the exit status."""
    handler = logging.StreamHandler()
    handler.setFormatter(_WithFields("%(levelname)s: %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    try:
        report = play()
        print(json.dumps(report.to_json()), flush=True)
        if report.error:
            raise report.error
    except RegretlessError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    return 0
