"""The steps that changed, with their neighbours, as a Mermaid flowchart."""

import re
from collections.abc import Iterator

from gxsmith.diff import Comparison
from gxsmith.document.markdown import fence
from gxsmith.phrases import counted
from gxsmith.render.picture import SIGNS, Level, Picture, PictureNode
from gxsmith.render.terminal import shown

__all__ = ["changes_graph", "mermaid_text"]

# More cannot be read at the width of a comment. Mermaid itself refuses 500 edges, or 50,000 characters.
_MOST_NODES = 40
_MOST_EDGES = 150
_LONGEST_LABEL = 60

_STYLES = {
    "added": "fill:#dafbe1,stroke:#1a7f37,stroke-width:2px,color:#1f2328",
    "removed": "fill:#ffebe9,stroke:#cf222e,stroke-width:2px,stroke-dasharray:5 4,color:#1f2328",
    "changed": "fill:#fff8c5,stroke:#9a6700,stroke-width:2px,color:#1f2328",
    "same": "fill:#f6f8fa,stroke:#8c959f,color:#1f2328",
}
_ARROWS = {"same": "-->", "added": "==>", "changed": "==>", "removed": "-.->"}
_KEY = f"{', '.join(f'`{sign}` {status}' for status, sign in SIGNS.items())}. Thick arrows are new, dotted ones gone."
# Mermaid takes any line with "direction LR" in it for a statement, even between quotes, and links "www." addresses.
_SPECIAL = re.compile(r"(?<=direction) |(?<=www)\.|(?<![^\W_])[-_.]|[-_.](?![^\W_])|[^\w ,.()-]", re.IGNORECASE)
# Mermaid spells entities with these pairs while it draws, and decodes them at the end even where a label had them.
_PLACEHOLDER = re.compile("(?<=\ufb02)(?=\u00b0)|(?<=\u00b6)(?=\u00df)")


def mermaid_text(text: str) -> str:
    """Text for a quoted label. All that could be syntax, Markdown or HTML becomes an entity code such as ``#34;``."""
    line = shown(" ".join(text.split()))
    line = line if len(line) <= _LONGEST_LABEL else line[: _LONGEST_LABEL - 1] + "\N{HORIZONTAL ELLIPSIS}"
    return _SPECIAL.sub(lambda match: f"#{ord(match[0])};", _PLACEHOLDER.sub("\N{WORD JOINER}", line)) or "#32;"


def changes_graph(comparison: Comparison) -> str:
    """A fenced flowchart and its key, or the empty text when no step changed."""
    levels = Picture(comparison).levels
    changed = [node for level in levels if _is_compared(level) for node in level.nodes if node.is_marked]
    if not changed:
        return ""
    drawn = set(sorted(changed, key=_interest)[:_MOST_NODES])
    parts = [level.neighbourhood(drawn) for level in levels]
    notes = [_KEY]
    if sum(len(part.nodes) for part in parts) > _MOST_NODES:
        parts = [part.only(drawn) for part in parts]
        notes.append("Unchanged neighbours are left out.")
    if len(changed) > len(drawn):
        notes.append(f"The graph lacks {counted(len(changed) - len(drawn), 'more changed step')}.")
    spare = _MOST_EDGES
    for part in parts:
        spare, part.edges = spare - len(part.edges), part.edges[: max(spare, 0)]
    if spare < 0:
        notes.append(f"The graph lacks {counted(-spare, 'connection')}.")
    chart = "\n".join(_chart([part for part in parts if part.nodes]))
    return f"{fence(chart, 'mermaid')}\n\n{' '.join(notes)}"


def _is_compared(level: Level) -> bool:
    """A subworkflow that came or went as a whole is one box."""
    return level.owner is None or all(side and side.subworkflow for side in (level.owner.old, level.owner.new))


def _interest(node: PictureNode) -> tuple[bool, bool]:
    return node.status == "changed", not any(change.changes_behaviour for change in node.changes)


def _chart(parts: list[Level]) -> Iterator[str]:
    yield "flowchart LR"
    for part in parts:
        lines = [*map(_box, part.nodes)]
        lines += [f"n{edge.source.number} {_ARROWS[edge.status]} n{edge.target.number}" for edge in part.edges]
        if part.owner:
            head = f'subgraph in{part.owner.number} ["In {mermaid_text(part.owner.name)}"]'
            lines = [head, "  direction LR", *(f"  {line}" for line in lines), "end"]
        yield from (f"  {line}" for line in lines)
    for status, style in _STYLES.items():
        if names := [f"n{node.number}" for part in parts for node in part.nodes if node.status == status]:
            yield f"  classDef {status} {style}"
            yield f"  class {','.join(names)} {status}"


def _box(node: PictureNode) -> str:
    opening, closing = ("([", "])") if node.step.is_input else ("[[", "]]") if node.inner else ("[", "]")
    label = mermaid_text(f"{SIGNS.get(node.status, '')} {node.name}")
    return f'n{node.number}{opening}"{label}"{closing}'
