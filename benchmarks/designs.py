"""What becomes of 200 random designs."""

import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from random_designs import outcome

from benchmarks.timing import table


def _tried(seed: int) -> str:
    try:
        found = outcome(seed)
    except Exception:
        found = f"FAULT at seed {seed}"
        traceback.print_exc()
    print(seed, found, file=sys.stderr, flush=True)
    return found


def outcomes() -> None:
    with ProcessPoolExecutor() as pool:
        table(["Outcome", "Designs"], sorted(Counter(pool.map(_tried, range(200))).items()))


PARTS = (outcomes,)
