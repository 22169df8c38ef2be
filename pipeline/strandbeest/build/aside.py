"""A second process for a build's walks, while the first makes its solids and files."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from strandbeest.errors import CheckError
from strandbeest.pools import core_count, local_pool

Start = Callable[[Callable[[], Any]], Callable[[], Any]]
"""Takes some work, and gives a function that waits for its result."""


def in_turn(work: Callable[[], Any]) -> Callable[[], Any]:
    """A `Start` that does the work here, when its result is wanted."""
    return work


@contextmanager
def aside() -> Iterator[Start]:
    if core_count() < 2:
        yield in_turn
        return
    with local_pool(1) as pool:

        def start(work: Callable[[], Any]) -> Callable[[], Any]:
            return pool.submit(operator.call, work).result

        try:
            yield start
        except pool.losses:
            raise CheckError(
                "The process that walks the design was killed, perhaps for lack of memory."
            ) from None
