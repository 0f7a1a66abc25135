"""The cheapest way to edit a string into one that a graph accepts: the Viterbi algorithm.

The stochastic parse runs it with costs in bits, and ECGI with a cost of one for every error.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cantilena.arrays import FloatArray, Int32Array, IntArray, starts_of
from cantilena.compiled import kernel

INSERTED = -1
"""The edge of a step that reads a symbol and stays where it is."""

MAX_CELLS = 2**24
"""The largest table held at once. A longer string is worked through twice, a block at a time."""

# Unsigned, because numba tests every signed index for being negative.
Indices = NDArray[np.uint32]


class Lattice(NamedTuple):
    """A graph with costs. Edges are sorted by source; state 0 is initial."""

    sources: Indices
    labels: Indices
    targets: Indices
    costs: FloatArray
    deletions: FloatArray
    """The cost of taking each edge without reading anything."""
    stops: FloatArray
    starts: IntArray
    """Where each state's edges start."""
    backward: Indices
    """The states that a later state has an edge to: none, in a topological order."""
    arrivals: IntArray
    """The edges, sorted by target."""
    arrival_starts: IntArray

    @classmethod
    def of(
        cls,
        edges: tuple[Int32Array, Int32Array, Int32Array],
        costs: FloatArray,
        stops: FloatArray,
        deletion: float,
    ) -> "Lattice":
        """Index edges, given as sources, labels and targets. `deletion` must be positive."""
        sources, labels, targets = (column.astype(np.uint32) for column in edges)
        return cls(
            sources,
            labels,
            targets,
            costs,
            costs + deletion,
            stops,
            starts_of(np.bincount(sources, minlength=len(stops))),
            np.unique(targets[targets < sources]),
            np.argsort(targets, kind="stable"),
            starts_of(np.bincount(targets, minlength=len(stops))),
        )


@dataclass(frozen=True)
class Alignment:
    """A path through a graph, laid against a string."""

    edges: IntArray
    """The edge that read each symbol, rightly or wrongly, or `INSERTED`."""
    deleted: IntArray
    """The edges taken without reading a symbol, in order."""
    deleted_before: IntArray
    """The position in the string of the symbol after each of those."""
    costs: FloatArray
    """The cost of each symbol, with the deletions before it; then that of ending."""


def align(
    lattice: Lattice,
    symbols: Int32Array,
    match: float,
    substitutions: FloatArray,
    insertions: FloatArray,
) -> Alignment:
    """The cheapest alignment, given the cost of each symbol as a substitution or an insertion."""
    states = len(lattice.stops)
    block = max(MAX_CELLS // states, int(len(symbols) ** 0.5), 1)
    table = np.empty((min(block, len(symbols)) + 1, states))
    table[0] = np.inf
    table[0, 0] = 0

    def edits(start: int) -> _Edits:
        span = slice(start, start + block)
        return _Edits(symbols[span], match, substitutions[span], insertions[span])

    blocks = range(0, max(len(symbols), 1), block)
    first_rows = []
    for start in blocks:
        if start:
            table[0] = table[block]
        _fill(table, lattice, edits(start))
        first_rows.append(table[0].copy())
    ends = table[len(symbols) - blocks[-1]] + lattice.stops
    state = int(ends.argmin())

    edges, totals = np.empty(len(symbols), np.int64), np.zeros(len(symbols) + 2)
    totals[-1] = ends[state]
    deletions = []
    for start, row in zip(blocks[::-1], first_rows[::-1], strict=True):
        if start != blocks[-1]:
            table[0] = row
            _fill(table, lattice, edits(start))
        state, found = _trace(table, lattice, edits(start), start, state, edges, totals)
        deletions.append(found)
    deleted, before = np.concatenate(deletions).reshape(-1, 2)[::-1].T
    return Alignment(edges, deleted, before, np.diff(totals))


class _Edits(NamedTuple):
    symbols: Int32Array
    match: float
    substitutions: FloatArray
    insertions: FloatArray


@kernel
def _fill(table: FloatArray, lattice: Lattice, edits: _Edits) -> None:
    """From the first row, find the least cost of being in each state after each symbol."""
    sources, labels, targets = lattice.sources, lattice.labels, lattice.targets
    costs, deletions = lattice.costs, lattice.deletions
    queue, queued = np.empty(table.shape[1], np.uint32), np.zeros(table.shape[1], np.bool_)
    row = table[0]
    for edge in range(len(sources)):
        row[targets[edge]] = min(row[targets[edge]], row[sources[edge]] + deletions[edge])
    _close(row, lattice, queue, queued)
    reading = np.empty(2)  # looked up, not branched on: whether a label matches is unpredictable
    for position in range(len(edits.symbols)):
        above, row = table[position], table[position + 1]
        symbol, insertion = edits.symbols[position], edits.insertions[position]
        reading[0], reading[1] = edits.substitutions[position], edits.match
        for state in range(len(row)):
            row[state] = above[state] + insertion
        for edge in range(len(sources)):
            source, target = sources[edge], targets[edge]
            read = above[source] + costs[edge] + reading[np.uint32(labels[edge] == symbol)]
            row[target] = min(min(row[target], read), row[source] + deletions[edge])
        _close(row, lattice, queue, queued)


@kernel
def _close(row: FloatArray, lattice: Lattice, queue: Indices, queued: NDArray[np.bool_]) -> None:
    """Finish the chains of deletions that a sweep in the order of the states has missed.

    Only a backward edge can make a state cheaper after its own edges were swept. From the states
    that those enter, this is the Bellman-Ford algorithm with a queue.
    """
    starts, targets, deletions = lattice.starts, lattice.targets, lattice.deletions
    head, tail, waiting = 0, 0, 0
    for state in lattice.backward:
        queue[tail], queued[state] = state, True
        tail, waiting = tail + 1 if tail + 1 < len(queue) else 0, waiting + 1
    while waiting:
        state = queue[head]
        queued[state] = False
        head, waiting = head + 1 if head + 1 < len(queue) else 0, waiting - 1
        for edge in range(np.uint64(starts[state]), np.uint64(starts[state + 1])):
            target, cost = targets[edge], row[state] + deletions[edge]
            if cost < row[target]:
                row[target] = cost
                if not queued[target]:
                    queue[tail], queued[target] = target, True
                    tail, waiting = tail + 1 if tail + 1 < len(queue) else 0, waiting + 1


@kernel
def _trace(
    table: FloatArray,
    lattice: Lattice,
    edits: _Edits,
    start: int,
    state: int,
    edges: IntArray,
    totals: FloatArray,
) -> tuple[int, IntArray]:
    """Walk back through one block, finding each step again; so the table needs no pointers.

    Fills in `edges` and the running `totals`. Gives the state reached, and the edge and the
    position of each deletion, last first.
    """
    deletions = []
    row = len(edits.symbols)
    while row > 0 or (start == 0 and state != 0):
        best, step, reads = np.inf, INSERTED, True
        for arrival in range(lattice.arrival_starts[state], lattice.arrival_starts[state + 1]):
            edge = lattice.arrivals[arrival]
            source = lattice.sources[edge]
            if row > 0:
                matches = lattice.labels[edge] == edits.symbols[row - 1]
                reading = edits.match if matches else edits.substitutions[row - 1]
                cost = table[row - 1, source] + lattice.costs[edge] + reading
                if cost < best or (cost == best and matches):
                    best, step, reads = cost, edge, True
            if table[row, source] + lattice.deletions[edge] < best:
                best, step, reads = table[row, source] + lattice.deletions[edge], edge, False
        if row > 0 and table[row - 1, state] + edits.insertions[row - 1] < best:
            step, reads = INSERTED, True
        if reads:
            edges[start + row - 1], totals[start + row] = step, table[row, state]
            row -= 1
        else:
            deletions.append(step)
            deletions.append(start + row)
        if step != INSERTED:
            state = np.int64(lattice.sources[step])
    return state, np.array(deletions, np.int64)
