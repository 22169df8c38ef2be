"""A run as an animated GIF of the real parts."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter1d

from strandbeest.arrays import Floats
from strandbeest.report.camera import Camera
from strandbeest.report.ground import Ground, ground_around, span_of
from strandbeest.robot.robot import Mesh, Robot
from strandbeest.sim.rollout import Rollout
from strandbeest.units import MS_PER_S

MOST_FRAMES = 125
"""A longer run plays faster."""
_GROUND_SHADES = ((0.88, 0.85, 0.77), (0.80, 0.76, 0.67))
_GROUND_MARGIN_SPANS = 3
"""How far the ground reaches past the track, in the robot's spans."""
_EYE_SPANS = np.array([1.2, -2, 1])
"""From the camera's target to its eye: ahead, to the right and above."""
_STEADYING_S = 0.5
"""The camera follows the base's mean over this time, so that it does not bob."""
_AIM_BELOW_SHARE = 0.3
"""How far below the base the camera aims, as a share of the standing height."""
_PALETTE_COLOURS = 128


def animation_gif(
    rollout: Rollout,
    robot: Robot,
    progress: Callable[[float], None] | None = None,
    size: tuple[int, int] = (480, 320),
    frame_s: float = 0.08,
) -> bytes:
    """`robot` is the rollout's, with meshes to show. The camera follows it."""
    span = span_of(robot)
    camera = Camera(robot)
    ground = ground_around(rollout, margin=_GROUND_MARGIN_SPANS * span)
    for shade, tiles in zip(_GROUND_SHADES, _tiles(ground), strict=True):
        camera.add_scenery(tiles, shade)

    targets = _targets(rollout, robot)
    samples = len(rollout.time)
    frames = []
    for index in range(0, samples, _samples_per_frame(rollout, frame_s)):
        target = targets[index]
        eye = target + span * _EYE_SPANS
        poses = _world_from_body(rollout, index)
        frames.append(camera.picture(poses, target=target, eye=eye, size=size))
        if progress:
            progress(index / samples)
    return _gif(frames, frame_s)


def _samples_per_frame(rollout: Rollout, frame_s: float) -> int:
    in_real_time = round(frame_s / rollout.interval)
    to_fit = int(np.ceil(len(rollout.time) / MOST_FRAMES))
    return max(in_real_time, to_fit)


def _targets(rollout: Rollout, robot: Robot) -> Floats:
    """Where the camera aims at each sample."""
    window = round(_STEADYING_S / rollout.interval)
    targets = uniform_filter1d(rollout.base.position, size=window, axis=0, mode="nearest")
    targets[:, 2] -= _AIM_BELOW_SHARE * robot.standing_height
    return targets


def _world_from_body(rollout: Rollout, index: int) -> dict[str, Floats]:
    return {
        name: np.column_stack([pose.rotation[index], pose.position[index]])
        for name, pose in rollout.poses.items()
    }


def _gif(frames: list[Image.Image], frame_s: float) -> bytes:
    middle = frames[len(frames) // 2]
    palette = middle.quantize(colors=_PALETTE_COLOURS)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=frame_s * MS_PER_S, loop=0)
    return gif.getvalue()


def _tiles(ground: Ground) -> list[Mesh]:
    """A chequerboard, as one mesh for each shade."""
    rows, columns, _ = ground.corners.shape
    vertices = ground.corners.reshape(-1, 3)
    row, column = np.indices((rows - 1, columns - 1)).reshape(2, -1)
    south_west = row * columns + column
    south_east = south_west + 1
    north_west = south_west + columns
    north_east = north_west + 1
    # Each cell is two triangles.
    cells = np.column_stack(
        [south_west, south_east, north_east, south_west, north_east, north_west]
    )
    tile_row = row // ground.cells_per_tile
    tile_column = column // ground.cells_per_tile
    shades = (tile_row + tile_column) % 2
    meshes = []
    for shade in (0, 1):
        faces = cells[shades == shade].reshape(-1, 3)
        meshes.append(Mesh(vertices=vertices, faces=faces))
    return meshes
