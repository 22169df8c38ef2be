"""Reading users' TOML into checked, frozen tables. Linkage files and design files both come through here."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from strandbeest.errors import InputError, suggest

MAX_FILE_BYTES = 1_000_000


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
            f"{source} is not valid TOML: {error}. Write one key = value a line, with text in straight quotes, "
            "a point in decimals and # before comments."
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
        raise InputError(
            "\n".join(prefix + _explain(table, fault) for fault in error.errors())
        ) from None


def _explain(root: type[Table], fault: ErrorDetails) -> str:
    names = [str(name) for name in fault["loc"] if not isinstance(name, int) and name != "[key]"]
    key = ".".join(names)
    fields = _table_at(root, names[:-1]).model_fields
    if fault["type"] == "extra_forbidden":
        return f"{key} is not a known key. {suggest(names[-1], (f.alias or n for n, f in fields.items()))}"
    if fault["type"] == "missing":
        return f"{key} is missing or has too few values."
    reason = (
        fault["msg"]
        .removeprefix("Value error, ")
        .replace("Input should", "should")
        .replace("tuple", "list")
    )
    if fault["type"] in ("model_type", "dict_type"):
        reason = f"should be a table, [{key}], with its own keys"
    field = fields.get(names[-1]) if names else None
    meaning = (
        f" ({field.description})"
        if field and field.description and "Choose from" not in reason
        else ""
    )
    quote = '"' if isinstance(fault["input"], str) and fault["type"].endswith("_type") else ""
    return f"{key} = {quote}{str(fault['input'])[:60]}{quote}: {reason}{meaning}."


def _table_at(table: type[Table], names: list[str]) -> type[Table]:
    """The innermost table class along a path of keys. Keys that users choose themselves are passed over."""
    for name in names:
        if field := table.model_fields.get(name):
            for kind in (field.annotation, *get_args(field.annotation)):
                if isinstance(kind, type) and issubclass(kind, Table):
                    table = kind
    return table
