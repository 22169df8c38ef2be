"""An output folder, which changes from one whole set of a command's files to the next.

A command replaces only what it wrote itself and nobody has changed since, and never its input.
New files are first written into a staging folder, and then renamed into place. Once the staged
manifest exists the change is complete on disk: if the renaming is cut short, the next command in
the folder finishes it.
"""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path

from filelock import FileLock, Timeout

from strandbeest.errors import InputError
from strandbeest.files.file import is_among
from strandbeest.files.interrupts import interrupts_deferred
from strandbeest.files.manifest import MANIFEST, Manifest, digest_of, read_manifest
from strandbeest.files.scratch import write_all

_STAGING = ".strandbeest-staging"
_LOCK = ".strandbeest-lock"
_DRAFT_MANIFEST = "unfinished"
"""The staged manifest's name until every file is staged."""


class OutputFolder:
    """`inputs` are the files that the command reads. Any that lie in the folder stay untouched."""

    def __init__(self, path: Path, command: str, inputs: Iterable[Path] = ()) -> None:
        self.path = path
        self.command = command
        self.inputs = tuple(inputs)
        self._staging = path / _STAGING

    def manifest(self) -> Manifest:
        return read_manifest(self.path / MANIFEST) or Manifest()

    def is_input(self, name: str) -> bool:
        return is_among(self.path / name, self.inputs)

    def is_changed(self, name: str) -> bool:
        """Whether there is such a file, and it is not as the manifest has it."""
        digest = digest_of(self.path / name)
        return digest is not None and digest != self.manifest().files.get(name)

    def holds(self, fingerprint: str) -> bool:
        """Whether this command's whole result for that fingerprint is here, unchanged."""
        manifest = self.manifest()
        if manifest.command != self.command or manifest.fingerprint != fingerprint:
            return False
        return all(
            digest_of(self.path / name) == digest or self.is_input(name)
            for name, digest in manifest.files.items()
        )

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def require_free(self, names: Iterable[str]) -> None:
        """Raise unless these files may be written. Call it before any long work."""
        manifest = self.manifest()
        self._require_own(manifest)
        for name in names:
            self._require_file_free(name, manifest)

    def replace(self, files: Mapping[str, bytes], fingerprint: str = "") -> None:
        """Make `files` the folder's contents, in place of those from last time."""
        self.require_free(files)
        old = self.manifest().files
        kept = {name: digest for name, digest in old.items() if self.is_input(name)}
        written = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        manifest = Manifest(
            command=self.command,
            files=kept | written,
            fingerprint=fingerprint,
            version=metadata.version("strandbeest"),
        )
        try:
            write_all(self._staging, {**files, _DRAFT_MANIFEST: manifest.as_json()})
            folders = {(self.path / name).parent for name in files}
            for folder in folders:
                folder.mkdir(parents=True, exist_ok=True)
            (self._staging / _DRAFT_MANIFEST).rename(self._staging / MANIFEST)
        finally:
            self.finish()

    def clear(self) -> None:
        """Remove this command's files, and the folder itself if nothing else is in it."""
        manifest = self.manifest()
        if manifest.command != self.command:
            return
        self._remove(manifest.files)
        (self.path / MANIFEST).unlink()
        with suppress(OSError):
            self.path.rmdir()

    def finish(self) -> None:
        """Complete a change that was fully staged, or drop one that was not."""
        with interrupts_deferred():
            new = read_manifest(self._staging / MANIFEST)
            if new:
                old = self.manifest().files
                for name in new.files:
                    self._move_in(name, old.get(name))
                stale = {name: old[name] for name in old if name not in new.files}
                self._remove(stale)
                (self._staging / MANIFEST).replace(self.path / MANIFEST)
            shutil.rmtree(self._staging, ignore_errors=True)

    def _require_own(self, manifest: Manifest) -> None:
        if not manifest.command and (self.path / MANIFEST).exists():
            raise _refusal(f"{self.path / MANIFEST} is in the way, and is damaged or not ours")
        is_in_use = any((self.path / name).exists() for name in manifest.files)
        if is_in_use and manifest.command != self.command:
            subfolder = self.path / self.command.split()[0]
            raise InputError(
                f"{self.path} holds the results of `{manifest.command}`, and `{self.command}` will "
                f"not replace them. Choose another output folder, such as {subfolder}."
            )

    def _require_file_free(self, name: str, manifest: Manifest) -> None:
        for folder in self._folders_above(name):
            if folder.is_file():
                raise _refusal(f"{folder} is in the way of a folder of that name")
        path = self.path / name
        if not path.exists():
            return
        if self.is_input(name):
            raise InputError(
                f"{path} is being read, and would be overwritten. Choose another output folder."
            )
        if name not in manifest.files:
            raise _refusal(f"{path} is in the way, and `{self.command}` did not write it")
        if digest_of(path) != manifest.files[name]:
            raise _refusal(f"{path} has been changed since `{self.command}` wrote it")

    def _folders_above(self, name: str) -> list[Path]:
        """Those between a file and this folder, innermost first."""
        return [self.path / parent for parent in Path(name).parents[:-1]]

    def _move_in(self, name: str, old_digest: str | None) -> None:
        staged = self._staging / name
        # After a kill, the user may have edited the old file before this command came to finish.
        is_untouched = digest_of(self.path / name) in (None, old_digest)
        if staged.exists() and is_untouched and not self.is_input(name):
            staged.replace(self.path / name)

    def _remove(self, digests: Mapping[str, str]) -> None:
        """A file that has been edited since we wrote it is the user's now, and stays."""
        for name, digest in digests.items():
            if digest_of(self.path / name) != digest or self.is_input(name):
                continue
            (self.path / name).unlink()
            for folder in self._folders_above(name):
                with suppress(OSError):
                    folder.rmdir()


@contextmanager
def opened(path: Path, command: str, inputs: Iterable[Path] = ()) -> Iterator[OutputFolder]:
    """The folder, made if need be, and locked against other commands."""
    is_new = not path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / _LOCK, blocking=False).acquire()
    except Timeout:
        raise InputError(
            f"Another command is writing into {path}. Wait for it, or choose another output folder."
        ) from None
    except OSError as error:
        raise InputError(
            f"Cannot write into {path}: {error.strerror}. Choose another output folder."
        ) from None
    with lock:
        try:
            folder = OutputFolder(path, command, inputs)
            folder.finish()
            yield folder
        finally:
            with suppress(OSError):
                (path / _LOCK).unlink()
                if is_new:
                    path.rmdir()


def _refusal(cause: str) -> InputError:
    return InputError(
        f"{cause}, so it is left as it is. Move or delete it, or choose another output folder."
    )
