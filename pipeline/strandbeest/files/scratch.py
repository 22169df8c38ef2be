"""Files on disk for a moment, for libraries that can only read from there."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_folder(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A temporary folder that holds `files`."""
    with tempfile.TemporaryDirectory() as folder:
        write_all(Path(folder), files)
        yield Path(folder)


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Only for a folder that is ours alone."""
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
