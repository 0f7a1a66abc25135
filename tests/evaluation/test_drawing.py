"""Neighbourhoods of a graph, and DOT."""

import pytest

from cantilena.algorithms.anatomy import Edge, Graph, Node
from cantilena.errors import InputError
from cantilena.evaluation import neighbourhood, to_dot


def node(number):
    edges = [
        Edge(target=2 * number + 1, label="a", kind="transition", probability=0.25),
        Edge(target=2 * number + 2, label="b", kind="compression"),
        Edge(target=0, label="c", kind="backward"),
    ]
    return Node(id=number, label='say "\\', next={"C4": 0.75, "D4": 0.25}, edges=edges)


HUGE = Graph("pitch", 10**9, {}, node)


def test_the_nearest_nodes_come_first_and_once():
    assert [one.id for one in neighbourhood(HUGE, 1, 6)] == [1, 3, 4, 0, 7, 8]
    with pytest.raises(InputError, match="node: "):
        neighbourhood(HUGE, -1)


def test_dot_quotes_its_labels_and_has_no_loose_edges():
    lines = [line.strip() for line in to_dot(HUGE, limit=3).splitlines()]
    assert r'0 [label="say \"\\\nC4: 75%\nD4: 25%"];' in lines
    assert [line for line in lines if "->" in line] == [
        r'0 -> 1 [label="a\n0.25", style=solid];',
        '0 -> 2 [label="b", style=dashed];',
        *(f'{source} -> 0 [label="c", style=dotted];' for source in range(3)),
    ]
