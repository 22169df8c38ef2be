"""How long jobs say where they are."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes the name of a stage, and the share of it that is done."""


def silent(stage: str, done: float) -> None:
    """Shows nothing."""
