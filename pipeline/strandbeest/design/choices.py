"""The keys of a design that name a file: its linkage, its plastic and its motor."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from strandbeest.catalogue.motors import MOTORS
from strandbeest.catalogue.plastics import RIGID_PLASTICS
from strandbeest.errors import InputError, suggest
from strandbeest.files.toml import read_text
from strandbeest.linkage.files import BUILT_IN

_LONGEST_SHOWN_NAME = 200
"""In characters. A message repeats no more of a wrong name."""


@dataclass(frozen=True)
class Chosen:
    """A file's text travels with the design, so a worker needs no disk."""

    name: str
    """A built-in's name, or the whole path of the user's own file."""
    text: str
    own_path: Path | None = field(default=None, compare=False)

    @property
    def file_name(self) -> str:
        return self.own_path.name if self.own_path else self.name


@dataclass(frozen=True, eq=False)
class Choice:
    key: str
    built_in: Mapping[str, Path]
    copy_stem: str
    """What a copy of the user's own file is called, in an output folder."""

    def find(self, name: str, folder: Path) -> Chosen:
        """A built-in by its name in any letter case, or else a file, relative to `folder`."""
        lowered = name.strip().lower()
        if lowered in self.built_in:
            return Chosen(name=lowered, text=read_text(self.built_in[lowered]))
        path = folder / name
        try:
            is_file = path.is_file()
        except OSError:  # too long to be a name
            is_file = False
        if not is_file:
            choices = suggest(lowered, self.built_in)
            shown = name[:_LONGEST_SHOWN_NAME]
            raise InputError(f"{self.key} = {shown} is neither a file nor built in. {choices}")
        whole_path = path.resolve()
        return Chosen(name=str(whole_path), text=read_text(path), own_path=whole_path)


LINKAGE = Choice(key="linkage", built_in=BUILT_IN, copy_stem="linkage")
PLASTIC = Choice(key="material", built_in=RIGID_PLASTICS, copy_stem="plastic")
MOTOR = Choice(key="drive.motor", built_in=MOTORS, copy_stem="motor")
CHOICES = (LINKAGE, PLASTIC, MOTOR)

Shelf = Mapping[tuple[str, str], Chosen]
"""Files that have been read already, by their key and the name that was given for it."""
