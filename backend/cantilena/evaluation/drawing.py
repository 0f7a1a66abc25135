"""The part of a model's graph around one node, for a picture or for Graphviz."""

from itertools import islice

from cantilena.algorithms.anatomy import Graph, Node
from cantilena.errors import InputError

_EDGE_STYLES = {"compression": "dashed", "backward": "dotted"}
_SHOWN_SYMBOLS = 3


def neighbourhood(graph: Graph, root: int = 0, limit: int = 200) -> list[Node]:
    """Up to `limit` nodes that can be reached from `root`, nearest first."""
    if not 0 <= root < graph.size:
        raise InputError(f"node: {graph.name} has nodes 0 to {graph.size - 1}")
    nodes, seen = [graph.node(root)], {root}
    for node in nodes:
        for edge in node.edges:
            if edge.target not in seen and len(nodes) < limit:
                seen.add(edge.target)
                nodes.append(graph.node(edge.target))
    return nodes


def to_dot(graph: Graph, root: int = 0, limit: int = 200) -> str:
    """That neighbourhood in the DOT language, each node with its likeliest next symbols.

    As in the MPSG paper's Figure 1, compression edges are dashed and backward edges dotted.
    """
    nodes = neighbourhood(graph, root, limit)
    shown = {node.id for node in nodes}
    lines = [
        f"digraph {_quoted(graph.name)} {{",
        f"  label={_quoted(f'{graph.name}: {len(nodes):,} of {graph.size:,} nodes')};",
        "  rankdir=LR;",
        "  node [shape=box, style=rounded];",
    ]
    for node in nodes:
        likeliest = islice(node.next.items(), _SHOWN_SYMBOLS)
        rows = [node.label, *(f"{symbol}: {chance:.0%}" for symbol, chance in likeliest)]
        lines.append(f"  {node.id} [label={_quoted(*rows)}];")
        for edge in node.edges:
            if edge.target in shown:
                chance = [] if edge.probability is None else [f"{edge.probability:.3g}"]
                label, style = _quoted(edge.label, *chance), _EDGE_STYLES.get(edge.kind, "solid")
                lines.append(f"  {node.id} -> {edge.target} [label={label}, style={style}];")
    return "\n".join([*lines, "}\n"])


def _quoted(*rows: str) -> str:
    escaped = (row.replace("\\", "\\\\").replace('"', '\\"') for row in rows)
    return '"' + "\\n".join(escaped) + '"'
