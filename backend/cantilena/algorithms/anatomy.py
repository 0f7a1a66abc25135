"""A model seen as graphs, in one shape for suffix graphs, automata and context trees."""

from collections.abc import Callable
from dataclasses import dataclass

from cantilena.documents import Document


class Edge(Document):
    """A way out of a node."""

    target: int
    label: str
    kind: str
    """Such as expansive, compression, backward or transition."""
    probability: float | None = None


class Node(Document):
    """A state, with what it expects next."""

    id: int
    label: str
    next: dict[str, float]
    """The probability of each next symbol, the likeliest first."""
    edges: list[Edge]


@dataclass(frozen=True)
class Graph:
    """One graph, read a node at a time since it may have millions. Node 0 is the root."""

    name: str
    size: int
    figures: dict[str, int]
    """Labelled counts, as in the MPSG paper's Table 7."""
    node: Callable[[int], Node]


Anatomy = tuple[Graph, ...]
