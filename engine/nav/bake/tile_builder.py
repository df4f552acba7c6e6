"""Runs the steps on windows of a level, with buffers that grow as needed, on several threads."""

import os
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from engine.arrays import Array
from engine.nav.bake.binning import sort_into_blocks
from engine.nav.bake.buffers import POINT, BakeBuffers, BakeConfig
from engine.nav.bake.lattice import Lattice, TileBlock
from engine.nav.bake.pipeline import bake_window
from engine.nav.bake.stamps import NO_STAMPS, Stamps
from engine.ogt.problems import Refused
from engine.progress import Progress

MAX_WINDOW_SPANS = 16_000_000
MAX_BLOCK_MEMBERS = 100_000_000

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class SortedLevel:
    """A level's triangles, listed by the blocks that they come near. It never changes."""

    file: str
    lattice: Lattice
    triangles: Array
    members: Array
    first_members: Array
    areas: Stamps

    @classmethod
    def of(cls, triangles: Array, lattice: Lattice, file: str, areas: Stamps = NO_STAMPS) -> "SortedLevel":
        side = lattice.block_tiles * lattice.settings.tile_size
        arguments = BakeConfig.of(lattice), triangles, side, lattice.border
        counts = np.zeros(lattice.blocks[::-1], "i8")
        sort_into_blocks(*arguments, counts, np.empty(0, "u4"))
        firsts = np.concatenate([[0], np.cumsum(counts)])
        if firsts[-1] > MAX_BLOCK_MEMBERS:
            raise _too_dense(file, "Too many large triangles overlap")
        members = np.empty(firsts[-1], "u4")
        sort_into_blocks(*arguments, firsts[:-1].reshape(counts.shape).copy(), members)
        return cls(file, lattice, triangles, members, firsts, areas)

    def near(self, window: TileBlock) -> Array:
        """The indices of the triangles that may touch a window."""
        firsts = self.first_members
        lists = [self.members[firsts[block] : firsts[block + 1]] for block in self.lattice.blocks_of(window)]
        if len(lists) == 1:
            return lists[0]
        merged = np.sort(np.concatenate(lists))
        return merged[np.diff(merged, prepend=-1) != 0]  # several times as fast as `np.unique`


class TileBuilder:
    """Bakes one window at a time. Each thread needs its own."""

    def __init__(self, level: SortedLevel) -> None:
        self.level = level
        self._buffers: BakeBuffers | None = None

    def bake(self, window: TileBlock, obstacles: Stamps = NO_STAMPS) -> BakeBuffers:
        """Every step of a window, valid until the next call."""
        level = self.level
        room = 3 * window.width * window.depth + 4096
        while True:
            if self._buffers is None or len(self._buffers.spans) < room:
                self._buffers = BakeBuffers.sized(level.lattice, room + room // 4)
            if bake_window(
                self._buffers, window, level.triangles, level.near(window), level.areas, obstacles
            ):
                return self._buffers
            room = 2 * len(self._buffers.spans)
            if room > MAX_WINDOW_SPANS:
                raise _too_dense(level.file, "Too many surfaces lie above one another")

    def outlines(self, window: TileBlock, obstacles: Stamps = NO_STAMPS) -> dict[int, bytes]:
        """The `POINT` records of each tile."""
        buffers, tiles = self.bake(window, obstacles), self.level.lattice.tiles_of(window)
        ends = buffers.tile_ends["point"][: len(tiles)].astype(int) * POINT.itemsize
        memory, spans = buffers.points.view("u1"), pairwise([0, *ends.tolist()])
        return {tile: memory[first:end].tobytes() for tile, (first, end) in zip(tiles, spans, strict=True)}


def map_windows(
    level: SortedLevel,
    windows: Sequence[TileBlock],
    job: Callable[[TileBuilder, TileBlock], Result],
    progress: Progress | None = None,
    threads: int | None = None,
) -> list[Result]:
    """Run `job` on each window, on a thread per core unless told. Progress comes on the caller's thread."""
    progress = progress or Progress()
    waiting: queue.SimpleQueue[int] = queue.SimpleQueue()
    for index in range(len(windows)):
        waiting.put(index)
    results: dict[int, Result] = {}
    helpers = max(0, min(threads or os.cpu_count() or 1, len(windows)) - 1)
    stopped = False

    def work(reports: bool) -> None:
        builder = TileBuilder(level)
        while not stopped:
            if reports:
                progress.report(len(results) / max(len(windows), 1), "Baking")
            try:
                index = waiting.get_nowait()
            except queue.Empty:
                return
            results[index] = job(builder, windows[index])

    with ThreadPoolExecutor(max(helpers, 1), "bake") as pool:
        helping = [pool.submit(work, False) for _ in range(helpers)]
        try:
            work(True)
        finally:
            stopped = True
        for future in helping:
            future.result()
    return [results[index] for index in range(len(windows))]


def _too_dense(file: str, cause: str) -> Refused:
    fix = "Bake a simpler collision model, or raise `cellSize` and `cellHeight`."
    return Refused.file(file, "too-dense", f"{cause} for the bake to hold.", fix)
