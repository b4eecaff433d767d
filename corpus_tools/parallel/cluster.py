"""The same work on a Dask cluster."""

import logging
import os
import pickle
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any

from tagcorpus.corpus_tools.parallel.helper import call_in_helper, end_helpers
from tagcorpus.corpus_tools.parallel.protocol import Lost
from tagcorpus.engine.errors import UsageError

_SECONDS_TO_FIND_A_WORKER = 300


def on_cluster(
    function: Callable[[Any], Any], items: Sequence[Any], address: str
) -> Generator[tuple[int, Any], None, None]:
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs Dask: install tagcorpus[dask]") from None

    with _connect(address) as client:
        # Packed here, so that only the helper process imports what the function needs.
        tasks = [pickle.dumps((function, item)) for item in items]
        job = f"tagcorpus-{os.urandom(8).hex()}"
        try:
            futures = client.map(call_in_helper, tasks, job=job, key=job, pure=False)
            indexes = {future.key: index for index, future in enumerate(futures)}
            for future in distributed.as_completed(futures, loop=client.loop):
                yield indexes[future.key], _value(future, address)
                future.release()
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(end_helpers, job, on_error="ignore")


def _connect(address: str) -> Any:
    import distributed

    # Dask logs with a traceback what it also raises.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"{address}: no Dask scheduler answers there: {error}") from error
    try:
        client.wait_for_workers(1, timeout=_SECONDS_TO_FIND_A_WORKER)
    except TimeoutError:
        client.close()
        raise UsageError(f"{address}: the Dask cluster has no workers") from None
    return client


def _value(future: Any, address: str) -> Any:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return Lost("the Dask worker died each time it tried this")
    except CancelledError:
        raise UsageError(f"{address}: the Dask scheduler went away or cancelled the work") from None
