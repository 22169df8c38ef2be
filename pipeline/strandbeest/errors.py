"""The errors that users can cause. Each message names the key, the value, why it fails and what would work."""

import json
import shlex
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
        """The line names the checkout, wheel or URL that this install came from, and the tool that made it."""
        import subprocess
        from importlib import metadata

        install = metadata.distribution("strandbeest")
        origin = json.loads(install.read_text("direct_url.json") or "{}")
        source = f"{'git+' * ('vcs_info' in origin)}{origin['url']}" if origin else ""
        wanted = [f"strandbeest[{extra}]{' @ ' * bool(source)}{source}"]
        if origin.get("dir_info", {}).get("editable"):
            wanted = ["--editable", f"{source}[{extra}]"]
        by_uv = (install.read_text("INSTALLER") or "").strip() == "uv"
        tool = (
            ["uv", "pip", "install", "--python", sys.executable]
            if by_uv
            else [sys.executable, "-m", "pip", "install"]
        )
        quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        return cls(f'{job} needs the "{extra}" extra. Run: {quoted(tool + wanted)}')


class CheckError(StrandbeestError):
    """A check on a valid design failed."""

    exit_status = 1


class DivergedError(CheckError):
    """A run went numerically wrong, so it has no figures."""

    @classmethod
    def after(cls, seconds: float, engine: str, cause: str) -> "DivergedError":
        return cls(
            f"The run diverged in {engine} at about {seconds:.2f} s: {cause}. Try a smaller --step."
        )


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest choice, and all of them."""
    names = list(choices)
    nearest = get_close_matches(wrong, names, n=1)
    guess = f"Did you mean {nearest[0]}? " if nearest else ""
    return f"{guess}Choose from {', '.join(names)}."
