"""Painting a stage's grid, and placing the targets of its flow fields."""

from collections.abc import Hashable

import numpy as np

from engine.arrays import Array, Vec3
from engine.editor.viewport.cells import lift, on_plane
from engine.editor.viewport.ground import GroundModel
from engine.level.grid import GRID, Grid, read_grid, spell_costs
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Report, Severity
from engine.ogt.spelling import block, quote, spell_point
from engine.project.open_file import OpenFile
from engine.project.session import Session

MOST_PAINTED_CELLS = 256 * 256
"""Every cost is a number in the stage's text, which each stroke rewrites."""
FIRST_FLOW = "goal"


class GridEditor:
    def __init__(self, session: Session) -> None:
        self._session, self._ground = session, session.model(GroundModel)

    def paint(self, start: Vec3, end: Vec3, cost: int, gesture: Hashable = None) -> None:
        """Give a cost to the cells along a stroke. A map is first copied into the stage as a grid."""
        shown, flat = self._ground.loaded.grid, self._ground.flat
        if shown is None:
            return
        if shown.costs.size > MOST_PAINTED_CELLS:
            text = f"A grid of over {MOST_PAINTED_CELLS:,} cells cannot be painted. Edit it as a tilemap."
            self._session.notify(text, Severity.WARNING)
            return
        columns, rows = _cells_along(shown, on_plane(start, flat), on_plane(end, flat))
        if len(rows) and (file := self._ground.chosen.require_stage()):
            entry = self._grid_entry(file, shown, gesture)
            costs = read_grid(entry, Report()).costs.copy()
            if costs.shape == shown.costs.shape and (costs[rows, columns] != cost).any():
                costs[rows, columns] = cost
                file.edit("Paint costs", *_costs_edits(entry, costs), gesture=gesture)

    def resize(self, name: str, cells: int, gesture: Hashable = None) -> None:
        """Change the `width` or the `height`, and keep the costs that still fit."""
        file = self._ground.chosen.require_stage()
        entry = file.document.root.first("grid") if file else None
        if not (file and entry):
            return
        changes = [edits.put(entry, name, [str(cells)])]
        if entry.first("costs"):
            old = read_grid(entry, Report()).costs
            costs = np.ones((cells, old.shape[1]) if name == "height" else (old.shape[0], cells), np.uint8)
            if costs.size > MOST_PAINTED_CELLS:
                return
            shared = tuple(map(slice, np.minimum(old.shape, costs.shape)))
            costs[shared] = old[shared]
            changes += _costs_edits(entry, costs)
        file.edit(f"Change {name}", *changes, gesture=gesture)

    def add_target(self, flow: str | None, point: Vec3) -> None:
        """Add a target to a flow field, or start the first field with it."""
        if file := self._ground.chosen.require_stage():
            line, root = " ".join(["target", *self._spelt(point)]), file.document.root
            entry = _flow_entry(file.document, flow or FIRST_FLOW)
            text = block(f"flow {quote(FIRST_FLOW)}", line)
            file.edit("Add flow target", edits.insert(entry, line) if entry else edits.insert(root, text))

    def move_target(self, flow: str, number: int, point: Vec3, gesture: Hashable = None) -> None:
        file = self._ground.chosen.require_stage()
        if file and (entry := _flow_entry(file.document, flow)) and number < len(entry.children):
            file.edit(
                "Move flow target",
                edits.set_values(entry.children[number], self._spelt(point)),
                gesture=gesture,
            )

    def remove_target(self, flow: str, number: int) -> None:
        """The last one takes its field with it."""
        file = self._ground.chosen.require_stage()
        if file and (entry := _flow_entry(file.document, flow)) and number < len(entry.children):
            file.edit(
                "Remove flow target", edits.remove(entry.children[number] if entry.children[1:] else entry)
            )

    def _spelt(self, point: Vec3) -> list[str]:
        """The centre of the cell under a point."""
        grid, flat = self._ground.loaded.grid, self._ground.flat
        return spell_point(
            *(lift(np.array(grid.centre(*grid.cell_at(*on_plane(point, flat))[:2])), flat) if grid else point)
        )

    def _grid_entry(self, file: OpenFile, shown: Grid, gesture: Hashable) -> Entry:
        if tilemap := file.document.root.first("tilemap"):
            file.edit("Paint costs", edits.replace(tilemap, _grid_block(shown)), gesture=gesture)
            self._session.notify(
                f"{file.path.name} now has its own grid, copied from the map, which is unchanged."
            )
        return file.document.root.first("grid") or file.document.root


def _cells_along(grid: Grid, start: tuple[float, float], end: tuple[float, float]) -> tuple[Array, Array]:
    """The columns and rows inside the grid that a line crosses."""
    ends = (np.array([start, end]) - grid.origin) / grid.cell_size
    steps = min(int(np.abs(ends[1] - ends[0]).sum() * 4) + 2, 8 * (grid.width + grid.height))
    crossed = np.floor(np.linspace(ends[0], ends[1], steps)).astype(int)
    columns, rows = crossed[((crossed >= 0) & (crossed < (grid.width, grid.height))).all(1)].T
    return columns, rows


def _costs_edits(entry: Entry, costs: Array) -> list[edits.Edit]:
    """Where the file has a line a row, only the numbers that differ change."""
    lines = entry.all("costs")
    if [len(line.values) for line in lines] == [costs.shape[1]] * costs.shape[0]:
        rows = ((line, tuple(map(str, row))) for line, row in zip(lines, costs.tolist(), strict=True))
        return [edits.set_values(line, row) for line, row in rows if line.spellings != row]
    return [*map(edits.remove, lines), edits.insert(entry, "\n".join(spell_costs(costs)))]


def _grid_block(grid: Grid) -> str:
    fields = {"width": grid.width, "height": grid.height, "cellSize": grid.cell_size, "origin": grid.origin}
    lines = [" ".join([name, *GRID.by_name[name].spell(value)]) for name, value in fields.items()]
    return block("grid", *lines, f"inflate {grid.inflate}", *spell_costs(grid.costs))


def _flow_entry(document: Document, name: str) -> Entry | None:
    return next((entry for entry in document.root.all("flow") if entry.name == name), None)
