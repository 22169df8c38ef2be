"""A run as a table."""

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.files.spreadsheet import csv_bytes
from strandbeest.sim.rollout import Rollout


def trajectory_csv(rollout: Rollout) -> bytes:
    samples = rollout.samples
    _, pitch, roll = Rotation.from_matrix(rollout.base.rotation).as_euler("ZYX", degrees=True).T
    columns = {"time_s": rollout.time} | dict(
        zip(("x_m", "y_m", "z_m"), samples.base_position.T, strict=True)
    )
    columns |= {"roll_deg": roll, "pitch_deg": pitch, "yaw_deg": np.degrees(rollout.yaw)}
    for index, motor in enumerate(rollout.robot.motors):
        columns[f"{motor.name}_crank_deg"] = np.degrees(samples.motor_angle[:, index])
        columns[f"{motor.name}_torque_nm"] = samples.motor_torque[:, index]
    for index, foot in enumerate(rollout.robot.feet):
        columns[f"{foot.name}_load_n"] = samples.foot_force[:, index, 2]
    return csv_bytes(
        [list(columns), *(np.round(np.column_stack(list(columns.values())), 7) + 0.0).tolist()]
    )
