"""Checking, before any work, the files that a command is asked to write."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from strandbeest.errors import InputError
from strandbeest.files.file import OutputFile

PLOT_ENDINGS = (".png", ".svg", ".pdf")


class Outputs:
    """One command's output files. None of them may replace one of its `inputs`."""

    def __init__(self, command: str, inputs: Iterable[str | Path | None]) -> None:
        self._command = command
        self._inputs = tuple(Path(each) for each in inputs if each)

    def check(self, option: str, path: Path | None, endings: Sequence[str]) -> None:
        """`path` is None if the option was not given."""
        if path is None:
            return
        if path.suffix.lower() not in endings:
            choices = " or ".join(endings)
            raise InputError(f"{option} {path}: the name should end in {choices}.")
        OutputFile(path, command=self._command, inputs=self._inputs).require_free()
