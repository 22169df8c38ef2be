"""What shoes do to landing force and bob, as a Markdown table."""

import strandbeest

GROUNDS = {
    "flat": None,
    "5 mm bumps": strandbeest.load_terrain("bumps", size_mm=2000, relief_mm=5),
}

print("| Ground | Shoe | Peak force on a foot, N | Bob, mm | Peak compression, mm |")
print("|---|---|---|---|---|")
for ground, terrain in GROUNDS.items():
    for shoe in ("none", "firm", "soft"):
        design = strandbeest.load_design(None, {"feet.shoe": shoe})
        walk = strandbeest.simulate(design, seconds=4, terrain=terrain).figures
        pressed_mm = walk.shoe_compression_mm or 0
        figures = f"{walk.peak_foot_force_n:.1f} | {walk.bob_mm:.2f} | {pressed_mm:.2f}"
        print(f"| {ground} | {shoe} | {figures} |")
