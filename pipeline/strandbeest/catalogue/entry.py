"""What every catalogue entry has, and how its file is read. A user's own has the same format."""

from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field, StrictStr

from strandbeest.files.toml import Table, lower_keys, parse_toml, validate

DATA = Path(__file__).parent / "data"


class Entry(Table):
    format: Literal[1] = 1
    source: StrictStr = Field(default="", max_length=1000, description="where its figures are from")


SomeEntry = TypeVar("SomeEntry", bound=Entry)


def figure(low: float, high: float, meaning: str, default: Any = ...) -> Any:
    """A key that holds a number in a range. Without a default, a file must give it."""
    description = f"{meaning}; {low:g} to {high:g}"
    return Field(default, strict=True, ge=low, le=high, description=description)


def built_in(folder: str) -> dict[str, Path]:
    """The files of one kind of entry, by name."""
    paths = sorted((DATA / folder).glob("*.toml"))
    return {path.stem: path for path in paths}


@lru_cache(maxsize=64)
def parse_entry(kind: type[SomeEntry], text: str, file_name: str) -> SomeEntry:
    values = lower_keys(parse_toml(text, file_name))
    return validate(kind, values, prefix=f"{file_name}: ")
