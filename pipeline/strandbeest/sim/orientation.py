"""Which way the base faces, and how far it tilts. Quaternions are w, x, y, z, one or a row each."""

from strandbeest.arrays import Floats


def heading(quaternion: Floats) -> tuple[Floats, Floats]:
    """How far the base's forward axis points east, and how far north."""
    w, x, y, z = quaternion.T
    east = 1 - 2 * (y * y + z * z)
    north = 2 * (w * z + x * y)
    return east, north


def uprightness(quaternion: Floats) -> Floats:
    """The cosine of the base's tilt: 1 when level, and 0 on its side."""
    _, x, y, _ = quaternion.T
    return 1 - 2 * (x * x + y * y)
