"""Builds beside the import of CadQuery, and each linkage beside Jansen's."""

import tempfile

from strandbeest.linkage.files import BUILT_IN

from benchmarks.timing import python, strandbeest, table


def commands() -> None:
    with tempfile.TemporaryDirectory() as folder:
        peer = python("-c", "import cadquery", repeats=3)
        api = f"import strandbeest as s; s.build_walker(s.load_design(), '{folder}/api')"
        costs = {
            "`import cadquery`": peer,
            "`build`, cold": strandbeest("build", "--out", f"{folder}/8"),
            "`build_walker()`, cold": python("-c", api),
            "`build`, 16 legs": strandbeest("build", "--out", f"{folder}/16", "--set", "legs=16"),
            "`build`, scale 2": strandbeest(
                "build", "--out", f"{folder}/large", "--set", "scale=2"
            ),
            "`build`, unchanged": strandbeest("build", "--out", f"{folder}/8", repeats=3),
        }
    table(
        ["Work", "CPU s", "Wall s", "Peak MB", "Wall over the import's"],
        (
            [name, cost.cpu_s, cost.wall_s, round(cost.peak_mb), cost.wall_s / peer.wall_s]
            for name, cost in costs.items()
        ),
    )


def linkages() -> None:
    with tempfile.TemporaryDirectory() as folder:
        costs = {
            name: strandbeest("build", "--out", f"{folder}/{name}", "--set", f"linkage={name}")
            for name in BUILT_IN
        }
    table(
        ["Cold `build`", "CPU s", "Peak MB", "Over Jansen's"],
        (
            [name, cost.cpu_s, round(cost.peak_mb), cost.cpu_s / costs["jansen"].cpu_s]
            for name, cost in costs.items()
        ),
    )


PARTS = (commands, linkages)
