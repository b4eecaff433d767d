"""One function over many items, in worker processes or on a Dask cluster."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import TypeVar

from tagcorpus.corpus_tools.parallel.protocol import Lost
from tagcorpus.engine.cores import available_cores

__all__ = ["Lost", "Progress", "available_cores", "parallel_map"]

Item = TypeVar("Item")
Value = TypeVar("Value")

Progress = Callable[[int, int], None]
"""Told how many items are done, and of how many: once at the start and then after each."""


def parallel_map(
    function: Callable[[Item], Value],
    items: Sequence[Item],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[Value | Lost]:
    """The values in the items' order, with `Lost` for an item whose worker died.

    An exception in `function` ends the work and is raised here. However it ends, the workers unwind and exit
    first. The function, items and values must be picklable.
    """
    finished: Generator[tuple[int, Value | Lost], None, None]
    if scheduler:
        from tagcorpus.corpus_tools.parallel.cluster import on_cluster

        finished = on_cluster(function, items, scheduler)
    else:
        from tagcorpus.corpus_tools.parallel.pool import in_processes

        finished = in_processes(function, items, jobs or available_cores())
    values = {}
    if progress:
        progress(0, len(items))
    with closing(finished):
        for index, value in finished:
            values[index] = value
            if progress:
                progress(len(values), len(items))
    return [values[index] for index in range(len(items))]
