"""Height maps as PNG pictures."""

import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.sim.terrain.read.colours import heights_from_colours
from strandbeest.sim.terrain.survey import Survey, limit_cells


def read_png(path: Path) -> Survey:
    """Brighter is higher, unless the colours are a code. Transparent is no data."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=["PNG"]) as image:
            limit_cells(path, columns=image.width, rows=image.height)
            heights = _heights(path, image, str(image.tile[0].args))
    except (OSError, SyntaxError, ValueError, IndexError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} is truncated, too large or not a PNG: {error}.") from None
    rows, columns = heights.shape
    return Survey(heights, width=columns - 1, depth=rows - 1)


def _heights(path: Path, image: Image.Image, layout: str) -> Floats:
    """`layout` is Pillow's name for the bytes of a pixel in the file."""
    clear = image.info.get("transparency", -1)
    if layout in ("L", "I;16B"):
        grey = np.array(image, np.float32)
        return np.where(grey == clear, np.nan, grey)
    if layout == "LA;16B":
        # Pillow has no mode for it, so its four bytes are read as four colours.
        channels = _unpacked(path, "RGBA").view(">u2")
        grey, alpha = np.moveaxis(channels, -1, 0)
        return np.where(alpha == 0, np.nan, grey)
    pixels: NDArray[np.integer]
    if layout.endswith(";16B"):
        # Pillow keeps the high byte of each colour. Told the other byte order, it keeps the low.
        low = _unpacked(path, layout.replace("16B", "16L"))
        high = np.array(image, np.uint16)
        pixels = high << 8 | low
    else:
        pixels = np.array(image.convert("RGBA"))
    has_alpha = pixels.shape[-1] == len("RGBA")
    known = pixels[..., -1] > 0 if has_alpha else (pixels != clear).any(axis=-1)
    heights, _ = heights_from_colours(path, pixels[..., :3], known)
    return heights


def _unpacked(path: Path, layout: str) -> NDArray[np.uint8]:
    with Image.open(path, formats=["PNG"]) as image:
        image.tile = [tile._replace(args=layout) for tile in image.tile]
        return np.array(image)
