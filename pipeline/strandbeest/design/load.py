"""From a design file and changes to its keys to a Design."""

import os
import tomllib
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.design.choices import CHOICES, Chosen, Shelf
from strandbeest.design.design import Design
from strandbeest.design.schema import DesignFile
from strandbeest.errors import InputError
from strandbeest.files.toml import lower_keys, parse_toml, read_text, validate

_DEFAULT_JOINT = ["joints", "default"]


@checked_types
def load_design(
    path: str | os.PathLike[str] | None = None, changes: Mapping[str, Any] | None = None
) -> Design:
    """Read a design, and check that its linkage turns.

    Args:
        path: A design file. Without one, it is the default walker.
        changes: Values to use instead of the file's, by key, as in `{"lengths.m": 14}`.

    Returns:
        The design, with every default filled in.

    Raises:
        InputError: A file cannot be read, a key or a value is wrong, or the linkage jams.
    """
    return read_design(path, changes).checked()


def read_design(path: str | os.PathLike[str] | None, changes: Mapping[str, Any] | None) -> Design:
    """As `load_design`, but the linkage may jam."""
    values: dict[str, Any] = {}
    sources: list[Path] = []
    folder = Path()
    if path:
        values = lower_keys(parse_toml(read_text(Path(path)), path))
        folder = Path(path).parent
        sources = [Path(path).resolve(), *_files_named_in(values, folder)]
    changes = {key.strip().lower(): _as_toml_holds(value) for key, value in (changes or {}).items()}
    file = validate(DesignFile, apply_changes(values, changes))
    chosen = {}
    for choice in CHOICES:
        # A path in a file is relative to that file, and one in a change to the working folder.
        start = Path() if choice.key in changes else folder
        chosen[choice.key] = choice.find(_name_in(file, choice.key), start)
    return _design(file, chosen, sources)


def change_design(design: Design, changes: Mapping[str, Any], shelf: Shelf | None = None) -> Design:
    """Another design, not yet `checked`. A file that a change names comes from `shelf` if it can."""
    file = validate(DesignFile, apply_changes(design.file.model_dump(exclude_none=True), changes))
    chosen = dict(design.chosen)
    for choice in CHOICES:
        name = _name_in(file, choice.key)
        if name != chosen[choice.key].name:
            chosen[choice.key] = (shelf or {}).get((choice.key, name)) or choice.find(name, Path())
    return _design(file, chosen, list(design.sources))


def parse_value(text: str) -> Any:
    """A TOML value, or else plain text, so that words need no quotes on a command line."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        pass
    try:
        return float(text)  # such as .5 or NaN
    except ValueError:
        return text.strip()


def apply_changes(values: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of a file's nested tables, with dotted keys set."""
    values = lower_keys(values)
    for key in sorted(changes, key=lambda key: key.split(".")[:-1] != _DEFAULT_JOINT):
        *tables, last = key.split(".")
        table = values
        for name in tables:
            table = table.setdefault(name, {})
            if not isinstance(table, dict):
                raise InputError(f"{key} is not a known key: {name} is a value, not a table.")
        if tables == _DEFAULT_JOINT:
            # It sets them all, so it must also beat what the file gives to single joints.
            for joint in values["joints"].values():
                if isinstance(joint, dict):
                    joint.pop(last, None)
        table[last] = changes[key]
    return values


def _as_toml_holds(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _design(file: DesignFile, chosen: dict[str, Chosen], sources: list[Path]) -> Design:
    """The file gets each choice's one true name, so that equal designs compare equal."""
    names = {key: each.name for key, each in chosen.items() if each.name != _name_in(file, key)}
    if names:
        file = validate(DesignFile, apply_changes(file.model_dump(exclude_none=True), names))
    sources += [each.own_path for each in chosen.values() if each.own_path]
    return Design(file, chosen, tuple(dict.fromkeys(sources)))


def _name_in(file: DesignFile, key: str) -> str:
    return str(reduce(getattr, key.split("."), file))


def _files_named_in(values: dict[str, Any], folder: Path) -> list[Path]:
    """They are inputs even where a change overrides them, since the design file needs them."""
    paths = []
    for choice in CHOICES:
        found: Any = values
        for name in choice.key.split("."):
            found = found.get(name) if isinstance(found, dict) else None
        if isinstance(found, str) and os.path.isfile(folder / found):  # noqa: PTH113 (never raises)
            paths.append((folder / found).resolve())
    return paths
