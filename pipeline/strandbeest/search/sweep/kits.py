"""The kits of a build sweep: a numbered folder for each row, beside the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from strandbeest.build.result import Build
from strandbeest.design.record import RECORD
from strandbeest.files.folder import OutputFolder, opened
from strandbeest.results import SUMMARY


def kits_folder(table: Path) -> Path:
    return table.with_name(f"{table.stem}-kits")


@dataclass(frozen=True)
class Kits:
    table: Path
    fingerprint: str
    inputs: Sequence[Path]

    def require_free(self, count: int) -> None:
        """Raise unless the first `count` rows' folders may be written."""
        for row in range(count):
            path = self._path(row)
            if not path.exists():
                continue
            folder = OutputFolder(path, "sweep", self.inputs)
            folder.finish()
            names = [*Build.file_names, SUMMARY, RECORD, *folder.manifest().files]
            folder.require_free(name for name in names if not folder.is_input(name))

    def write(self, row: int, kit: Build) -> None:
        with opened(self._path(row), "sweep", self.inputs) as folder:
            folder.replace(kit.files_for(folder), self.fingerprint)

    def clear_earlier(self) -> None:
        """An earlier sweep's kits would pass for this one's."""
        for path in kits_folder(self.table).glob("*"):
            folder = OutputFolder(path, "sweep", self.inputs)
            if folder.manifest().fingerprint != self.fingerprint:
                folder.clear()

    def _path(self, row: int) -> Path:
        return kits_folder(self.table) / f"{row + 1:05}"
