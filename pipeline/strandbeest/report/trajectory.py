"""A run as a table."""

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.files.spreadsheet import csv_bytes
from strandbeest.sim.rollout import Rollout

_PLACES = 7


def trajectory_csv(rollout: Rollout) -> bytes:
    columns = _columns(rollout)
    header = list(columns)
    table = np.column_stack(list(columns.values()))
    rounded = np.round(table, _PLACES) + 0.0  # adding zero turns -0.0 into 0.0
    return csv_bytes([header, *rounded.tolist()])


def _columns(rollout: Rollout) -> dict[str, Floats]:
    samples = rollout.samples
    x, y, z = samples.base_position.T
    attitude = Rotation.from_matrix(rollout.base.rotation)
    _, pitch, roll = attitude.as_euler("ZYX", degrees=True).T
    columns = {
        "time_s": rollout.time,
        "x_m": x,
        "y_m": y,
        "z_m": z,
        "roll_deg": roll,
        "pitch_deg": pitch,
        "yaw_deg": np.degrees(rollout.yaw),
    }
    for index, motor in enumerate(rollout.robot.motors):
        angles = samples.motor_angle[:, index]
        columns[f"{motor.name}_crank_deg"] = np.degrees(angles)
        columns[f"{motor.name}_torque_nm"] = samples.motor_torque[:, index]
    upward_forces = samples.foot_force[:, :, 2]
    for index, foot in enumerate(rollout.robot.feet):
        columns[f"{foot.name}_load_n"] = upward_forces[:, index]
    return columns
