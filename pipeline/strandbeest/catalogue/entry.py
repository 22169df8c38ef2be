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


def figure(low: float, high: float, meaning: str) -> Any:
    """A number that every entry of a kind must give."""
    return Field(strict=True, ge=low, le=high, description=f"{meaning}; {low:g} to {high:g}")


def built_in(folder: str) -> dict[str, Path]:
    """The files of one kind of entry, by name."""
    return {path.stem: path for path in sorted((DATA / folder).glob("*.toml"))}


@lru_cache(maxsize=64)
def parse_entry(kind: type[SomeEntry], text: str, file_name: str) -> SomeEntry:
    return validate(kind, lower_keys(parse_toml(text, file_name)), prefix=f"{file_name}: ")
