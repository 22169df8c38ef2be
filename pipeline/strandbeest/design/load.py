"""From a design file and `key=value` changes to a Design."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.design.schema import DesignFile
from strandbeest.errors import InputError, suggest
from strandbeest.files.toml import parse_toml, read_text, validate
from strandbeest.linkage.files import BUILT_IN, parse_linkage


@checked_types
def load_design(
    path: str | os.PathLike[str] | None = None, changes: Mapping[str, Any] | None = None
) -> Design:
    """Read and check a design. With no path it is the default walker. `changes` is as in `{"lengths.m": 14}`."""
    return read_design(path, changes).checked()


def change_design(design: Design, changes: Mapping[str, Any]) -> Design:
    """Another design on the same linkage. It is not yet `checked`."""
    file = validate(DesignFile, apply_changes(design.file.model_dump(exclude_none=True), changes))
    return replace(design, file=file)


def read_design(path: str | os.PathLike[str] | None, changes: Mapping[str, Any] | None) -> Design:
    values: dict[str, Any] = {}
    sources: list[Path] = []
    folder = Path()
    if path:
        values = _lower_keys(parse_toml(read_text(Path(path)), path))
        folder = Path(path).parent
        sources.append(Path(path).resolve())
        if isinstance(own := values.get("linkage"), str):  # even if a change overrides it
            sources.append(folder.resolve() / own)
    changes = {key.strip().lower(): value for key, value in (changes or {}).items()}
    file = validate(DesignFile, apply_changes(values, changes))
    # A path in a file is relative to that file; one given as a change is relative to the working folder.
    return with_linkage(file, file.linkage, Path() if "linkage" in changes else folder, sources)


def with_linkage(
    file: DesignFile, linkage: str, folder: Path = Path(), sources: Iterable[Path] = ()
) -> Design:
    name = linkage.strip().lower()
    source = BUILT_IN.get(name, folder / linkage)
    if not source.is_file():
        raise InputError(
            f"linkage = {linkage} is neither a file nor built in. {suggest(name, BUILT_IN)}"
        )
    file = file.model_copy(update={"linkage": name if name in BUILT_IN else str(source.resolve())})
    text = read_text(source)
    return Design(file, parse_linkage(text, source.name), text, (*sources, source.resolve()))


def parse_changes(settings: Iterable[str]) -> dict[str, Any]:
    """Read `--set` options."""
    changes = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {setting}: should be key=value, such as lengths.m=14.")
        changes[key] = parse_value(text)
    return changes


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
    values = _lower_keys(values)
    for key in sorted(changes, key=lambda key: not key.startswith("joints.default.")):
        *tables, last = key.split(".")
        table = values
        for name in tables:
            table = table.setdefault(name, {})
            if not isinstance(table, dict):
                raise InputError(f"{key} is not a known key: {name} is a value, not a table.")
        if tables == ["joints", "default"]:
            # It sets them all, so it must also beat the values that the file gives to single joints.
            for joint in values["joints"].values():
                if isinstance(joint, dict):
                    joint.pop(last, None)
        table[last] = changes[key]
    return values


def _lower_keys(values: dict[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in values.items():
        if key.lower() in lowered:
            raise InputError(f"{key} is given twice, in different letter case. Keep one.")
        lowered[key.lower()] = _lower_keys(value) if isinstance(value, dict) else value
    return lowered
