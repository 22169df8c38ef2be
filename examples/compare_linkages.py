"""The built-in linkages side by side, each scaled to one leg height, as a Markdown table."""

import strandbeest

LEG_HEIGHT_MM = 92
ALIKE = {"legs": 12, "drive.motor": "n20-298", "drive.rpm": 25}

columns = {}
for name in ("jansen", "klann", "trotbot", "strider"):
    as_drawn = strandbeest.load_design(None, {"linkage": name})
    scale = LEG_HEIGHT_MM / strandbeest.foot_path(as_drawn).leg_height_mm
    design = strandbeest.load_design(None, {"linkage": name, "scale": scale, **ALIKE})
    path = strandbeest.foot_path(design)
    kit = strandbeest.make_kit(design)
    strandbeest.check_kit(kit)
    walk = strandbeest.simulate(design).figures
    columns[design.linkage.title] = {
        "Scale": f"{scale:.2f}",
        "Foot path, mm": f"{path.width_mm:.0f} × {path.height_mm:.0f}",
        "Smallest transmission angle, °": f"{path.min_transmission_deg:.0f}",
        "Jam margin, mm": f"{path.jam_margin_mm:.1f}",
        "Layers on each crank pin": str(kit.plan.layering.count),
        "Printed parts": str(sum(piece.part.kind.value == "printed" for piece in kit.pieces)),
        "Mass, g": f"{walk.mass_g:.0f}",
        "Distance in 10 s, m": f"{walk.distance_m:.2f}",
        "Bob, mm": f"{walk.bob_mm:.1f}",
        "Mean torque, mN·m": f"{walk.mean_torque_nm * 1000:.0f}",
        "Cost of transport": f"{walk.cost_of_transport:.2f}",
        "Energy from the battery, J/m": f"{walk.energy_j_per_m:.1f}",
    }

print("| |", " | ".join(columns), "|")
print("|---" * (len(columns) + 1) + "|")
for figure in columns["Jansen"]:
    print(f"| {figure} |", " | ".join(column[figure] for column in columns.values()), "|")
