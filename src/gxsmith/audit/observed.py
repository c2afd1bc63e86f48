"""What the audit saw a producer do."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.patterns import lazy_regex

if TYPE_CHECKING:
    from gxsmith.audit.github_standin import Request

__all__ = ["BLIND_SPOTS", "OBSERVE", "ObservedRun", "Write"]

OBSERVE = "let the audit run the producer, with `-- COMMAND`"
BLIND_SPOTS = (
    "Seen: changes in the run folder and its git working tree, requests to GITHUB_API_URL, and calls of gh, git push, "
    "planemo and gxwf by name. Not seen: which files were read, writes elsewhere, other network traffic, and work done "
    "inside the process. This is no sandbox."
)

_GH_WRITE = lazy_regex(
    r"^gh (?:\w+ (?:create|comment|edit|close|reopen|merge|review|ready|delete|lock|transfer)\b"
    r"|api (?!.*(?:-X|--method)[ =]?GET)(?!graphql(?!.*mutation)).*(?:-X|--method|-[fF] |--(?:raw-)?field|--input))"
    r"|^git .*\bpush\b"
)


class Write(Struct, frozen=True):
    """A request to change GitHub. ``url`` is what it made, and ``ledger`` is the feedback ledger at that moment."""

    request: "Request"
    url: str | None
    ledger: bytes | None


class ObservedRun(Struct, frozen=True):
    """One run of a command. ``files`` says for each path whether it was created, changed, rewritten or removed."""

    command: Sequence[str]
    exit_code: int
    last_words: str
    files: dict[Path, str]
    reads: "list[Request]"
    writes: list[Write]
    calls: list[str]
    before: dict[str, bytes | None]
    """The feedback ledger and the drafts as they were at the start."""

    @property
    def mutations(self) -> list[str]:
        """Every attempt to change GitHub."""
        requests = [f"{write.request.method} {write.request.path}" for write in self.writes]
        return [*requests, *self.mutating_calls]

    @property
    def mutating_calls(self) -> list[str]:
        """The calls of gh and git that would have changed GitHub."""
        return [" ".join(call.split()[:3]) for call in self.calls if _GH_WRITE.search(call)]
