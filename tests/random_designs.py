"""Designs that users might try, and what becomes of each. The tests take a few, and the benchmarks 200."""

import numpy as np
from strandbeest import load_design


def random_changes(seed):
    random = np.random.default_rng(seed)

    def one_of(*choices):
        return choices[random.integers(len(choices))]

    def between(low, high):
        return round(float(random.uniform(low, high)), 2)

    linkage, shoe = one_of("jansen", "klann", "trotbot", "strider"), one_of("none", "none", "none", "soft", "firm")
    motor, rpm = one_of(("n20-150", between(30, 60)), ("n20-298", between(15, 30)))
    changes = {
        "linkage": linkage,
        "scale": between(0.8, 1.8),
        "legs": one_of(8, 12, 16),
        "material": one_of("pla", "petg"),
    }
    changes |= {"lengths.m": round(load_design(None, {"linkage": linkage}).lengths["m"] * between(0.92, 1.02), 2)}
    changes |= {"links.width": between(7, 10), "links.thickness": one_of(2.4, 3, 4)}
    changes |= {"joints.default.clearance": one_of("close", "close", "normal", "loose")}
    changes |= one_of({}, {}, {"joints.default.axial_play": one_of(0, 0.3, 0.5)})
    changes |= {"feet.radius": between(4, 8), "feet.shoe": shoe}
    changes |= {"feet.contact": one_of("sphere", "cylinder", "hull", "points") if shoe == "none" else "sphere"}
    return changes | {"drive.motor": motor, "drive.rpm": rpm, "load.payload_g": one_of(0, 0, 100, 300)}
