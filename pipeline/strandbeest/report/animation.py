"""A run as an animated GIF of the real parts."""

import io
from collections.abc import Callable
from contextlib import closing

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter1d

from strandbeest.report.camera import Camera
from strandbeest.robot.robot import Mesh, Robot
from strandbeest.sim.rollout import Rollout

FRAME_S = 0.08
MOST_FRAMES = 125
"""A longer run plays faster."""
_GROUND_SHADES = ((0.88, 0.85, 0.77), (0.80, 0.76, 0.67))
_MOST_GROUND_CELLS = 160


def animation_gif(
    rollout: Rollout, robot: Robot, progress: Callable[[float], None] | None = None, size: tuple[int, int] = (480, 320)
) -> bytes:
    """`robot` is the rollout's, with meshes to show. The camera follows it."""
    every = max(round(FRAME_S / rollout.interval), int(np.ceil(len(rollout.time) / MOST_FRAMES)))
    centres = [robot.origins[body.name] + body.inertia.centre for body in robot.bodies]
    span = float(1.1 * np.ptp(centres, axis=0).max() + robot.standing_height)
    targets = uniform_filter1d(rollout.base.position, round(0.5 / rollout.interval), axis=0, mode="nearest")
    targets[:, 2] -= 0.3 * robot.standing_height
    frames = []
    with closing(Camera(robot)) as camera:
        for shade, tiles in zip(_GROUND_SHADES, _ground(rollout, 3 * span), strict=True):
            camera.add_scenery(tiles, shade)
        for index in range(0, len(rollout.time), every):
            transforms = {
                name: np.column_stack([p.rotation[index], p.position[index]]) for name, p in rollout.poses.items()
            }
            frames.append(
                camera.picture(transforms, targets[index], targets[index] + span * np.array([1.2, -2, 1]), size)
            )
            if progress:
                progress(index / len(rollout.time))
    palette = frames[len(frames) // 2].quantize(128)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(gif := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=FRAME_S * 1000, loop=0)
    return gif.getvalue()


def _ground(rollout: Rollout, margin: float) -> list[Mesh]:
    """A chequerboard round the track, as one mesh for each shade."""
    track, terrain = rollout.base.position[:, :2], rollout.terrain
    low, high = track.min(axis=0) - margin, track.max(axis=0) + margin
    cell, per_tile = np.array(terrain.cell if terrain else (margin / 12, margin / 12)), 1
    if terrain:
        half = np.array([terrain.size_x, terrain.size_y]) / 2
        low, high = np.floor(np.maximum(low + half, 0) / cell) * cell - half, np.minimum(high, half)
        per_tile = max(1, round(margin / 12 / cell.max()))
    cell *= np.ceil((high - low) / cell / _MOST_GROUND_CELLS)
    x, y = np.meshgrid(*(np.arange(start, end + 1e-9, step) for start, end, step in zip(low, high, cell, strict=True)))
    corners = np.stack([x, y, terrain.surface(x, y)[0] if terrain else 0 * x], axis=-1).reshape(-1, 3)
    row, column = np.indices((x.shape[0] - 1, x.shape[1] - 1)).reshape(2, -1)
    width = x.shape[1]
    faces = (row * width + column)[:, None, None] + np.array([[0, 1, width + 1], [0, width + 1, width]])
    return [
        Mesh(corners, faces[(row // per_tile + column // per_tile) % 2 == shade].reshape(-1, 3)) for shade in (0, 1)
    ]
