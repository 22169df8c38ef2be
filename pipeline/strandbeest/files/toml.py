"""Reading users' TOML, both linkage files and design files, into checked, frozen tables."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from strandbeest.errors import InputError, suggest

MAX_FILE_BYTES = 1_000_000
_MOST_SHOWN_CHARACTERS = 60
"""Of a wrong value, in a message."""


class Table(BaseModel):
    """One TOML table. Unknown keys and numbers that are not finite are refused."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True
    )


T = TypeVar("T", bound=Table)


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of 1 MB for a TOML file.")
    return text


def parse_toml(text: str, source: object) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{source} is not valid TOML: {error}. Write one key = value a line, "
            "with text in straight quotes, a point in decimals and # before comments."
        ) from None


def lower_keys(values: dict[str, Any]) -> dict[str, Any]:
    """A copy of nested tables, with every key in lower case."""
    lowered: dict[str, Any] = {}
    for key, value in values.items():
        if key.lower() in lowered:
            raise InputError(f"{key} is given twice, in different letter case. Keep one.")
        lowered[key.lower()] = lower_keys(value) if isinstance(value, dict) else value
    return lowered


def validate(table: type[T], values: dict[str, Any], prefix: str = "") -> T:
    """Check all of `values` and report every fault at once, a line each."""
    try:
        return table.model_validate(values)
    except ValidationError as error:
        lines = [prefix + _explain(table, fault) for fault in error.errors()]
        raise InputError("\n".join(lines)) from None


def _explain(root: type[Table], fault: ErrorDetails) -> str:
    # The place of a fault also holds list indices, and a mark if the fault is in a key itself.
    names = [name for name in fault["loc"] if isinstance(name, str) and name != "[key]"]
    key = ".".join(names)
    fields = _table_at(root, names[:-1]).model_fields
    if fault["type"] == "extra_forbidden":
        known = [field.alias or name for name, field in fields.items()]
        return f"{key} is not a known key. {suggest(names[-1], known)}"
    if fault["type"] == "missing":
        return f"{key} is missing or has too few values."
    reason = _reason(fault, key)
    field = fields.get(names[-1]) if names else None
    if field and field.description and "Choose from" not in reason:
        reason += f" ({field.description})"
    return f"{key} = {_shown_value(fault)}: {reason}."


def _reason(fault: ErrorDetails, key: str) -> str:
    """Pydantic's message, in the words of TOML."""
    if fault["type"] in ("model_type", "dict_type"):
        return f"should be a table, [{key}], with its own keys"
    reason = fault["msg"].removeprefix("Value error, ")
    reason = reason.replace("Input should", "should")
    return reason.replace("tuple", "list")


def _shown_value(fault: ErrorDetails) -> str:
    """Text gets quotes where its being text is the fault."""
    value = fault["input"]
    shown = str(value)[:_MOST_SHOWN_CHARACTERS]
    if isinstance(value, str) and fault["type"].endswith("_type"):
        return f'"{shown}"'
    return shown


def _table_at(table: type[Table], names: list[str]) -> type[Table]:
    """The innermost table class along a path of keys."""
    for name in names:
        field = table.model_fields.get(name)
        if field is None:  # a key that the user chose, such as a joint's name
            continue
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, Table):
                table = kind
    return table
