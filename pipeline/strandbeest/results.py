"""The results of the calls that make files. Making one writes nothing: it can write itself."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any, ClassVar

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.design.record import design_record
from strandbeest.files.folder import OutputFolder, opened

SUMMARY = "summary.json"
AnyPath = str | os.PathLike[str]
NOT_IN_JSON = {"in_json": False}
"""The metadata of a field that is no figure, such as a file's bytes."""


@dataclass(frozen=True, eq=False, repr=False)
class Result(dict[str, Any]):
    """Its figures are typed attributes. It is also a dictionary of them, as its command's JSON."""

    def __post_init__(self) -> None:
        self.update(plain(self))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FolderResult(Result):
    """A result that is written as a folder of files."""

    command: ClassVar[str]
    file_names: ClassVar[tuple[str, ...]]
    """Those that it always has, besides its summary and its design."""
    record_name: ClassVar[str | None] = None
    """The file that its design is written as, if any."""

    design: Design | None = field(default=None, metadata=NOT_IN_JSON)
    """The design that it describes, if any."""
    files: Mapping[str, bytes] = field(default_factory=dict, metadata=NOT_IN_JSON)
    """The contents of its files, by name, besides its summary and its design."""
    fingerprint: str = field(default="", metadata=NOT_IN_JSON)
    """A digest of all that decided it."""

    @checked_types
    def write(self, out: AnyPath) -> None:
        """Write its files, as its command does.

        Args:
            out: The folder. It is made if need be.

        Raises:
            InputError: The folder holds another command's results, or a changed file is in the way.
        """
        inputs = self.design.sources if self.design else ()
        with opened(Path(out), self.command, inputs) as folder:
            self.write_into(folder)

    def write_into(self, folder: OutputFolder | None) -> None:
        """Into a folder that is `claimed` already, or nowhere."""
        if folder is not None:
            folder.replace(self.files_for(folder), self.fingerprint)

    def files_for(self, folder: OutputFolder) -> dict[str, bytes]:
        """All that it would write there."""
        return {**self.files, SUMMARY: json_bytes(self), **self.record(self.design, folder)}

    @classmethod
    @contextmanager
    def claimed(cls, out: AnyPath | None, design: Design | None) -> Iterator[OutputFolder | None]:
        """The folder for such a result, locked and known to be free before any long work."""
        if out is None:
            yield None
            return
        inputs = design.sources if design else ()
        with opened(Path(out), cls.command, inputs) as folder:
            cls.require_free(folder, design)
            yield folder

    @classmethod
    def require_free(cls, folder: OutputFolder, design: Design | None) -> None:
        folder.require_free([*cls.file_names, SUMMARY, *cls.record(design, folder)])

    @classmethod
    def record(cls, design: Design | None, folder: OutputFolder) -> dict[str, bytes]:
        if design is None or cls.record_name is None:
            return {}
        return design_record(design, folder, cls.record_name)


def plain(value: Any) -> Any:
    """As JSON holds it: dictionaries, lists, text and numbers."""
    if is_dataclass(value):
        names = [each.name for each in fields(value) if each.metadata != NOT_IN_JSON]
        return {name: plain(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return value


def json_bytes(value: Any) -> bytes:
    text = json.dumps(plain(value), indent=2)
    return f"{text}\n".encode()
