import importlib
import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for peers and product alike
sys.path.append("tests")  # for the outside references that the tests use too

GROUPS = (
    "commands",
    "build",
    "checks",
    "engines",
    "terrain",
    "sweeps",
    "deform",
    "strength",
    "designs",
    "release",
)

for wanted in sys.argv[1:] or GROUPS:
    group, _, name = wanted.partition(".")
    for part in importlib.import_module(f"benchmarks.{group}").PARTS:
        if name in ("", part.__name__):
            print(f"## {group}.{part.__name__}\n")
            part()
