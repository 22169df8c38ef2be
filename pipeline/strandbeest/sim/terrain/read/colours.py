"""Heights from the red, green and blue of a picture, where they are heights at all."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from strandbeest.arrays import Floats
from strandbeest.errors import InputError

# Each code is a number in base 256, red first: (metres a count, metres at zero).
_BASE = 256
_TERRAIN_RGB = (0.1, -10_000)  # Mapbox's definition
_TERRARIUM = (1 / 256, -32_768)  # Mapzen's definition
_EARTH_HEIGHTS_M = (-11_500, 9_000)  # the deepest trench and the highest peak, with room
_CARRY_COUNTS = 32
"""Where a digit steps, the next jumps by more than this on average. In a painted blend it won't."""
_MOST_RED_STEP = 4  # between most neighbours: 1 km in Terrarium, and a new colour on a painted map
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # ITU-R BT.601
_GREY_SHARE = 0.02  # of full brightness, which dithering and colour profiles stay within
_TINT_CORRELATION = 0.99
_SAMPLED_PIXELS = 100_000


def heights_from_colours(
    path: Path, colours: NDArray[np.integer], known: NDArray[np.bool_]
) -> tuple[Floats, bool]:
    """Decode grey, one tint, Terrain-RGB or Terrarium.

    Args:
        path: The file, for messages.
        colours: (row, column, channel) for red, green and blue, in 8 or 16 bits.
        known: Which pixels have data.

    Returns:
        The heights, with NaN for no data, and whether they are in metres.

    Raises:
        InputError: The colours are none of those.
    """
    red, green, blue = np.moveaxis(colours, -1, 0)
    gaps = np.maximum(np.maximum(red, green), blue)  # far quicker than along the last axis
    gaps -= np.minimum(np.minimum(red, green), blue)
    full_brightness = np.iinfo(colours.dtype).max
    is_grey = gaps.max(where=known, initial=0) <= _GREY_SHARE * full_brightness
    if not is_grey and colours.dtype == np.uint8:
        metres = _decoded(colours, known)
        if metres is not None:
            return metres, True
    if not is_grey and not _is_one_tint(colours[known]):
        raise InputError(
            f"{path} is a colour picture, and colour is not height. Use a grey height map, "
            "or a Terrain-RGB or Terrarium tile."
        )
    brightness = red * _LUMA[0] + green * _LUMA[1] + blue * _LUMA[2]
    return np.where(known, brightness, np.nan), False


def _decoded(colours: NDArray[np.integer], known: NDArray[np.bool_]) -> Floats | None:
    red, green, blue = np.moveaxis(colours, -1, 0).astype(np.int16)
    counts = (red.astype(np.int32) * _BASE + green) * _BASE + blue
    known = known & (counts > 0)  # black is no data in both codes
    # A code in whole metres leaves its blue at 0.
    if blue[known].any() and not _carries(high=green, low=blue, known=known):
        return None
    red_steps = _steps(red, known)
    if red_steps.any() and np.median(red_steps[red_steps > 0]) > _MOST_RED_STEP:
        return None
    if not _carries(high=red, low=green, known=known):
        return None
    lowest, highest = _EARTH_HEIGHTS_M
    for step_m, zero_m in (_TERRAIN_RGB, _TERRARIUM):
        metres = np.where(known, counts * step_m + zero_m, np.nan)
        if lowest <= np.nanmin(metres) and np.nanmax(metres) <= highest:
            return metres
    return None


def _carries(high: NDArray[np.int16], low: NDArray[np.int16], known: NDArray[np.bool_]) -> bool:
    """Whether `low` jumps between neighbours where `high` changes, as a number's digits do."""
    jumps = _steps(low, known)[_steps(high, known) > 0]
    return not jumps.size or bool(jumps.mean() > _CARRY_COUNTS)


def _steps(channel: NDArray[np.int16], known: NDArray[np.bool_]) -> NDArray[np.int16]:
    """The difference within each pair of neighbours that both have data."""
    across = np.diff(channel, axis=1)[known[:, 1:] & known[:, :-1]]
    down = np.diff(channel, axis=0)[known[1:] & known[:-1]]
    return abs(np.concatenate([across, down]))


def _is_one_tint(pixels: NDArray[np.integer]) -> bool:
    """Whether every channel that varies rises in step with the others, as in sepia."""
    stride = len(pixels) // _SAMPLED_PIXELS + 1
    channels = pixels[::stride].T
    varying = channels[np.ptp(channels, axis=1) > 0]
    return len(varying) < 2 or bool(np.corrcoef(varying).min() > _TINT_CORRELATION)
