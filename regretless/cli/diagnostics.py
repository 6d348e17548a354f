"""Sends the standard `logging` records of every package through structlog to standard error.

The packages themselves use only `logging`, because a competition entry may not have structlog.
"""

import logging
import sys

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from regretless.games.support.product import NAME
from regretless.games.support.text import printable


class _CurrentStderr(logging.Handler):
    """Looks up `sys.stderr` each time, since a live display replaces it to keep its line whole."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


def _as_plain_text(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    return {key: printable(it) if isinstance(it, str) else it for key, it in event.items()}


def configure_logging(verbose: bool, as_json: bool) -> None:
    console = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
    )
    render: list[Processor] = (
        [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
        if as_json
        else [_as_plain_text, console]
    )
    handler = _CurrentStderr()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[
                structlog.stdlib.add_log_level,
                structlog.stdlib.ExtraAdder(),
                structlog.processors.TimeStamper(fmt="iso" if as_json else "%H:%M:%S"),
            ],
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *render],
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger(NAME).setLevel(logging.DEBUG if verbose else logging.INFO)
