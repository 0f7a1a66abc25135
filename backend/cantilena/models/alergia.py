"""ALERGIA: merging the states of a prefix tree that behave alike, after Carrasco and Oncina."""

import heapq
from typing import NamedTuple

import numpy as np

from cantilena.arrays import Int32Array, IntArray
from cantilena.compiled import kernel
from cantilena.models.strings import Strings
from cantilena.progress import Progress, silent

_NONE = -1


class _Tree(NamedTuple):
    """The prefix tree, as merging turns it into a graph.

    Edge `e` is the one that first entered node `e`. A node's edges are a list, in label order.
    """

    first: Int32Array
    sibling: Int32Array
    labels: Int32Array
    counts: Int32Array
    """How often each edge was taken."""
    visits: Int32Array
    stops: Int32Array
    merged: Int32Array
    """The node that each was merged into, or itself; so this is also each edge's target."""


def alergia(
    strings: Strings,
    a: float,
    *,
    period: int = 1,
    lone_start: bool = False,
    progress: Progress = silent,
) -> Int32Array:
    """The state that each symbol enters, once every compatible pair of states has been merged.

    Nodes are taken shortest prefix first, then alphabetically. Each is merged into the first kept
    state whose frequencies, and recursively its successors', all differ from its own by less than
    `sqrt(ln(2 / a) / 2) * (1 / sqrt(n1) + 1 / sqrt(n2))`.

    Only nodes whose depths differ by a multiple of `period` are merged, which keeps alternating
    alphabets apart. With `lone_start`, none is merged into the initial state.
    """
    size = len(strings.symbols) + 1
    tree = _Tree(
        *(np.full(size, _NONE, np.int32) for _ in range(2)),
        *(np.zeros(size, np.int32) for _ in range(4)),
        np.arange(size, dtype=np.int32),
    )
    nodes = _grow(tree, strings.symbols, strings.starts)
    order, depths = _breadth_first(tree)
    ranks = np.zeros(size, np.int32)
    ranks[order] = np.arange(len(order))

    confidence = float(np.sqrt(np.log(2 / a) / 2))
    states = np.full(size, _NONE, np.int32)
    kept, kept_counts = np.zeros((period, size), np.int32), [0] * period
    pairs, found = np.zeros((size, 2), np.int32), np.zeros(size, np.int32)
    waiting, number, settled = [0], 0, 0
    while waiting:
        node = int(order[heapq.heappop(waiting)])
        phase = depths[node] % period
        state = _first_alike(tree, kept[phase, : kept_counts[phase]], node, confidence, pairs)
        if state == _NONE:
            state, states[node], number = node, number, number + 1
            if node or not lone_start:
                kept[phase, kept_counts[phase]] = node
                kept_counts[phase] += 1
        exposed, merges = _settle(tree, state, node, states, pairs, found)
        for rank in ranks[found[:exposed]].tolist():
            heapq.heappush(waiting, rank)
        settled += merges
        progress(settled / len(order))

    merged = tree.merged
    while np.any(states[merged[order]] == _NONE):
        merged = merged[merged]
    return states[merged[nodes]]


@kernel
def _link(tree: _Tree, node: int, edge: int) -> int:
    """The node's edge with the label of `edge`, which is linked in if there is none."""
    before, after = _NONE, tree.first[node]
    while after != _NONE and tree.labels[after] < tree.labels[edge]:
        before, after = after, tree.sibling[after]
    if after != _NONE and tree.labels[after] == tree.labels[edge]:
        return int(after)
    tree.sibling[edge] = after
    if before == _NONE:
        tree.first[node] = edge
    else:
        tree.sibling[before] = edge
    return edge


@kernel
def _grow(tree: _Tree, symbols: Int32Array, bounds: IntArray) -> Int32Array:
    """Build the prefix tree, and give the node that each symbol enters."""
    nodes = np.empty(len(symbols), np.int32)
    for string in range(len(bounds) - 1):
        node = np.int64(0)
        tree.visits[0] += 1
        for position in range(bounds[string], bounds[string + 1]):
            tree.labels[position + 1] = symbols[position]
            nodes[position] = node = _link(tree, node, position + 1)
            tree.counts[node] += 1
            tree.visits[node] += 1
        tree.stops[node] += 1
    return nodes


@kernel
def _breadth_first(tree: _Tree) -> tuple[Int32Array, Int32Array]:
    """The nodes in the order of their prefixes, and the depth of each node."""
    order, depths = np.zeros(len(tree.first), np.int32), np.zeros(len(tree.first), np.int32)
    done, size = 0, 1
    while done < size:
        child = tree.first[order[done]]
        while child != _NONE:
            order[size], depths[child] = child, depths[order[done]] + 1
            child, size = tree.sibling[child], size + 1
        done += 1
    return order[:size], depths


@kernel
def _first_alike(
    tree: _Tree, kept: Int32Array, node: int, confidence: float, pairs: Int32Array
) -> int:
    """The first kept state that passes Hoeffding's test against all of a node's subtree."""
    first, sibling, labels, counts, visits, stops, merged = tree
    for state in kept:
        pairs[0, 0], pairs[0, 1] = state, node
        depth, alike = 1, True
        while depth and alike:
            depth -= 1
            one, two = pairs[depth, 0], pairs[depth, 1]
            n1, n2 = visits[one], visits[two]
            if confidence * confidence >= n2:
                continue  # the bound is above 1, here and all the way down
            bound = confidence * (1 / np.sqrt(n1) + 1 / np.sqrt(n2))
            alike = abs(stops[one] / n1 - stops[two] / n2) < bound
            left, right = first[one], first[two]
            while alike and (left != _NONE or right != _NONE):
                if right == _NONE or (left != _NONE and labels[left] < labels[right]):
                    alike, left = counts[left] / n1 < bound, sibling[left]
                elif left == _NONE or labels[right] < labels[left]:
                    alike, right = counts[right] / n2 < bound, sibling[right]
                else:
                    alike = abs(counts[left] / n1 - counts[right] / n2) < bound
                    pairs[depth, 0], pairs[depth, 1] = merged[left], right
                    left, right, depth = sibling[left], sibling[right], depth + 1
        if alike:
            return int(state)
    return _NONE


@kernel
def _settle(
    tree: _Tree, state: int, node: int, states: Int32Array, pairs: Int32Array, found: Int32Array
) -> tuple[int, int]:
    """Fold a node's subtree into a kept state, or keep the node if it is that state.

    Lists in `found` the nodes that now hang from a kept state. Gives their number, and that of
    the nodes settled.
    """
    pairs[0, 0], pairs[0, 1] = state, node
    tree.merged[node] = state
    depth, exposed, settled = 1, 0, 0
    while depth:
        depth, settled = depth - 1, settled + 1
        one, two = np.int64(pairs[depth, 0]), np.int64(pairs[depth, 1])
        if one != two:
            tree.merged[two] = one
            tree.visits[one] += tree.visits[two]
            tree.stops[one] += tree.stops[two]
        edge = np.int64(tree.first[two])
        while edge != _NONE:
            following = np.int64(tree.sibling[edge])
            twin = _link(tree, one, edge)
            if twin != edge:
                tree.counts[twin] += tree.counts[edge]
                pairs[depth, 0], pairs[depth, 1] = tree.merged[twin], edge
                depth += 1
            elif states[one] != _NONE:
                found[exposed] = edge
                exposed += 1
            edge = following
    return exposed, settled
