"""The quick strength check beside the finite elements, on walkers that it was not fitted to."""

import time

from strandbeest import make_kit
from strandbeest.strength.quick import link_strength
from strandbeest.verdict.walked import Walked
from strength_reference import severities, walker

from benchmarks.timing import table

_WALKERS = (
    # linkage, scale, width, thickness, plastic, payload in g, ground friction
    ("jansen", 1.2, 9, 4, "pla", 300, 0.8),
    ("jansen", 2.0, 14, 2.6, "petg", 150, 0.35),
    ("klann", 0.9, 7, 2.4, "petg", 50, 0.35),
    ("klann", 2.5, 10, 8, "pla", 100, 0.35),
    ("trotbot", 1.5, 11, 4, "petg", 250, 0.35),
    ("trotbot", 2.3, 16, 3.5, "pla", 0, 0.35),
    ("strider", 1.3, 10, 3.6, "pla", 400, 0.35),
    ("strider", 2.2, 8, 6, "petg", 100, 0.35),
)


def beside_finite_elements() -> None:
    """A ratio above 1 means that the beams are the more severe."""
    rows = []
    for sizes in _WALKERS:
        kit = make_kit(walker(*sizes))
        rollouts = Walked.of(kit).loadings
        started = time.process_time()
        quick = link_strength(kit, *rollouts)
        cpu_s = time.process_time() - started
        ratios = severities(kit, rollouts, quick)
        by_link = f"{min(ratios.by_link):.2f} to {max(ratios.by_link):.2f}"
        name = " ".join(map(str, sizes))
        figures = [quick.safety_factor, ratios.stress, by_link, ratios.bend, ratios.buckling]
        rows.append([name, *figures, cpu_s])
    ratio_names = ["Stress ratio", "By link", "Bend ratio", "Buckling ratio"]
    table(["Walker", "Safety factor", *ratio_names, "CPU, s"], rows)


def cocking() -> None:
    rows = []
    for linkage in ("jansen", "klann", "trotbot", "strider"):
        kit = make_kit(walker(linkage))
        rows.append([linkage, link_strength(kit, Walked.of(kit).straight.rollout).cocking_factor])
    table(["Linkage", "Cocking factor"], rows)


PARTS = (beside_finite_elements, cocking)
