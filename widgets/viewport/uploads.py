"""Batches as they stand on the GPU, kept for as long as a layer keeps them."""

from weakref import WeakKeyDictionary

import numpy as np
from OpenGL import GL

from engine.view.camera import Lens
from engine.view.drawing import Geometry, Shapes
from engine.view.tiles import ITEMS_PER_TILE, Tiles
from widgets.viewport import vertices
from widgets.viewport.gpu import Buffer

_PRIMITIVES = {1: GL.GL_POINTS, 2: GL.GL_LINES, 3: GL.GL_TRIANGLES}


class Upload:
    def __init__(self, batch: Geometry) -> None:
        self._tiles: Tiles | None = None
        self._is_instanced = isinstance(batch, Shapes)
        if isinstance(batch, Shapes):
            corners, instances = vertices.corners_of(batch.shape), vertices.instances_of(batch)
            self._items, self._corners = len(instances), len(corners)
            self.buffer = Buffer(corners, instances)
            return
        items = vertices.vertices_of(batch)
        self._items, self._corners = items.shape
        if self._items > 4 * ITEMS_PER_TILE:
            self._tiles = Tiles.of(items["position"])
            items = items.view(np.uint8)[self._tiles.order].view(items.dtype)  # bytes are gathered faster
        self.buffer = Buffer(items.ravel())

    def draw(self, lens: Lens, cut: float | None) -> int:
        """Draw what may be in sight, and say how many items that was."""
        if self._is_instanced:
            self.buffer.draw_copies(self._corners, self._items)
            return self._items
        starts, counts = self._tiles.in_sight(lens, cut) if self._tiles else np.array([[0], [self._items]])
        self.buffer.draw(_PRIMITIVES[self._corners], starts * self._corners, counts * self._corners)
        return int(counts.sum())


class Uploads:
    def __init__(self) -> None:
        self.count = 0
        """How many batches have been sent to the GPU so far."""
        self._by_batch: WeakKeyDictionary[Geometry, Upload] = WeakKeyDictionary()
        self._held: set[Upload] = set()

    def of(self, batch: Geometry) -> Upload:
        if batch not in self._by_batch:
            self._by_batch[batch] = Upload(batch)
            self._held.add(self._by_batch[batch])
            self.count += 1
        return self._by_batch[batch]

    def forget(self) -> None:
        """Have everything uploaded again, as after a change of colours."""
        self._by_batch.clear()

    def sweep(self) -> None:
        """Free the buffers of batches that nobody holds any more."""
        wanted = set(self._by_batch.values())
        for upload in self._held - wanted:
            upload.buffer.free()
        self._held = wanted
