"""An output folder that changes from one whole set of files to the next, and leaves other files alone.

`manifest.json` lists what is ours. New files are first written beside the old ones, in a staging folder, and then
renamed into place. Once the staged manifest exists, the change is complete on disk: if the renaming is cut short,
the next command in the folder finishes it.
"""

import hashlib
import json
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from strandbeest.errors import InputError

MANIFEST = "manifest.json"
_STAGING = ".strandbeest-staging"
_LOCK = ".strandbeest-lock"
_TOOL = "strandbeest"


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path, self._staging = path, path / _STAGING

    def manifest(self) -> dict[str, Any]:
        return _read_manifest(self.path / MANIFEST)

    def is_intact(self) -> bool:
        files = self.manifest()["files"]
        return bool(files) and all(_digest_of(self.path / name) == digest for name, digest in files.items())

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def replace(self, files: Mapping[str, bytes], about: Mapping[str, Any]) -> None:
        """Make `files` the folder's contents, in place of those from last time. `about` goes into the manifest."""
        digests = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
        manifest = json.dumps({"tool": _TOOL, **about, "files": digests}, indent=2) + "\n"
        self._refuse_to_overwrite(digests)
        try:
            _write_all(self._staging, {**files, "unfinished": manifest.encode()})
            for folder in {(self.path / name).parent for name in files}:
                folder.mkdir(parents=True, exist_ok=True)
            (self._staging / "unfinished").rename(self._staging / MANIFEST)
        finally:
            self.finish()

    def clear(self) -> None:
        """Remove our files, and the folder itself if nothing else is in it."""
        if names := self.manifest()["files"]:
            self._remove(names)
            (self.path / MANIFEST).unlink()
            with suppress(OSError):
                self.path.rmdir()

    def finish(self) -> None:
        """Complete a change that was fully staged, or drop one that was not."""
        with _interrupts_deferred():
            if new := _read_manifest(self._staging / MANIFEST)["files"]:
                old = self.manifest()["files"]
                for name in new:
                    if (self._staging / name).exists():
                        (self._staging / name).replace(self.path / name)
                self._remove({name: digest for name, digest in old.items() if name not in new})
                (self._staging / MANIFEST).replace(self.path / MANIFEST)
            shutil.rmtree(self._staging, ignore_errors=True)

    def _remove(self, digests: Mapping[str, str]) -> None:
        """A file that has been edited since we wrote it is the user's now, and stays."""
        for name, digest in digests.items():
            if _digest_of(self.path / name) == digest:
                (self.path / name).unlink()
                for folder in Path(name).parents[:-1]:
                    with suppress(OSError):
                        (self.path / folder).rmdir()

    def _refuse_to_overwrite(self, digests: Mapping[str, str]) -> None:
        ours = self.manifest()["files"]
        for name, digest in {**digests, MANIFEST: ""}.items():
            path = self.path / name
            is_ours = path.is_file() and (name in ours or (name == MANIFEST and bool(ours)))
            if path.exists() and not is_ours and _digest_of(path) != digest:
                raise InputError(
                    f"{path} is in the way, and Strandbeest did not write it. Move it, or choose another --out folder."
                )


@contextmanager
def opened(path: Path) -> Iterator[OutputFolder]:
    """The folder, made if need be, and locked against other commands."""
    made = not path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / _LOCK, blocking=False).acquire()
    except Timeout:
        raise InputError(f"Another command is writing into {path}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(f"Cannot write into {path}: {error.strerror}. Choose another --out folder.") from None
    with lock:
        try:
            folder = OutputFolder(path)
            folder.finish()
            yield folder
        finally:
            with suppress(OSError):
                (path / _LOCK).unlink()
                if made:
                    path.rmdir()


@contextmanager
def scratch_folder(files: Mapping[str, bytes]) -> Iterator[Path]:
    """For engines that can only read from disk."""
    with tempfile.TemporaryDirectory() as folder:
        _write_all(Path(folder), files)
        yield Path(folder)


def write_file(path: Path, data: bytes) -> None:
    """Replace one file that the user named, all at once or not at all."""
    partial = path.with_name(f".{path.name}.strandbeest-partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _read_manifest(path: Path) -> dict[str, Any]:
    """One that is missing, damaged or not ours lists no files, and no entry can point outside the folder."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        manifest = json.loads(path.read_bytes())
        if manifest["tool"] == _TOOL:
            inside = {n: d for n, d in manifest["files"].items() if not Path(n).anchor and ".." not in Path(n).parts}
            return dict(manifest, files=inside)
    return {"files": {}}


def _digest_of(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []
    signals = (signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(number, lambda number, _: caught.append(number)) for number in signals]
    try:
        yield
    finally:
        for number, handler in zip(signals, handlers, strict=True):
            signal.signal(number, handler)
        for received in caught:
            signal.raise_signal(received)
