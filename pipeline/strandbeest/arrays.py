"""The types of our arrays."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Points = NDArray[np.complex128]
"""Points in a plane, as x + iy."""
