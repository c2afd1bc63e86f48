"""Lay a directed graph out in columns, from left to right, with few crossings.

Sugiyama's method: give each node a column, lead long edges through lanes between the nodes, order each column by its
neighbours, then straighten. Long edges of one node and kind share a lane. Every stage has a budget that grows with
the graph, so the time stays close to linear.
"""

from bisect import bisect_right, insort
from collections.abc import Sequence
from itertools import accumulate, pairwise

from msgspec import Struct

__all__ = ["HEIGHT", "WIDTH", "Layout", "Link", "Point", "lay_out"]

WIDTH, HEIGHT = 156, 72
"""The size of every node."""

_LEAST_GAP, _MOST_GAP = 52, 200
"""The room between two columns."""
_STEEPEST_SLOPE = 5
_NODE_ROOM, _LANE_ROOM = HEIGHT + 34, 13
"""The height that each takes up in its column."""
_LANES_PER_EDGE, _FREE_LANES = 4, 4000
_MOST_ROUNDS = 12
_CELL_VISITS = 40_000
"""A graph gets as many rounds as visit about this many cells and edges."""

Link = tuple[int, int, str]
"""The source, the target and the kind of an edge."""
Point = tuple[int, int]


class Layout(Struct, frozen=True):
    """``places`` has the middle of each node's left side. ``routes`` has the same for the lanes that each edge takes.

    An edge that closes a loop, or that is too long for the budget, takes no lanes and may pass behind nodes.
    """

    places: list[Point]
    routes: list[list[Point]]


def lay_out(count: int, links: Sequence[Link]) -> Layout:
    """Place the nodes ``0 .. count - 1``. The same graph always gets the same layout."""
    grid = _Grid(_columns(count, links))
    lanes = grid.connect(links)
    rounds = max(1, min(_MOST_ROUNDS, _CELL_VISITS // (len(grid.column) + len(links) + 1)))
    grid.order(rounds)
    heights = grid.straighten(rounds)
    top = min(heights, default=0)
    lefts = grid.spread(heights)
    points = [(lefts[column], round(y - top) + HEIGHT // 2) for column, y in zip(grid.column, heights, strict=True)]
    return Layout(points[:count], [[points[lane] for lane in route] for route in lanes])


def _columns(count: int, links: Sequence[Link]) -> list[int]:
    """Each node stands after its feeders, and close to those that it feeds where that makes edges shorter."""
    fed: list[list[int]] = [[] for _ in range(count)]
    for source, target, _ in links:
        fed[source].append(target)
    order = _flow_order(fed)
    turn = {node: position for position, node in enumerate(order)}
    fed = [[target for target in targets if turn[target] > turn[node]] for node, targets in enumerate(fed)]
    column, feeders = [0] * count, [0] * count
    for node in order:
        for target in fed[node]:
            column[target] = max(column[target], column[node] + 1)
            feeders[target] += 1
    for node in reversed(order):
        if fed[node] and feeders[node] <= 1:
            column[node] = min(column[target] for target in fed[node]) - 1
    return column


def _flow_order(fed: list[list[int]]) -> list[int]:
    """An order in which only the edges that close a loop point backwards."""
    finished: list[int] = []
    seen = set()
    stack = [(-1, iter(range(len(fed))))]
    while stack:
        node = next((target for target in stack[-1][1] if target not in seen), None)
        if node is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(node)
            stack.append((node, iter(fed[node])))
    return finished[-2::-1]


class _Grid:
    """Cells in columns. The first cells are the nodes and the rest are lanes, and each edge spans one gap."""

    def __init__(self, column: list[int]) -> None:
        self.column = column
        self._nodes = len(column)
        self._left: list[list[int]] = [[] for _ in column]
        self._right: list[list[int]] = [[] for _ in column]
        self._columns: list[list[int]] = [[] for _ in range(max(column, default=-1) + 1)]
        self._row: list[int] = []

    def connect(self, links: Sequence[Link]) -> list[list[int]]:
        """Join the cells, and return the lanes of each edge. The shortest edges get theirs first."""
        spans = [self.column[target] - self.column[source] for source, target, _ in links]
        budget = _FREE_LANES + _LANES_PER_EDGE * len(links)
        trunks: dict[tuple[int, str], list[int]] = {}
        routes: list[list[int]] = [[] for _ in links]
        for number in sorted(range(len(links)), key=spans.__getitem__):
            (source, target, kind), span = links[number], spans[number]
            if 0 < span <= budget + 1:
                budget -= span - 1
                trunk = trunks.setdefault((source, kind), [source])
                while len(trunk) < span:
                    trunk.append(self._lane_after(trunk[-1]))
                self._join(trunk[span - 1], target)
                routes[number] = trunk[1:span]
        return routes

    def _lane_after(self, cell: int) -> int:
        self.column.append(self.column[cell] + 1)
        self._left.append([])
        self._right.append([])
        self._join(cell, len(self.column) - 1)
        return len(self.column) - 1

    def _join(self, left: int, right: int) -> None:
        self._right[left].append(right)
        self._left[right].append(left)

    def order(self, rounds: int) -> None:
        """Sweep to and fro from a depth-first order, and keep the order with the fewest crossings."""
        self._row = [0] * len(self.column)
        best: tuple[int, list[list[int]]] | None = None
        for sides in ((self._left, self._right), (self._right, self._left))[:rounds]:
            self._start(*sides)
            for turn in range(2 * rounds):
                is_forward = turn % 2 == 0
                for cells in self._columns if is_forward else reversed(self._columns):
                    self._sort(cells, self._left if is_forward else self._right)
                    if rounds > 1:
                        self._swap(cells)
                crossings = self._crossings()
                if best is None or crossings < best[0]:
                    best = crossings, [cells.copy() for cells in self._columns]
                if not crossings:
                    return
        self._columns = best[1] if best else self._columns

    def _start(self, first: list[list[int]], second: list[list[int]]) -> None:
        """Cells that are joined start near each other, and separate parts do not mix."""
        self._columns = [[] for _ in self._columns]
        seen, stack = set(), list(reversed(range(self._nodes)))
        while stack:
            if (cell := stack.pop()) not in seen:
                seen.add(cell)
                self._row[cell] = len(self._columns[self.column[cell]])
                self._columns[self.column[cell]].append(cell)
                stack += [*reversed(second[cell]), *reversed(first[cell])]

    def _sort(self, cells: list[int], side: list[list[int]]) -> None:
        """By the mean row of the neighbours on one side. A cell with none keeps its row."""
        row = self._row
        moving = [cell for cell in cells if side[cell]]
        rows = [row[cell] for cell in moving]
        moving.sort(key=lambda cell: sum(map(row.__getitem__, side[cell])) / len(side[cell]))
        for place, cell in zip(rows, moving, strict=True):
            cells[place], row[cell] = cell, place

    def _swap(self, cells: list[int]) -> None:
        """Exchange two cells that lie one above the other, wherever that saves a crossing."""
        row = self._row
        for place in range(len(cells) - 1):
            upper, lower = cells[place : place + 2]
            gain = 0
            for side in (self._left, self._right):
                for one in side[upper]:
                    for other in side[lower]:
                        gain += (row[one] > row[other]) - (row[one] < row[other])
            if gain > 0:
                cells[place : place + 2] = lower, upper
                row[lower], row[upper] = place, place + 1

    def _crossings(self) -> int:
        count = 0
        for cells in self._columns:
            ends: list[int] = []
            for cell in cells:
                for end in sorted(map(self._row.__getitem__, self._right[cell])):
                    count += len(ends) - bisect_right(ends, end)
                    insort(ends, end)
        return count

    def straighten(self, rounds: int) -> list[float]:
        """The height of each cell: as level with its neighbours as the order and the room allow."""
        heights = [0.0] * len(self.column)
        offsets = [self._stacked(cells) for cells in self._columns]
        columns = list(zip(self._columns, offsets, strict=True))
        for cells, stacked in columns:
            for cell, offset in zip(cells, stacked, strict=True):
                heights[cell] = offset - stacked[-1] / 2
        for turn in range(3 * rounds):
            for cells, stacked in reversed(columns) if turn % 2 else columns:
                preferred = [self._preferred_height(cell, heights, is_late=turn >= 2 * rounds) for cell in cells]
                for cell, height in zip(cells, _remove_overlaps(preferred, stacked), strict=True):
                    heights[cell] = height
        return heights

    def spread(self, heights: list[float]) -> list[int]:
        """The left side of each column. A gap is wider where its edges would be too steep to tell apart."""
        lefts = [0]
        for cells in self._columns:
            climbs = (abs(heights[cell] - heights[other]) for cell in cells for other in self._right[cell])
            gap = round(max(climbs, default=0) / _STEEPEST_SLOPE)
            lefts.append(lefts[-1] + WIDTH + min(max(gap, _LEAST_GAP), _MOST_GAP))
        return lefts

    def _stacked(self, cells: list[int]) -> list[float]:
        rooms = [_NODE_ROOM if cell < self._nodes else _LANE_ROOM for cell in cells]
        return list(accumulate((sum(pair) / 2 for pair in pairwise(rooms)), initial=0.0))[: len(cells)]

    def _preferred_height(self, cell: int, heights: list[float], *, is_late: bool) -> tuple[float, float]:
        """A height and its weight. The mean gathers the graph; later the median makes edges level."""
        near = sorted(heights[other] for other in (*self._left[cell], *self._right[cell])) or [heights[cell]]
        middle = min(near[(len(near) - 1) // 2], near[len(near) // 2], key=lambda y: abs(y - heights[cell]))
        return middle if is_late else sum(near) / len(near), len(near) * (1 if cell < self._nodes else 2)


def _remove_overlaps(preferred: list[tuple[float, float]], offsets: list[float]) -> list[float]:
    """The heights nearest to the preferred ones that keep the gaps. Cells that would collide move as one block."""
    blocks: list[tuple[float, float, int]] = []
    for (height, weight), offset in zip(preferred, offsets, strict=True):
        base, size = height - offset, 1
        while blocks and blocks[-1][0] > base:
            other, mass, more = blocks.pop()
            base, weight, size = (base * weight + other * mass) / (weight + mass), weight + mass, size + more
        blocks.append((base, weight, size))
    bases = (base for base, _, size in blocks for _ in range(size))
    return [base + offset for base, offset in zip(bases, offsets, strict=True)]
