"""The geometry of each level, as plain numbers that the page's script draws."""

from typing import Any

from gxsmith.render.html.layout import lay_out
from gxsmith.render.picture import Level

__all__ = ["drawings"]

_FEW_NODES = 12
_LARGEST_SHARE_MARKED = 0.8
"""The marked steps get a view of their own only if, with their neighbours, they are at most this share of a level."""


def drawings(level: Level) -> dict[str, Any]:
    """``all`` the level and, where that is much smaller, the ``marked`` steps with their neighbours."""
    views = {"all": level}
    part = level.neighbourhood({node for node in level.nodes if node.is_marked})
    if len(level.nodes) > _FEW_NODES and 0 < len(part.nodes) <= _LARGEST_SHARE_MARKED * len(level.nodes):
        views["marked"] = part
    return {name: _drawing(view) for name, view in views.items()}


def _drawing(level: Level) -> dict[str, Any]:
    position = {node: number for number, node in enumerate(level.nodes)}
    links = [(position[edge.source], position[edge.target], edge.status) for edge in level.edges]
    layout = lay_out(len(position), links)
    return {
        "nodes": [(node.number, *place) for node, place in zip(level.nodes, layout.places, strict=True)],
        "edges": [
            (edge.source.number, edge.target.number, edge.status, lanes)
            for edge, lanes in zip(level.edges, layout.routes, strict=True)
        ],
    }
