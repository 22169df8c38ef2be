"""PyBullet: `walker` loads the model into any world, and `engine` records a run.

It has wheels for few systems, so everything else works without it.
"""

from importlib.util import find_spec

MOST_JOINTS = 121
"""Past this, PyBullet's calls fail or silently do nothing."""
HOW_TO_INSTALL = "With conda and Python 3.13 or earlier, run: conda install -c conda-forge pybullet"


class SlidesMergedWarning(UserWarning):
    """The model was loaded without its axial play."""


def has_pybullet() -> bool:
    return find_spec("pybullet") is not None
