"""The errors that users can cause. Each message names the key, the value, why it fails and what would work."""

from collections.abc import Iterable
from difflib import get_close_matches


class StrandbeestError(Exception):
    """The base of every error below."""

    exit_status = 2


class InputError(StrandbeestError):
    """A file, key, value or option is wrong."""


class JamError(InputError):
    """The linkage cannot make a whole turn, or its joints' play could lock it."""


class AssemblyError(InputError):
    """The kit cannot be printed or put together."""


class SetupError(StrandbeestError):
    """Something that a command needs is not installed."""


class CheckError(StrandbeestError):
    """A check on a valid design failed."""

    exit_status = 1


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest choice, and all of them."""
    names = list(choices)
    nearest = get_close_matches(wrong, names, n=1)
    guess = f"Did you mean {nearest[0]}? " if nearest else ""
    return f"{guess}Choose from {', '.join(names)}."
