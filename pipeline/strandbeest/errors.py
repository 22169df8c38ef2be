"""The errors that users can cause. Each message names the key, the value, why it fails and what would work."""

import sys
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

    @classmethod
    def for_extra(cls, job: str, extra: str) -> "SetupError":
        return cls(
            f'{job} needs the "{extra}" extra. In the checkout, run: {sys.executable} -m pip install ".[{extra}]"'
        )


class CheckError(StrandbeestError):
    """A check on a valid design failed."""

    exit_status = 1


class DivergedError(CheckError):
    """A run went numerically wrong, so it has no figures."""

    @classmethod
    def after(cls, seconds: float, engine: str, cause: str) -> "DivergedError":
        return cls(f"The run diverged in {engine} at about {seconds:.2f} s: {cause}. Try a smaller --step.")


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest choice, and all of them."""
    names = list(choices)
    nearest = get_close_matches(wrong, names, n=1)
    guess = f"Did you mean {nearest[0]}? " if nearest else ""
    return f"{guess}Choose from {', '.join(names)}."
