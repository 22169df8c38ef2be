"""Tilt one pivot of every leg, and see what axial play does for the motors.

It writes a plot to the path given.
"""

import sys
from pathlib import Path

import strandbeest
from matplotlib.figure import Figure

TILTS_DEG = (0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4)
PLAY = {
    "no axial play": {"joints.default.axial_play": 0},
    "0.3 mm on one joint of each loop (the default)": {},
    "0.3 mm on every joint": {"joints.default.axial_play": 0.3},
}


def main(picture: Path) -> None:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    torque, distance = figure.subplots(1, 2, sharex=True)
    for (label, play), style in zip(PLAY.items(), ("o-", "s-", "x--"), strict=True):
        designs = [
            strandbeest.load_design(None, play | {"joints.frame-bde.tilt_deg": tilt})
            for tilt in TILTS_DEG
        ]
        runs = [strandbeest.simulate(design, seconds=3, pins="tight").figures for design in designs]
        torque.plot(TILTS_DEG, [run.mean_torque_nm * 1000 for run in runs], style, label=label)
        distance.plot(TILTS_DEG, [run.distance_m for run in runs], style)
    torque.set(xlabel="Tilt of frame-bde, °", ylabel="Mean torque, mN·m", ylim=(0, None))
    distance.set(xlabel="Tilt of frame-bde, °", ylabel="Distance in 3 s, m", ylim=(0, None))
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.suptitle("What axial play buys, simulated in MuJoCo")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "what_play_buys.png"))
