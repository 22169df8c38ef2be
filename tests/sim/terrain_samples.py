"""One sloping plane for the tests of terrain files, and ways to write and measure it."""

import numpy as np
from strandbeest import load_terrain

# Eleven rows from north to south, rising by 4 toward the north and by 6 toward the east.
PLANE = np.add.outer(np.linspace(4, 0, 11), np.linspace(0, 6, 11))
# The same plane, 100 wide and 50 deep, anticlockwise from the south-west.
CORNERS = np.array([[0, 0, 0], [100, 0, 6], [100, 50, 10], [0, 50, 4]])


def measures(path, **options):
    terrain = load_terrain(path, **options)
    return terrain.size_x * 1000, terrain.size_y * 1000, terrain.relief * 1000


def north_first(path, grid=11, **options):
    return load_terrain(path, grid=grid, **options).heights[::-1] * 1000


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def as_text(rows, header="", separator=","):
    return header + "".join(separator.join(f"{value:.12g}" for value in row) + "\n" for row in rows)
