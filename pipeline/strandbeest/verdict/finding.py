"""One line of a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass

PASS = "pass"
WARN = "warn"
FAIL = "fail"


@dataclass(frozen=True)
class Finding:
    """What one check found.

    Attributes:
        name: Of the check.
        outcome: `pass`, `warn` or `fail`. A warning does not fail a build.
        found: What was measured, with its unit.
        needed: The limit.
        cause: What is wrong, as a sentence. It is empty if the check passed.
        advice: A change that was tried on this design. It is empty if the check passed.
    """

    name: str
    outcome: str
    found: str
    needed: str
    cause: str = ""
    advice: str = ""

    @classmethod
    def of(
        cls, name: str, *, found: str, needed: str, cause: str | None, otherwise: str = FAIL
    ) -> "Finding":
        """It passes unless there is a `cause`."""
        outcome = otherwise if cause else PASS
        return cls(name=str(name), outcome=outcome, found=found, needed=needed, cause=cause or "")

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".strip()


def failed(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.outcome == FAIL]
