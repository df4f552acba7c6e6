"""The cells that a search has reached but not expanded, as a binary heap."""

from engine.arrays import Row
from engine.kernel import inlined, subkernel
from engine.nav.grid.tables import CLOSED, GridSearch
from engine.scalars import i64


@inlined
def begin(search: GridSearch) -> None:
    tally = search.tally[0]
    tally.visit += 1
    tally.waiting = tally.pushed = tally.expanded = 0


@subkernel
def offer(search: GridSearch, cell: int, parent: int, cost: int, estimate: int) -> None:
    """Note a way to a cell, unless one as cheap is known."""
    tally, note = search.tally[0], search.notes[cell]
    if note.visit != tally.visit:
        note.visit, note.slot = tally.visit, tally.waiting
        tally.waiting += 1
    elif note.slot == CLOSED or cost >= note.cost:
        return
    note.cost, note.parent = cost, parent
    tally.pushed += 1
    slot, rank = i64(note.slot), (cost + estimate, estimate, tally.pushed)
    while slot > 0 and rank < _rank(search.heap[(slot - 1) >> 1]):
        above = search.heap[(slot - 1) >> 1]
        _put(search, slot, _rank(above), above.cell)
        slot = (slot - 1) >> 1
    _put(search, slot, rank, cell)


@subkernel
def take(search: GridSearch) -> int:
    """The cell with the least total; on a tie the lower estimate, then the older entry."""
    tally, heap = search.tally[0], search.heap
    tally.waiting -= 1
    tally.expanded += 1
    taken, last = heap[0].cell, heap[tally.waiting]
    slot, child, rank, cell = 0, 1, _rank(last), last.cell
    while child < tally.waiting:
        if child + 1 < tally.waiting and _rank(heap[child + 1]) < _rank(heap[child]):
            child += 1
        if rank < _rank(heap[child]):
            break
        _put(search, slot, _rank(heap[child]), heap[child].cell)
        slot, child = child, 2 * child + 1
    _put(search, slot, rank, cell)
    search.notes[taken].slot = CLOSED
    return taken


@inlined
def _rank(entry: Row) -> tuple[int, int, int]:
    return entry.total, entry.estimate, entry.order


@inlined
def _put(search: GridSearch, slot: int, rank: tuple[int, int, int], cell: int) -> None:
    entry = search.heap[slot]
    entry.total, entry.estimate, entry.order = rank
    entry.cell = cell
    search.notes[cell].slot = slot
