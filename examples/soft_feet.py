"""What shoes do to landing force and bob, as a Markdown table."""

import strandbeest

print(
    "| Ground | Shoe | Peak force on a foot, N | Bob, mm | Peak compression, mm |\n|---|---|---|---|---|"
)
for ground, terrain in {
    "flat": None,
    "5 mm bumps": strandbeest.load_terrain("bumps", 2000, 5),
}.items():
    for shoe in ("none", "firm", "soft"):
        figures = strandbeest.simulate(
            strandbeest.load_design(None, {"feet.shoe": shoe}), seconds=4, terrain=terrain
        ).figures
        pressed = figures.shoe_compression_mm or 0
        print(
            f"| {ground} | {shoe} | {figures.peak_foot_force_n:.1f} | {figures.bob_mm:.2f} | {pressed:.2f} |"
        )
