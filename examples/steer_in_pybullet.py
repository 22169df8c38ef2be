"""Your own controller in PyBullet, after `strandbeest build`: walk to a goal."""

import numpy as np
import pybullet
import strandbeest

GOAL_M = 0.5 + 0.3j  # x and y, as a complex number
SPEED_RAD_S = 6.0

client = pybullet.connect(pybullet.DIRECT)  # or pybullet.GUI, to watch
ground = pybullet.createMultiBody(0, pybullet.createCollisionShape(pybullet.GEOM_PLANE))
pybullet.changeDynamics(ground, -1, lateralFriction=1)  # PyBullet multiplies this by the feet's
walker = strandbeest.load_pybullet("build/model/robot.urdf", client)
seconds = 0.0
while abs(to_go := GOAL_M - complex(*walker.base_pose()[0][:2])) > 0.03:
    assert seconds < 15, "it got lost"
    heading = np.exp(1j * pybullet.getEulerFromQuaternion(walker.base_pose()[1])[2])
    turn = np.clip(2 * np.angle(to_go / heading), -1, 1)
    walker.drive(SPEED_RAD_S * min(1, 1 - turn), SPEED_RAD_S * min(1, 1 + turn))
    for _ in range(40):
        walker.step()
    seconds += 40 * walker.step_s
print(f"It arrived after {seconds:.1f} s.")
