"""Building many small objects at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_CALLS_BETWEEN_FULL = 50


@contextmanager
def paused_collection() -> Iterator[None]:
    """Nothing built here is garbage, and the collector would walk all of it again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_new() -> None:
    """Frees what was built since the last call. Modules and caches take as long to walk, so they seldom are."""
    gc.collect(0 if gc.get_count()[1] < _CALLS_BETWEEN_FULL else 2)
