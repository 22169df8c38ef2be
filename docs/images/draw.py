"""Draws the README's picture: python docs/images/draw.py"""

from contextlib import closing
from pathlib import Path

import numpy as np
import strandbeest
from strandbeest.kit.solids import make_solids
from strandbeest.report.camera import Camera
from strandbeest.robot.robot import translation
from strandbeest.robot.walker import solid_robot

kit = strandbeest.make_kit(strandbeest.load_design())
robot = solid_robot(kit, make_solids(kit))
with closing(Camera(robot)) as camera:
    poses = {name: translation(origin) for name, origin in robot.origins.items()}
    picture = camera.picture(poses, np.array([0, -0.012, -0.03]), np.array([0.36, -0.56, 0.2]), (960, 640))
picture.save(Path(__file__).with_name("walker.png"), optimize=True)
