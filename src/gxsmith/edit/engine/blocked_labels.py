"""The labels that blocked edits would have given. A later edit that uses one does not mean the part that has it now."""

from collections.abc import Iterator

from gxsmith.edit.anchors import Anchor, Blocked, Port, Selector, Sources
from gxsmith.edit.kinds import Edit
from gxsmith.errors import quoted

__all__ = ["Promises"]

_Path = tuple[str | Selector, ...]
_Name = tuple[str, _Path]
"""Whether it is a ``step`` (or input) or an ``output``, and the anchors that lead to it."""


class Promises:
    """Follows one pass over a change-set."""

    def __init__(self) -> None:
        self._broken: dict[_Name, int] = {}

    def check(self, edit: Edit) -> None:
        """Refuse an edit that builds on a blocked one."""
        for name in _used(edit) if self._broken else ():
            if name in self._broken:
                number = self._broken[name]
                reason = f"it needs {quoted(name[1][-1])} from edit {number}, which is blocked"
                raise Blocked(reason, f"edit {number} gives that label, so mend that one first")

    def broken_by(self, edit: Edit, number: int) -> None:
        """Record a blocked edit."""
        for name in _given(edit):
            self._broken.setdefault(name, number)

    def kept_by(self, edit: Edit) -> None:
        """Record an edit that was made."""
        for name in _given(edit) if self._broken else ():
            self._broken.pop(name, None)


def _path(anchor: Anchor | None) -> _Path:
    return () if anchor is None else tuple(anchor) if isinstance(anchor, list) else (anchor,)


def _anchors(edit: Edit) -> dict[str, _Path]:
    return {key: path for key in ("step", "input", "output", "name") if (path := _path(getattr(edit, key, None)))}


def _level(edit: Edit) -> _Path:
    """The subworkflow steps that the edit works in."""
    return next((path[:-1] for path in _anchors(edit).values()), _path(getattr(edit, "within", None)))


def _given(edit: Edit) -> Iterator[_Name]:
    if label := getattr(edit, "to" if edit.kind == "relabel" else "label", None):
        is_output = edit.kind.endswith("-output") or "output" in _anchors(edit)
        level = () if edit.kind == "extract-input" else _level(edit)
        yield "output" if is_output else "step", (*level, label)


def _used(edit: Edit) -> Iterator[_Name]:
    level = _level(edit)
    yield from (("step", level[:depth]) for depth in range(1, len(level) + 1))
    for key, path in _anchors(edit).items():
        yield "output" if key == "output" else "step", path
    for sources in (getattr(edit, "source", None), *getattr(edit, "connections", {}).values()):
        yield from (("step", (*level, name)) for name in _source_names(sources))


def _source_names(sources: Sources) -> Iterator[str | Selector]:
    for source in sources if isinstance(sources, list) else [sources]:
        if isinstance(source, Port):
            yield from _path(source.step or source.input)[-1:]
        elif source:
            yield from (source, source.rpartition("/")[0])
