"""Bring in what their side has changed on the canvas: what frames hold, the look of comments, and drawings."""

from gxsmith.diff.canvas import look_of, members_of
from gxsmith.diff.change import Change, Part
from gxsmith.diff.comparing import compare
from gxsmith.diff.three_way.layout import TheirLayout
from gxsmith.diff.three_way.sides import Conflict
from gxsmith.errors import quoted
from gxsmith.phrases import counted
from gxsmith.workflow import Comment, Source, Step, Workflow

__all__ = ["CanvasMerge"]


class CanvasMerge:
    """Changes the ``merged`` view, which has had their other changes. ``changes`` then says what came in."""

    def __init__(self, base: Workflow, theirs: Workflow, merged: Workflow, *, prefer_theirs: bool = False) -> None:
        self.changes: list[str] = []
        self.conflicts: list[Conflict] = []
        self._prefer_theirs = prefer_theirs
        self._their_side, self._merged = compare(base, theirs), merged
        self._in_base = self._their_side.canvas_pairs
        self._in_merged = compare(merged, theirs).canvas_pairs | compare(merged, base).canvas_pairs
        for part, origin in self._in_base.items():
            if part not in self._in_merged and origin in self._in_merged:
                self._in_merged[part] = self._in_merged[origin]
        self._held_back: set[Part] = set()
        """Their parts that stay in the frame where our side has put them."""

    def take(self) -> "CanvasMerge":
        """Make the changes. Drawings come first, since a frame may hold one."""
        changes = self._their_side.canvas_changes
        takers = {"add-drawing": self._add_drawing, "remove-drawing": self._remove_drawing, "restyle": self._restyle}
        takers |= {"leave-frame": self._leave_frame, "enter-frame": self._enter_frame}
        for kind, take in takers.items():
            self.changes += [change.sentence for change in changes if change.kind == kind and take(change)]
        for view in dict.fromkeys(change.views[1] for change in changes):
            self._take_places(view, [change for change in changes if change.views[1] is view])
        return self

    def _take_places(self, view: Workflow, changes: list[Change]) -> None:
        """All moves come in if a frame holds other parts. A new drawing only needs its own place."""
        layout = TheirLayout(view, self._in_base, self._in_merged)
        if not any(change.kind in ("enter-frame", "leave-frame") for change in changes):
            layout.take([change.after for change in changes if change.after and change.kind == "add-drawing"])
            return
        parts: list[Part] = [*view.steps, *view.comments]
        if placed := layout.take([part for part in parts if part not in self._held_back]):
            where = f" in {view.parent.full_title}" if view.parent else ""
            self.changes.append(f"layout{where}: {counted(placed, 'part')} placed to fit the frames")

    def _own_view(self, theirs: Workflow) -> Workflow | None:
        if theirs.parent is None:
            return self._merged
        step = self._in_merged.get(theirs.parent)
        return step.subworkflow if isinstance(step, Step) else None

    def _own_comment(self, change: Change) -> Comment | None:
        found = self._in_merged.get(change.part) if change.part else None
        return found if isinstance(found, Comment) else None

    def _add_drawing(self, change: Change) -> bool:
        assert isinstance(change.after, Comment)
        view = self._own_view(change.views[1])
        if view is None or self._own_comment(change):
            return False
        drawing = self._in_merged[change.after] = Comment("freehand", style=change.after.style)
        view.comments.append(drawing)
        return True

    def _remove_drawing(self, change: Change) -> bool:
        view, drawing = self._own_view(change.views[1]), self._own_comment(change)
        if view is None or drawing is None:
            return False
        view.comments.remove(drawing)
        for frame in view.comments:
            _take_out(frame, drawing)
        return True

    def _restyle(self, change: Change) -> bool:
        comment = self._own_comment(change)
        if comment is None or (own := look_of(comment, change.key)) == change.new:
            return False
        if own != change.old:
            self.conflicts.append(Conflict(f"set its {change.key} to {quoted(own)}", change.sentence))
            if not self._prefer_theirs:
                return False
        comment.style = comment.style | {change.key: change.new}
        return True

    def _leave_frame(self, change: Change) -> bool:
        frame, member = self._own_comment(change), self._in_merged.get(change.old)
        if frame is None or member is None or member not in members_of(frame):
            return False
        _take_out(frame, member)
        return True

    def _enter_frame(self, change: Change) -> bool:
        view, frame, member = (
            self._own_view(change.views[1]),
            self._own_comment(change),
            self._in_merged.get(change.new),
        )
        if view is None or frame is None or member is None:
            return False
        holding = {self._in_merged.get(one) for one in change.views[1].comments if change.new in members_of(one)}
        for rival in (one for one in view.comments if one not in holding and member in members_of(one)):
            self.conflicts.append(Conflict(f"put it into the frame {quoted(rival.text)}", change.sentence))
            _take_out(rival if self._prefer_theirs else frame, member)
            if not self._prefer_theirs:
                self._held_back.add(change.new)
                return False
        if member in members_of(frame):
            return False
        if isinstance(member, Step):
            frame.steps = [*frame.steps, Source(member, "")]
        elif isinstance(member, Comment):
            frame.children = [*frame.children, member]
        return True


def _take_out(frame: Comment, member: Part) -> None:
    frame.steps = [source for source in frame.steps if source.step is not member]
    frame.children = [child for child in frame.children if child is not member]
