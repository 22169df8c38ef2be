"""From carrier.toml to sliced plates and a shopping list, with checks on the way. It needs PrusaSlicer."""

import subprocess
from pathlib import Path

import numpy as np
import strandbeest

design = strandbeest.load_design(Path(__file__).with_name("carrier.toml"))

x_m = np.linspace(-1.5, 1.5, 3001)
sill = strandbeest.Terrain(np.tile(0.005 * (abs(x_m - 0.3) < 0.04), (2, 1)), size_x=3, size_y=1)
walk = strandbeest.simulate(design, seconds=7, terrain=sill).figures
assert walk.upright and walk.distance_m > 0.5, "it does not get over the sill"
assert strandbeest.stress(design, "carrier/stress")["max_payload_g"] >= 300, "the load is too much for it"

summary = strandbeest.build_walker(design, "carrier")
assert summary["smoke"]["passed"], summary["smoke"]["failures"]
for plate in summary["plates"]:
    command = ["prusa-slicer", "--export-gcode", "--dont-arrange", "--load", "prusaslicer.ini", plate]
    command += ["--output", plate.replace(".3mf", ".gcode")]
    subprocess.run(command, cwd="carrier", check=True, capture_output=True)

print(f"In simulation it crosses the sill. {len(summary['plates'])} plates are sliced in carrier/plates. Buy:")
for item in summary["bom"]:
    if item["kind"] != "printed" and not item["item"].startswith("payload"):
        print(f"{item['quantity']:4} × {item['item']}")
