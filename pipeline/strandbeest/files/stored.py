"""A result's files that are on disk already."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from strandbeest.errors import InputError
from strandbeest.files.manifest import digest_of


class StoredFiles(Mapping[str, bytes]):
    """Each is read only when it is asked for. `digests` says what each should still hold."""

    def __init__(self, folder: Path, digests: Mapping[str, str]) -> None:
        self._folder = folder.resolve()
        self._digests = digests

    def __getitem__(self, name: str) -> bytes:
        path = self._folder / name
        if self._digests[name] != digest_of(path):
            raise InputError(f"{path} has changed or gone since it was built. Build again.")
        return path.read_bytes()

    def __iter__(self) -> Iterator[str]:
        return iter(self._digests)

    def __len__(self) -> int:
        return len(self._digests)
