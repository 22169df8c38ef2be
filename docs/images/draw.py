"""Draws the README's picture, one crank turn of the default walker: python docs/images/draw.py"""

from dataclasses import replace
from pathlib import Path

import strandbeest
from strandbeest.kit.export.solids import make_solids
from strandbeest.report.animation import animation_gif
from strandbeest.robot.walker.walker import solid_robot

design = strandbeest.load_design()
kit = strandbeest.make_kit(design)
rollout = strandbeest.simulate(design, seconds=2).rollout
last_turn = replace(rollout, samples=rollout.samples.rows(slice(200, 400)))
gif = animation_gif(last_turn, solid_robot(kit, make_solids(kit)), size=(540, 360), frame_s=0.04)
Path(__file__).with_name("walker.gif").write_bytes(gif)
