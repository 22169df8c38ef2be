"""The errors that users can cause.

Each names the key, the value, why it fails and what would work.
"""

import json
import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any


@dataclass(frozen=True)
class Argument:
    """A call's parameter, as a message mentions it. The command line spells it as its option."""

    name: str
    value: object = None

    @property
    def shown_value(self) -> str:
        return f"{self.value:g}" if isinstance(self.value, float) else str(self.value)

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name} = {self.shown_value}"


class StrandbeestError(Exception):
    """The base of every error that Strandbeest raises. Its message is its parts, joined.

    Attributes:
        exit_status: What the command line exits with: 1 if a check failed, and otherwise 2.
    """

    exit_status = 2

    def __init__(self, *parts: str | Argument) -> None:
        super().__init__(*parts)

    def __str__(self) -> str:
        return self.spelled(str)

    def spelled(self, spell: Callable[[Argument], str]) -> str:
        """The message, with each argument in it written by `spell`."""
        texts = [spell(part) if isinstance(part, Argument) else part for part in self.args]
        return "".join(texts)


class InputError(StrandbeestError):
    """A file, key, value or argument is wrong."""


class ArgumentError(InputError):
    """One argument of a call is wrong."""

    @classmethod
    def of(cls, name: str, value: object, reason: str) -> "ArgumentError":
        return cls(Argument(name, value), f": {reason}")

    @property
    def argument(self) -> Argument:
        return self.args[0]


class JamError(InputError):
    """The linkage cannot make a whole turn, or its joints' play could lock it."""


class AssemblyError(InputError):
    """The kit cannot be printed or put together."""


class SetupError(StrandbeestError):
    """Something that a command needs is not installed."""

    @classmethod
    def for_extra(cls, job: str, extra: str) -> "SetupError":
        return cls(f'{job} needs the "{extra}" extra. Run: {_install_line(extra)}')


class CheckError(StrandbeestError):
    """A check on a valid design failed."""

    exit_status = 1


class DivergedError(CheckError):
    """A run went numerically wrong, so it has no figures."""

    @classmethod
    def after(cls, seconds: float, engine: str, cause: str) -> "DivergedError":
        what = f"The run diverged in {engine} at about {seconds:.2f} s: {cause}."
        return cls(f"{what} Try a smaller ", Argument("step_s"), ".")


def require_between(name: str, value: float, low: float, high: float) -> None:
    """Raise an `ArgumentError` unless `value` is from `low` to `high`. NaN never is."""
    if not low <= value <= high:
        raise ArgumentError.of(name, value, f"should be from {low:.10g} to {high:.10g}.")


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest choice, and all of them."""
    names = list(choices)
    nearest = get_close_matches(wrong, names, n=1)
    guess = f"Did you mean {nearest[0]}? " if nearest else ""
    return f"{guess}Choose from {', '.join(names)}."


def _install_line(extra: str) -> str:
    """The command that adds an extra, with the tool and the source that this install came from."""
    import subprocess
    from importlib import metadata

    install = metadata.distribution("strandbeest")
    origin = json.loads(install.read_text("direct_url.json") or "{}")
    installer = install.read_text("INSTALLER") or ""
    if installer.strip() == "uv":
        command = ["uv", "pip", "install", "--python", sys.executable]
    else:
        command = [sys.executable, "-m", "pip", "install"]
    command += _requirement(extra, origin)
    if sys.platform == "win32":
        return subprocess.list2cmdline(command)
    return shlex.join(command)


def _requirement(extra: str, origin: dict[str, Any]) -> list[str]:
    """`origin` is the installer's record of the checkout, wheel or URL. An index leaves none."""
    if not origin:
        return [f"strandbeest[{extra}]"]
    url = origin["url"]
    if origin.get("dir_info", {}).get("editable"):
        return ["--editable", f"{url}[{extra}]"]
    scheme = "git+" if "vcs_info" in origin else ""
    return [f"strandbeest[{extra}] @ {scheme}{url}"]
