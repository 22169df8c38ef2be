"""Printing results on standard output."""

import json
from collections.abc import Mapping
from typing import Any


def print_json(value: Mapping[str, Any]) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_rows(rows: Mapping[str, object], indent: str = "") -> None:
    """Names and values, in two columns."""
    width = max(len(name) for name in rows)
    for name, value in rows.items():
        print(f"{indent}{name:<{width}}  {value}")
