"""What `optimize` gives."""

from dataclasses import dataclass

from strandbeest.results import FolderResult


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Optimized(FolderResult):
    """The best leg found. `design` is the walker with that leg."""

    command = "optimize"
    file_names = ("viewer.html", "front.csv", "front.png", "legs.png")
    record_name = "best.toml"

    best: dict[str, float]
    """Its figures, by the names that goals use. Its walk is MuJoCo's."""
    start: dict[str, float]
    """The same for the starting design."""
    lengths: dict[str, float]
    """The best leg's, by name, as its design file has them: before `scale`."""
    walked: int
    """How many legs were walked."""
