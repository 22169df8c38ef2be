"""Your own controller in plain MuJoCo, after `strandbeest build`: walk to a goal."""

import mujoco
import numpy as np

GOAL_M = 0.5 + 0.3j  # x and y, as a complex number
SPEED_RAD_S = 6.0

model = mujoco.MjModel.from_xml_path("build/model/robot.xml")
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)
frame = data.body("frame")
while abs(to_go := GOAL_M - complex(*frame.xpos[:2])) > 0.03:
    assert data.time < 15, "it got lost"
    heading = complex(frame.xmat[0], frame.xmat[3])
    turn = np.clip(2 * np.angle(to_go / heading), -1, 1)
    data.actuator("left").ctrl = SPEED_RAD_S * min(1, 1 - turn)
    data.actuator("right").ctrl = SPEED_RAD_S * min(1, 1 + turn)
    mujoco.mj_step(model, data, 50)
print(f"It arrived after {data.time:.1f} s.")
