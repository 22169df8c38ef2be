import importlib
import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for peers and product alike

GROUPS = ("build",)

for group in sys.argv[1:] or GROUPS:
    print(f"\n## {group}\n")
    importlib.import_module(f"benchmarks.{group}").main()
