"""What the kit's checks cost, and how often the quick ones disagree with the exact ones."""

import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from strandbeest import StrandbeestError, check_kit, load_design
from strandbeest.design.design import Design
from strandbeest.kit.checks.quick import require_buildable
from strandbeest.kit.layout.machine import lay_out
from strandbeest.kit.plan.plan import Plan, plan_kit
from strandbeest.linkage.files import BUILT_IN

from benchmarks.timing import table

_SEEDS = range(1000, 1700)
"""None of these was used in writing the quick checks."""
_SWEEP_GRAIN_MM = 2.0
"""As in a walk sweep."""
_FIRST_CHECK = """
import sys, time
from strandbeest import check_kit, load_design, make_kit
kit = make_kit(load_design(None, {"linkage": sys.argv[1]}))
started = time.process_time()
check_kit(kit)
print(time.process_time() - started)
"""


def broad_changes(seed: int) -> dict[str, Any]:
    """Wider than `random_changes`, so that many designs miss the bed or drag on the ground."""
    random = np.random.default_rng(seed)

    def one_of(*choices: Any) -> Any:
        return choices[random.integers(len(choices))]

    def between(low: float, high: float) -> float:
        return round(float(random.uniform(low, high)), 2)

    linkage = one_of("jansen", "klann", "trotbot", "strider")
    changes = {
        "linkage": linkage,
        "scale": one_of(between(0.7, 1.5), between(0.7, 3)),
        "legs": one_of(8, 12, 16),
        "drive.motor": one_of("n20-100", "n20-150", "n20-298", "tt-48"),
        "links.width": between(6.5, 12),
        "links.thickness": one_of(2.4, 3, 4),
        "feet.radius": between(3, 9),
        "feet.shoe": one_of("none", "none", "soft", "firm"),
        "joints.default.clearance": one_of("close", "close", "normal", "loose"),
        "print.bed": one_of([220, 220], [220, 220], [180, 180], [120, 120], [150, 100]),
        "load.payload_g": one_of(0, 0, 300),
    }
    changes |= one_of({}, {}, {"joints.default.axial_play": one_of(0, 0.3, 0.5)})
    spread = one_of(0.01, 0.03)
    for name, length in load_design(None, {"linkage": linkage}).lengths.items():
        changes[f"lengths.{name}"] = length * float(random.uniform(1 - spread, 1 + spread))
    return changes


def _first_check_s(linkage: str) -> float:
    command = [sys.executable, "-c", _FIRST_CHECK, linkage]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def exact() -> None:
    table(
        ["`check_kit` in a new process", "CPU s, the median of 3"],
        ([name, float(np.median([_first_check_s(name) for _ in range(3)]))] for name in BUILT_IN),
    )


def _passes(check: Callable[[Design, Plan], object], design: Design, plan: Plan) -> bool:
    try:
        check(design, plan)
    except StrandbeestError as error:
        print(check.__name__, error, file=sys.stderr)
        return False
    return True


def _check_exactly(design: Design, plan: Plan) -> None:
    check_kit(lay_out(design, plan))


def quick() -> None:
    """On the designs that a walk sweep can plan and lay out."""
    verdicts: Counter[tuple[bool, bool]] = Counter()
    costs_s = []
    for seed in _SEEDS:
        print("seed", seed, file=sys.stderr)
        try:
            design = load_design(None, broad_changes(seed))
            plan = plan_kit(design)
            lay_out(design, plan.rounded(_SWEEP_GRAIN_MM))
        except StrandbeestError:
            continue
        started = time.process_time()
        is_accepted = _passes(require_buildable, design, plan)
        costs_s.append(time.process_time() - started)
        verdicts[is_accepted, _passes(_check_exactly, design, plan)] += 1
    table(
        ["Quick checks", "Pass `check_kit`", "Refused by it, or by `make_kit`"],
        [
            ["Accept", verdicts[True, True], verdicts[True, False]],
            ["Refuse", verdicts[False, True], verdicts[False, False]],
        ],
    )
    print(f"The quick checks take {1000 * np.mean(costs_s):.1f} CPU ms a design.\n")


PARTS = (exact, quick)
