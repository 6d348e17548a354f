"""Connecting to a Dask cluster."""

from typing import Any

from regretless.games.support.errors import BadInput, RegretlessError, import_extra
from regretless.games.support.text import quoted

_CONNECT_SECONDS = 10


def connect_cluster(address: str) -> Any:
    """A Dask client, which is also a context manager."""
    distributed = import_extra("distributed", "cluster")
    if not address.strip():
        raise BadInput("the cluster's address is empty")
    try:
        # A client would spend its whole timeout on a scheme that it does not know.
        distributed.comm.registry.get_backend(distributed.comm.parse_address(address)[0])
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise BadInput(f"{quoted(address)} is not a Dask address: {error}") from error
    except OSError as error:
        raise RegretlessError(f"no Dask scheduler answers at {quoted(address)}") from error
