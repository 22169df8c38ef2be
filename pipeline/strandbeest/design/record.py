"""The copy of its design that a command leaves in its output folder."""

from strandbeest.design.choices import CHOICES
from strandbeest.design.design import Design
from strandbeest.design.write import full_toml
from strandbeest.errors import InputError
from strandbeest.files.file import is_among
from strandbeest.files.folder import OutputFolder

RECORD = "design.toml"
AS_BUILT = "design-as-built.toml"


def design_record(design: Design, folder: OutputFolder, name: str) -> dict[str, bytes]:
    """The design with every value, as `name`, and a copy of each user's file that it names."""
    files = {}
    names = {}
    for choice in CHOICES:
        chosen = design.chosen.get(choice.key)
        if chosen is None or chosen.own_path is None:
            continue
        usual = f"{choice.copy_stem}.toml"
        aside = f"{choice.copy_stem}-as-built.toml"
        if is_among(folder.path / usual, [chosen.own_path]):
            names[choice.key] = usual
        elif is_among(folder.path / aside, [chosen.own_path]):
            names[choice.key] = aside
        else:
            copy_name = aside if folder.is_input(usual) else usual
            names[choice.key] = copy_name
            files[copy_name] = chosen.text.encode()
    files[name] = full_toml(design, names).encode()
    return files


def kit_record(design: Design, folder: OutputFolder) -> dict[str, bytes]:
    """A kit's record is `design.toml`, unless the kit is being built from that very file."""
    files = design_record(design, folder, RECORD)
    if folder.is_input(RECORD):
        record = files.pop(RECORD)
        inputs = [folder.read(name) for name in (RECORD, AS_BUILT) if folder.is_input(name)]
        if record not in inputs:
            files[AS_BUILT] = record
        return files
    if RECORD in folder.manifest().files and folder.is_changed(RECORD):
        path = folder.path / RECORD
        raise InputError(
            f"{path} has been edited, and this is not a build of it. Give {path} as the design, "
            "move it, or choose another output folder."
        )
    return files
