"""A run as an animated GIF of the real parts."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter1d

from strandbeest.report.camera import Camera
from strandbeest.report.ground import Ground, ground_around, span_of
from strandbeest.robot.robot import Mesh, Robot
from strandbeest.sim.rollout import Rollout

MOST_FRAMES = 125
"""A longer run plays faster."""
_GROUND_SHADES = ((0.88, 0.85, 0.77), (0.80, 0.76, 0.67))


def animation_gif(
    rollout: Rollout,
    robot: Robot,
    progress: Callable[[float], None] | None = None,
    size: tuple[int, int] = (480, 320),
    frame_s: float = 0.08,
) -> bytes:
    """`robot` is the rollout's, with meshes to show. The camera follows it."""
    every = max(round(frame_s / rollout.interval), int(np.ceil(len(rollout.time) / MOST_FRAMES)))
    span = span_of(robot)
    targets = uniform_filter1d(
        rollout.base.position, round(0.5 / rollout.interval), axis=0, mode="nearest"
    )
    targets[:, 2] -= 0.3 * robot.standing_height
    frames = []
    camera = Camera(robot)
    for shade, tiles in zip(_GROUND_SHADES, _tiles(ground_around(rollout, 3 * span)), strict=True):
        camera.add_scenery(tiles, shade)
    for index in range(0, len(rollout.time), every):
        transforms = {
            name: np.column_stack([p.rotation[index], p.position[index]])
            for name, p in rollout.poses.items()
        }
        frames.append(
            camera.picture(
                transforms, targets[index], targets[index] + span * np.array([1.2, -2, 1]), size
            )
        )
        if progress:
            progress(index / len(rollout.time))
    palette = frames[len(frames) // 2].quantize(128)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        gif := io.BytesIO(),
        "GIF",
        save_all=True,
        append_images=rest,
        duration=frame_s * 1000,
        loop=0,
    )
    return gif.getvalue()


def _tiles(ground: Ground) -> list[Mesh]:
    """A chequerboard, as one mesh for each shade."""
    (rows, width, _), corners, per_tile = (
        ground.corners.shape,
        ground.corners.reshape(-1, 3),
        ground.cells_per_tile,
    )
    row, column = np.indices((rows - 1, width - 1)).reshape(2, -1)
    faces = (row * width + column)[:, None, None] + np.array(
        [[0, 1, width + 1], [0, width + 1, width]]
    )
    return [
        Mesh(corners, faces[(row // per_tile + column // per_tile) % 2 == shade].reshape(-1, 3))
        for shade in (0, 1)
    ]
