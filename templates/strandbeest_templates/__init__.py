"""Jinja templates for the files that a build writes. They loop and name; they do no arithmetic."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jinja2


@cache
def environment(**filters: Callable[..., Any]) -> jinja2.Environment:
    """Every value is escaped, so that a user's text stays text."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, package_path=""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= filters
    return templates
