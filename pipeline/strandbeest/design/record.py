"""The copy of its design that a command leaves in its output folder."""

from pathlib import Path

from strandbeest.design.design import Design
from strandbeest.design.write import full_toml
from strandbeest.errors import InputError
from strandbeest.files.file import is_among
from strandbeest.files.folder import OutputFolder
from strandbeest.linkage.files import BUILT_IN

RECORD = "design.toml"
AS_BUILT = "design-as-built.toml"
_LINKAGE = "linkage.toml"
_LINKAGE_AS_BUILT = "linkage-as-built.toml"


def design_record(design: Design, folder: OutputFolder, name: str) -> dict[str, bytes]:
    """The design with every value, as `name`, and a copy of a user's own linkage file."""
    if design.file.linkage in BUILT_IN:
        return {name: full_toml(design, design.file.linkage).encode()}
    for copy in (_LINKAGE, _LINKAGE_AS_BUILT):
        if is_among(folder.path / copy, [Path(design.file.linkage)]):
            return {name: full_toml(design, copy).encode()}
    copy = _LINKAGE_AS_BUILT if folder.is_input(_LINKAGE) else _LINKAGE
    return {name: full_toml(design, copy).encode(), copy: design.linkage_text.encode()}


def kit_record(design: Design, folder: OutputFolder) -> dict[str, bytes]:
    """A kit's record is `design.toml`, unless the kit is being built from that very file."""
    files = design_record(design, folder, RECORD)
    if folder.is_input(RECORD):
        record = files.pop(RECORD)
        is_said = record in (
            folder.read(name) for name in (RECORD, AS_BUILT) if folder.is_input(name)
        )
        return files if is_said else files | {AS_BUILT: record}
    if RECORD in folder.manifest().files and folder.is_changed(RECORD):
        path = folder.path / RECORD
        raise InputError(
            f"{path} has been edited, and this is not a build of it. Give {path} as the design, "
            "move it, or choose another output folder."
        )
    return files
