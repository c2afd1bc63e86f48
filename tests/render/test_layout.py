from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.render.html.layout import HEIGHT, WIDTH, lay_out

PAIRS = st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), max_size=45, unique=True)


def laid_out(count, pairs):
    return lay_out(count, [(source, target, "same") for source, target in pairs])


def crossings(layout, pairs):
    pieces = {
        piece
        for (source, target), lanes in zip(pairs, layout.routes, strict=True)
        for piece in pairwise([layout.places[source], *lanes, layout.places[target]])
    }
    return sum(a[0] == c[0] and (a[1] - c[1]) * (b[1] - d[1]) < 0 for (a, b), (c, d) in combinations(pieces, 2))


@given(PAIRS)
def test_nothing_overlaps_even_with_loops(pairs):
    layout = laid_out(20, pairs)
    for (x, y), (other_x, other_y) in combinations(layout.places, 2):
        assert abs(x - other_x) > WIDTH or abs(y - other_y) > HEIGHT
    for x, y in (lane for route in layout.routes for lane in route):
        assert all(x != left or abs(y - middle) > HEIGHT / 2 for left, middle in layout.places)


@given(PAIRS)
def test_edges_run_rightwards_through_every_column_between(pairs):
    pairs = [(source, target) for source, target in pairs if source > target]
    layout = laid_out(20, pairs)
    columns = sorted({x for x, _ in layout.places})
    for (source, target), lanes in zip(pairs, layout.routes, strict=True):
        start, end = layout.places[source][0], layout.places[target][0]
        assert start < end
        assert {x for x, _ in lanes} >= {x for x in columns if start < x < end}


@given(st.permutations(range(31)))
def test_a_tree_has_no_crossings_however_it_is_numbered(names):
    pairs = [(names[(child - 1) // 2], names[child]) for child in range(1, 31)]
    assert crossings(laid_out(31, pairs), pairs) == 0


def test_a_ladder_that_starts_tangled_is_untangled():
    pairs = [(0, 5), (0, 4), (1, 4), (1, 6), (2, 5), (2, 7), (3, 6)]
    assert crossings(laid_out(8, pairs), pairs) == 0


def test_a_chain_is_level_and_an_input_stands_next_to_its_step():
    places = laid_out(5, [(0, 1), (1, 2), (2, 3), (4, 3)]).places
    assert places[0][1] == places[1][1] == places[2][1]
    assert places[4][0] == places[2][0]


@pytest.mark.parametrize("long_edge", [lambda node: (0, node), lambda node: (node, 4999)])
def test_the_drawing_grows_no_faster_than_the_graph(long_edge):
    pairs = [*pairwise(range(5000)), *map(long_edge, range(2, 4998))]
    layout = laid_out(5000, pairs)
    assert len(set(layout.places)) == 5000
    assert sum(map(len, layout.routes)) < 5 * len(pairs)


def test_an_empty_graph():
    assert laid_out(0, []).places == []
