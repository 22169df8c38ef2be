"""Filling triangles into pixels, in perspective and with the nearest in front."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.compiled import compiled

_EDGE_SLACK = 1e-9
"""A pixel this far outside a triangle counts as inside, so that neighbours leave no cracks."""


@compiled
def fill_triangles(
    triangles: Floats, shades: np.ndarray, focal_length: float, nearness: Floats, pixels: np.ndarray
) -> None:
    """Fill the triangles that face the eye. Their axes run right, down and away from it.

    `nearness` is 1 over the depth of what each pixel shows. It and `pixels` are changed in place.
    """
    rows, columns = nearness.shape
    x = np.empty(3)
    y = np.empty(3)
    near = np.empty(3)
    for index in range(len(triangles)):
        for corner in range(3):
            across = triangles[index, corner, 0]
            down = triangles[index, corner, 1]
            near[corner] = 1 / triangles[index, corner, 2]
            x[corner] = columns / 2 + focal_length * across * near[corner]
            y[corner] = rows / 2 + focal_length * down * near[corner]

        # The edges from the first corner to the other two.
        to_second_x = x[1] - x[0]
        to_second_y = y[1] - y[0]
        to_third_x = x[2] - x[0]
        to_third_y = y[2] - y[0]
        area = to_second_x * to_third_y - to_third_x * to_second_y
        faces_eye = area < 0
        reaches_behind_eye = min(near[0], near[1], near[2]) <= 0
        if not faces_eye or reaches_behind_eye:
            continue

        top, bottom = _pixels_spanned(y[0], y[1], y[2], rows)
        left, right = _pixels_spanned(x[0], x[1], x[2], columns)
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                to_pixel_x = column - x[0]
                to_pixel_y = row - y[0]
                # Each corner's weight at this pixel. Outside the triangle, one is negative.
                second = (to_pixel_x * to_third_y - to_third_x * to_pixel_y) / area
                third = (to_second_x * to_pixel_y - to_pixel_x * to_second_y) / area
                first = 1 - second - third
                here = first * near[0] + second * near[1] + third * near[2]
                is_inside = min(first, second, third) >= -_EDGE_SLACK
                if is_inside and here > nearness[row, column]:
                    nearness[row, column] = here
                    for channel in range(3):
                        pixels[row, column, channel] = shades[index, channel]


@compiled
def _pixels_spanned(a: float, b: float, c: float, count: int) -> tuple[int, int]:
    """The first and the last of `count` pixels that lie among three coordinates."""
    low = np.ceil(min(a, b, c))
    high = max(a, b, c)
    first = min(count, max(0.0, low))
    last = max(-1.0, min(count - 1, high))
    return int(first), int(last)
