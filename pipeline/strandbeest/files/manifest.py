"""`manifest.json`: which command wrote a folder, and a digest of each file as it was written."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

MANIFEST = "manifest.json"
_TOOL = "strandbeest"
_COMMAND_BY_FILE = {
    "bom.csv": "build",
    "stress.html": "stress",
    "lizard.xml": "gait lizard",
    "front.csv": "optimize",
    "best.toml": "gait walker",
}
"""Release 0.1.0 did not name the command. The first of these files in its list gives it away."""


@dataclass(frozen=True)
class Manifest:
    command: str = ""
    files: dict[str, str] = field(default_factory=dict)
    """Each file's SHA-256, by its path inside the folder."""
    fingerprint: str = ""
    """Of all that decided the files."""
    version: str = ""

    def as_json(self) -> bytes:
        values = {
            "tool": _TOOL,
            "version": self.version,
            "command": self.command,
            "fingerprint": self.fingerprint,
            "files": dict(sorted(self.files.items())),
        }
        text = json.dumps(values, indent=2)
        return f"{text}\n".encode()


def read_manifest(path: Path) -> Manifest | None:
    """None if it is missing, damaged or somebody else's."""
    try:
        values = json.loads(path.read_bytes())
        if values["tool"] != _TOOL:
            return None
        files = {name: digest for name, digest in values["files"].items() if _stays_inside(name)}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    return Manifest(
        command=values.get("command") or _unnamed_command(values),
        files=files,
        fingerprint=values.get("fingerprint", ""),
        version=values.get("version", ""),
    )


def digest_of(path: Path) -> str | None:
    """A file's SHA-256, or None if there is no such file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stays_inside(name: str) -> bool:
    path = Path(name)
    return not path.anchor and ".." not in path.parts


def _unnamed_command(values: dict) -> str:
    if "sweep" in values:
        return "sweep"
    for name, command in _COMMAND_BY_FILE.items():
        if name in values["files"]:
            return command
    return "another command"
