"""One output file, which replaces only what the same command wrote and nobody has changed since.

A CSV or a picture has no manifest, so a note of its digest is kept in a hidden folder beside it.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from strandbeest.errors import InputError
from strandbeest.files.manifest import digest_of

NOTES = ".strandbeest"
_ADVICE = "so it is left as it is. Move or delete it, or give another name."


@dataclass(frozen=True)
class OutputFile:
    path: Path
    command: str
    inputs: tuple[Path, ...] = ()

    def require_free(self) -> "OutputFile":
        """Call this before any long work. Writing checks again."""
        self._digest_to_replace()
        return self

    def write(self, data: bytes) -> None:
        """All at once or not at all."""
        partial = self.path.with_name(f".{self.path.name}.strandbeest-{os.getpid()}")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(data)
            self.move_in(partial)
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from None
        finally:
            with suppress(OSError):
                partial.unlink()

    def move_in(self, finished: Path) -> None:
        """Rename a finished file, on the same disk, into place."""
        # The note comes first and lists both files, so it is true wherever a kill strikes.
        digests = [self._digest_to_replace(), digest_of(finished)]
        note = json.dumps({"command": self.command, "digests": digests})
        draft = self._note.with_name(f"{self._note.name}.{os.getpid()}")
        draft.parent.mkdir(exist_ok=True)
        draft.write_bytes(note.encode())
        draft.replace(self._note)
        finished.replace(self.path)

    @property
    def _note(self) -> Path:
        return self.path.parent / NOTES / f"{self.path.name}.json"

    def _digest_to_replace(self) -> str | None:
        """Of the file that is there now, if any. It raises unless that may go."""
        path = self.path
        if not os.path.lexists(path):
            return None
        if is_among(path, self.inputs):
            raise InputError(f"{path} is being read, and would be overwritten. Give another name.")
        if not path.is_file():
            raise InputError(f"{path} is a folder, a device or a broken link. Name a file.")
        if not path.stat().st_size:  # as `mktemp` leaves one: there is nothing to lose
            return None
        command, digests = self._read_note()
        digest = digest_of(path)
        if digest not in digests:
            raise InputError(f"{path} has been changed since `{command}` wrote it, {_ADVICE}")
        if command != self.command:
            raise InputError(f"{path} was written by `{command}`, {_ADVICE}")
        return digest

    def _read_note(self) -> tuple[str, list[str | None]]:
        """The command that wrote the file, and the digests that the file may have."""
        try:
            note = json.loads(self._note.read_bytes())
            return note["command"], list(note["digests"])
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(
                f"{self.path} exists, with no record that `{self.command}` wrote it, {_ADVICE}"
            ) from None


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether it is one of them, under any spelling or link."""
    if not path.exists():
        return False
    return any(other.exists() and path.samefile(other) for other in others)


def create_file(path: Path, data: bytes) -> None:
    """Write a file that is the user's from then on. It never replaces one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path):
            raise InputError(f"{path} exists already, and is left as it is. Give another name.")
        file = path.open("xb")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with file:
            file.write(data)
    except BaseException:
        path.unlink()
        raise
