"""Tell whether a label or index still names the step or output that an edit was written for.

``diff`` writes a code for each part that an edit names, under the edit's key ``written_for``. The code has a digest
of the step's uuid and, for files without uuids, digests of its tool, values, sources and users.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from msgspec import Struct, to_builtins
from msgspec.structs import astuple

from gxsmith.document.digests import digest_of
from gxsmith.edit.anchors import PartName, find_output, find_step
from gxsmith.edit.blocked import Blocked
from gxsmith.edit.engine.blocked_labels import names_used
from gxsmith.edit.kinds import Edit
from gxsmith.edit.operations.expected_values import short_name, source_text, values_of
from gxsmith.errors import quoted
from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.graph import consumers
from gxsmith.workflow.revision import Revision

__all__ = ["Identities"]

_DIGEST_LENGTH = 5
_UUID_LENGTH = 8
_NO_UUID = "none"
_WAY_OUT = "take `written_for` out of this edit"


class _Code(Struct, frozen=True):
    """What identifies a step. Its own label and number play no part. An output has its step's code, and a port."""

    uuid: str
    tool: str
    values: str
    sources: str
    users: str
    peers: str
    """How many steps at this level run the same tool, or are inputs of the same kind."""
    port: str = ""

    def __str__(self) -> str:
        return ".".join(filter(None, astuple(self)))

    @classmethod
    def parse(cls, text: str) -> "_Code | None":
        """The code that a text spells, or None if it is damaged."""
        with suppress(TypeError):
            code = cls(*text.split("."))
            return code if code.peers.isdecimal() else None
        return None

    def with_one_trait_open(self) -> set[tuple[str | None, ...]]:
        """Two codes share one of these if they have the same tool, and differ in at most one other trait."""
        return {
            (self.tool, None, self.sources, self.users),
            (self.tool, self.values, None, self.users),
            (self.tool, self.values, self.sources, None),
        }


class Identities:
    """Writes and checks ``written_for``. Ask about each edit just before it is applied to ``revision.after``."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self._levels: dict[Workflow, _Level] = {}

    def of(self, edit: Edit) -> dict[str, str]:
        """The code for each part that an edit names."""
        return {name: str(self._level(step).code(step, port)) for name, step, port in self._named_by(edit)}

    def check(self, edit: Edit) -> None:
        """Raise ``Blocked`` unless each part that an edit names is recognised as the one that it was written for."""
        for name, step, port in self._named_by(edit):
            if name not in edit.written_for:
                continue
            code = _Code.parse(edit.written_for[name])
            if code is None:
                raise Blocked(
                    f"the code for {quoted(name)} under `written_for` is damaged", f"check the edit, and {_WAY_OUT}"
                )
            if not self._level(step).recognises(step, port, code):
                raise self._level(step).objection(name, step, port, code)

    def _level(self, step: Step) -> "_Level":
        if step.workflow not in self._levels:
            self._levels[step.workflow] = _Level(step.workflow)
        return self._levels[step.workflow]

    def _named_by(self, edit: Edit) -> Iterator[tuple[str, Step, str]]:
        """Each name that an edit uses, with its step as it was before the first edit. An output also has a port."""
        for name in names_used(edit):
            part = self._original(name)
            if isinstance(part, Step):
                yield _spelt(name), part, ""
            elif part and part.source.step:
                port = source_text(part.source).removeprefix(short_name(part.source.step))
                yield f"output {_spelt(name)}", part.source.step, _digest(port)

    def _original(self, name: PartName) -> Step | Output | None:
        """None for a part that an earlier edit has added, and for a name that the edit itself will find fault with."""
        revision = self._revision
        with suppress(Blocked):
            if name.noun == "output":
                return revision.original(find_output(revision.after, list(name.path))[1])
            return revision.original(find_step(revision.after, list(name.path)))
        return None


class _Level:
    """The codes of the steps of one workflow or subworkflow."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self._uuids = Counter(_uuid(step) for step in workflow.steps)

    def code(self, step: Step, port: str = "") -> _Code:
        """The code of a step or, with the digest of a port, of an output."""
        tool = _tool(step)
        sources = sorted((link.name, [*map(source_text, link.sources)]) for link in step.connections.values())
        return _Code(
            uuid=self._own_uuid(step),
            tool=_digest(tool),
            values=_digest(_values(step)),
            sources=_digest(step.annotation.strip() if step.is_input else sources),  # an input has no sources
            users=_digest(sorted(self._users[step])),
            peers=str(self._peers[tool]),
            port=port,
        )

    def recognises(self, step: Step, port: str, written: _Code) -> bool:
        """Whether a step is the one that a code was written for.

        A uuid decides, if some step still has it. Otherwise the step may differ in one of its values, sources and
        users, unless another step fits as well or the one that was meant may have been removed.
        """
        if port != written.port:
            return False
        if self._has_uuid_of(written):
            return _uuid(step) == written.uuid
        present = self.code(step)
        fitting = written.with_one_trait_open()
        if present.with_one_trait_open() == fitting:
            return True
        is_alike = bool(present.with_one_trait_open() & fitting)
        is_alone = sum(self._lookalikes[traits] for traits in fitting) == 1
        return is_alike and is_alone and int(present.peers) >= int(written.peers)

    def objection(self, name: str, step: Step, port: str, written: _Code) -> Blocked:
        """Say why a step is not recognised. If it is wired as it was, its label has most likely not moved."""
        changed = f"{quoted(name)} has changed since the edit was written"
        present = self.code(step, port)
        is_wired_alike = (present.sources, present.users, port) == (written.sources, written.users, written.port)
        if is_wired_alike and not self._has_uuid_of(written):
            what = "settings" if present.tool == written.tool or step.is_input else "tool"
            return Blocked(
                f"{changed}, in its {what}", f"look at the newer change; if the edit still suits, {_WAY_OUT}"
            )
        hint = f"labels may have changed places; if this is the right part, {_WAY_OUT}"
        return Blocked(f"{changed}, and may now name another part", hint)

    def _has_uuid_of(self, written: _Code) -> bool:
        """Whether exactly one step still has the uuid of a code."""
        return written.uuid != _NO_UUID and self._uuids[written.uuid] == 1

    def _own_uuid(self, step: Step) -> str:
        return _uuid(step) if self._uuids[_uuid(step)] == 1 else _NO_UUID

    @cached_property
    def _peers(self) -> Counter[str]:
        return Counter(map(_tool, self._workflow.steps))

    @cached_property
    def _lookalikes(self) -> Counter[tuple[str | None, ...]]:
        return Counter(traits for step in self._workflow.steps for traits in self.code(step).with_one_trait_open())

    @cached_property
    def _users(self) -> dict[Step | None, list[tuple[str, str]]]:
        """For each step, the connections that it feeds and the labelled outputs that show it."""
        users: dict[Step | None, list[tuple[str, str]]] = {}
        for step, links in consumers(self._workflow).items():
            users[step] = [(short_name(user), link.name) for user, link in links]
        for output in self._workflow.outputs:
            if output.label:
                users.setdefault(output.source.step, []).append((output.label, ""))
        return users


def _uuid(step: Step) -> str:
    """A digest, as uuids that a program has counted up differ only at their end."""
    return digest_of(step.uuid, _UUID_LENGTH) if step.uuid else _NO_UUID


def _tool(step: Step) -> str:
    return step.tool.lineage if step.tool else step.kind


def _values(step: Step) -> object:
    """A step's settings. For a subworkflow, they are the names of its steps."""
    if step.subworkflow:
        return sorted(map(short_name, step.subworkflow.steps))
    return sorted(values_of(step).items())


def _digest(facts: object) -> str:
    return digest_of(facts, _DIGEST_LENGTH)


def _spelt(name: PartName) -> str:
    """``Trim``, ``Assembly > Merge`` or ``index 5``."""
    words = []
    for part in to_builtins(name.path):
        words.append(part if isinstance(part, str) else " ".join(f"{key} {value}" for key, value in part.items()))
    return " > ".join(words)
