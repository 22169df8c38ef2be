"""CalculiX, as an outside opinion on a link and a shoe. The benchmarks time it too."""

import re
import subprocess
from itertools import count, product

import numpy as np

# A 20-node brick's nodes, in half cells: the corners, and then the middles of the edges.
_SQUARE = [(0, 0), (2, 0), (2, 2), (0, 2)]
_SIDES = [(1, 0), (2, 1), (1, 2), (0, 1)]
_BRICK = [
    *((*at, level) for level in (0, 2) for at in _SQUARE),
    *((*at, level) for level in (0, 2) for at in _SIDES),
    *((*at, 1) for at in _SQUARE),
]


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


def press_shoe_in_calculix(size, half_arch_deg, material, tilt_deg, depths_mm, folder, fineness=1):
    """Half of a shoe's thickness in bricks, on frictionless ground, with large deformation.

    For each depth it returns the whole shoe's force, and the gap left between tread and hub.
    """
    lines, ceiling = _shoe_bricks(size, half_arch_deg, tilt_deg, fineness)
    modulus, poisson = material.youngs_modulus_mpa, material.poisson_ratio
    shear = modulus / (2 + 2 * poisson)
    bulk = modulus / (3 - 6 * poisson)
    lines += _ground_block(size)
    lines += ["*MATERIAL, NAME=TPU", "*HYPERELASTIC, NEO HOOKE", f"{shear / 2:.9g}, {2 / bulk:.9g}"]
    lines += [f"*SOLID SECTION, ELSET={name}, MATERIAL=TPU" for name in ("SHOE", "BLOCK")]
    lines += ["*SURFACE INTERACTION, NAME=SLIDING"]
    lines += ["*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR", f"{100 * modulus}"]
    lines += ["*CONTACT PAIR, INTERACTION=SLIDING, TYPE=SURFACE TO SURFACE", "SOLE, FLOOR"]
    lines += ["*BOUNDARY", "RIDGE, 1, 3", "MIDDLE, 3, 3", "GROUND, 2, 3"]

    # Time runs as depth does.
    deepest = depths_mm[-1]
    lines += ["*TIME POINTS, NAME=DEPTHS", *(f"{depth:.6f}" for depth in depths_mm)]
    lines += ["*STEP, NLGEOM, INC=200", "*STATIC", f"{depths_mm[0]:.6f}, {deepest:.6f}"]
    lines += ["*BOUNDARY", f"GROUND, 1, 1, {-deepest:.6f}"]
    lines += ["*NODE PRINT, NSET=RIDGE, TOTALS=ONLY, TIME POINTS=DEPTHS", "RF"]
    lines += ["*NODE PRINT, NSET=CEILING, TIME POINTS=DEPTHS", "U", "*END STEP"]
    (folder / "shoe.inp").write_text("\n".join(lines) + "\n")
    subprocess.run(["ccx", "shoe"], cwd=folder, check=True, capture_output=True)

    texts = re.split(r"(?:total force|displacements).*", (folder / "shoe.dat").read_text())
    tables = [np.array(text.split(), float) for text in texts[1:]]
    forces = [2 * total[0] for total in tables[::2]]
    gaps = []
    for table in tables[1::2]:
        places = [ceiling[int(node)] + complex(x, y) for node, x, y, _ in table.reshape(-1, 4)]
        gaps.append(np.abs(places).min() - size.radii.hub)
    return np.array(forces), np.array(gaps)


def _shoe_bricks(size, half_arch_deg, tilt_deg, fineness):
    """The input's lines, and the places of the nodes on the tread's inside. The ground is at +x."""

    def halved(sides):
        steps = np.linspace(0, len(sides) - 1, 2 * fineness * (len(sides) - 1) + 1)
        return np.interp(steps, range(len(sides)), sides)

    hub, tread, outside = size.radii
    radii = halved([size.ridge_radius, hub + 1.4, tread, 0.65 * tread + 0.35 * outside, outside])
    root = half_arch_deg + np.array([-2.5, 0, 2.5, 12, 30])
    span = np.linspace(7.5 - half_arch_deg, half_arch_deg - 7.5, 21)
    angles = halved([*-root[::-1], *span, *root])
    levels = halved([0, size.thickness / 2])

    nodes = {}
    bricks = []
    sole = []
    for corner in product(*(range(0, len(each) - 1, 2) for each in (radii, angles, levels))):
        ring, ray, _ = corner
        if radii[ring + 1] > tread or abs(angles[ray + 1]) > half_arch_deg:
            keys = [tuple(np.add(corner, offset)) for offset in _BRICK]
            bricks.append([nodes.setdefault(key, len(nodes) + 9) for key in keys])
            if ring + 3 == len(radii):
                sole.append(f"{len(bricks) + 1}, S4")

    # The ground's block is element 1, with nodes 1 to 8.
    lines = ["*NODE"]
    ridge, middle, ceiling = [], [], {}
    for (ring, ray, level), node in nodes.items():
        place = radii[ring] * np.exp(1j * np.radians(angles[ray] - tilt_deg))
        lines.append(f"{node}, {place.real:.9f}, {place.imag:.9f}, {levels[level]:.9f}")
        if ring == 0:
            ridge.append(node)
        if level == 0:
            middle.append(node)
        if radii[ring] == tread and abs(angles[ray]) < half_arch_deg:
            ceiling[node] = place
    lines.append("*ELEMENT, TYPE=C3D20R, ELSET=SHOE")
    for number, brick in enumerate(bricks, 2):
        lines += [", ".join(map(str, [number, *brick[:15]])) + ",", ", ".join(map(str, brick[15:]))]
    for name, members in {"RIDGE": ridge, "MIDDLE": middle, "CEILING": ceiling}.items():
        lines += [f"*NSET, NSET={name}", *map(str, members)]
    return [*lines, "*SURFACE, NAME=SOLE", *sole], ceiling


def _ground_block(size):
    outside = size.radii.outside
    lines = ["*NODE, NSET=GROUND"]
    for node, (x, y, z) in enumerate(_BRICK[:8], 1):
        across = (z - 1) * size.thickness
        lines.append(f"{node}, {outside + x:.9f}, {(y - 1) * outside:.9f}, {across:.9f}")
    lines += ["*ELEMENT, TYPE=C3D8, ELSET=BLOCK", "1, 1, 2, 3, 4, 5, 6, 7, 8"]
    return [*lines, "*SURFACE, NAME=FLOOR", "1, S6"]
