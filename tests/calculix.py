"""CalculiX, as an outside opinion on a link. The benchmarks time it too."""

import re
import subprocess
from itertools import count

import numpy as np


def solve_in_calculix(link, cases, folder, with_stress=True):
    """One run, with a step for each column of vertex loads.

    It returns displacements, and the last step's stresses.
    """
    mesh, material = link.mesh, link.material
    lines = [
        "*NODE, NSET=ALL",
        *(f"{n}, {x:.9g}, {y:.9g}, {z:.9g}" for n, (x, y, z) in enumerate(mesh.points, 1)),
    ]
    numbers = count(1)
    for index, firmness in enumerate(np.unique(link.firmness)):
        lines.append(f"*ELEMENT, TYPE=C3D10, ELSET=E{index}")
        lines += [
            ", ".join(map(str, [next(numbers), *cell + 1]))
            for cell in mesh.cells[link.firmness == firmness]
        ]
        lines += [f"*MATERIAL, NAME=M{index}", "*ELASTIC"]
        lines += [f"{material.youngs_modulus_mpa * firmness:.9g}, {material.poisson_ratio}"]
        lines += [f"*SOLID SECTION, ELSET=E{index}, MATERIAL=M{index}"]
    west, east, north = (
        mesh.points[:, 0].argmin(),
        mesh.points[:, 0].argmax(),
        mesh.points[:, 1].argmax(),
    )
    lines += ["*BOUNDARY", f"{west + 1}, 1, 3", f"{east + 1}, 2, 3", f"{north + 1}, 3, 3"]
    for loads in cases.T:
        lines += ["*STEP", "*STATIC", "*CLOAD, OP=NEW"]
        lines += [
            f"{row // 3 + 1}, {row % 3 + 1}, {load:.9e}" for row, load in enumerate(loads.tolist())
        ]
        lines += [
            "*NODE PRINT, NSET=ALL",
            "U",
            *[f"*EL PRINT, ELSET=E{index}", "S"] * with_stress,
            "*END STEP",
        ]
    (folder / "link.inp").write_text("\n".join(lines) + "\n")
    subprocess.run(["ccx", "link"], cwd=folder, check=True, capture_output=True)
    tables = [
        each.split("\n", 1)[1].split()
        for each in re.split(r"displacements|stresses", (folder / "link.dat").read_text())[1:]
    ]
    moved = [
        np.array(each, float).reshape(-1, 4)[:, 1:].ravel() for each in tables[:: 1 + with_stress]
    ]
    return np.transpose(moved), np.array(tables[-1], float).reshape(-1, 8)[
        :, 2:
    ] if with_stress else None
