"""Batches as they stand on the GPU, kept for as long as a layer keeps them."""

from collections import defaultdict
from weakref import WeakKeyDictionary

import numpy as np
from OpenGL import GL

from engine.arrays import Table
from engine.view.camera import Lens
from engine.view.drawing import Geometry, Shape, Shapes, Skinned, SkinnedShape, Triangles
from engine.view.tiles import ITEMS_PER_TILE, Tiles
from widgets.viewport import vertices
from widgets.viewport.gpu import Buffer, Picture

_PRIMITIVES = {1: GL.GL_POINTS, 2: GL.GL_LINES, 3: GL.GL_TRIANGLES}
_FEWEST_TILED = 16 * ITEMS_PER_TILE
_UNSEEN_PIXELS = 0.6
"""An outline that strays less than this from the true one differs only as rounding does."""


def _layout_of(batch: Geometry) -> object:
    """Batches of one layout can take each other's place in an upload."""
    if isinstance(batch, Triangles) and batch.texture:
        return Picture
    return batch.shape if isinstance(batch, Shapes | Skinned) else type(batch)


def _corners_to_draw(shape: Shape | SkinnedShape, copies: Table, lens: Lens, pixel_ratio: float) -> range:
    """Those of the coarsest detail that looks true on the copy that is largest on the screen."""
    start = 0
    if isinstance(shape, Shape) and shape.coarser:
        metres = np.maximum(np.abs(lens.metres_per_pixel(copies["position"])), 1e-9)
        pixels = (np.abs(copies["scale"]) / metres[:, None]).max(initial=0) * pixel_ratio
        while shape.coarser and shape.coarser.error * pixels < _UNSEEN_PIXELS:
            start, shape = start + 3 * len(shape.corners), shape.coarser
    return range(start, start + 3 * len(shape.corners))


class Upload:
    """The buffers of one layout. A shape is sent once, and only its copies change."""

    def __init__(self, batch: Geometry) -> None:
        self.layout = _layout_of(batch)
        self._tiles: Tiles | None = None
        self._picture = Picture() if self.layout is Picture else None
        self._items = self._corners = 0
        self._instances = np.zeros(0, vertices.INSTANCE)
        self.buffer = Buffer(
            vertices.corners_of(batch.shape) if isinstance(batch, Shapes | Skinned) else None
        )

    def fill(self, batch: Geometry) -> None:
        if isinstance(batch, Skinned):
            self._items = len(batch.palettes)
            self.buffer.fill_texture(np.ascontiguousarray(batch.palettes, np.float32))
        elif isinstance(batch, Shapes):
            self._instances = vertices.instances_of(batch)
            self._items = len(self._instances)
            self.buffer.fill(self._instances)
        else:
            if self._picture and isinstance(batch, Triangles) and batch.texture:
                self._picture.fill(batch.texture)
            items = vertices.vertices_of(batch)
            self._items, self._corners = items.shape
            keeps_order = self._items < _FEWEST_TILED or (isinstance(batch, Triangles) and batch.merged)
            self._tiles = None if keeps_order else Tiles.of(items["position"])
            if self._tiles:
                items = items.view(np.uint8)[self._tiles.order].view(items.dtype)  # bytes are gathered faster
            self.buffer.fill(items.ravel())

    def draw(self, lens: Lens, pixel_ratio: float, cut: float | None) -> int:
        """Draw what may be in sight, and say how many points, lines or triangles that was."""
        if isinstance(self.layout, Shape | SkinnedShape):
            corners = _corners_to_draw(self.layout, self._instances, lens, pixel_ratio)
            self.buffer.draw_copies(corners, self._items)
            return len(corners) // 3 * self._items
        if self._picture:
            self._picture.bind()
        runs = np.transpose(self._tiles.in_sight(lens, cut)).tolist() if self._tiles else [(0, self._items)]
        each = self._corners
        self.buffer.draw(_PRIMITIVES[each], [(start * each, count * each) for start, count in runs])
        return sum(count for _, count in runs)

    def free(self) -> None:
        self.buffer.free()
        if self._picture:
            self._picture.free()


class Uploads:
    def __init__(self) -> None:
        self.count = 0
        """How many batches have been sent to the GPU so far."""
        self._by_batch: WeakKeyDictionary[Geometry, Upload] = WeakKeyDictionary()
        self._held: set[Upload] = set()
        self._spare: defaultdict[object, list[Upload]] = defaultdict(list)

    def of(self, batch: Geometry) -> Upload:
        if batch not in self._by_batch:
            spare = self._spare[_layout_of(batch)]
            upload = self._by_batch[batch] = spare.pop() if spare else Upload(batch)
            upload.fill(batch)
            self._held.add(upload)
            self.count += 1
        return self._by_batch[batch]

    def forget(self) -> None:
        """Have everything uploaded again, as after a change of colours."""
        self._by_batch.clear()

    def begin_frame(self) -> None:
        """The buffers of batches that nobody holds any more can serve this frame's new ones."""
        wanted = set(self._by_batch.values())
        for upload in self._held - wanted:
            self._spare[upload.layout].append(upload)
        self._held = wanted

    def end_frame(self) -> None:
        """Free those that did not."""
        for uploads in self._spare.values():
            for upload in uploads:
                upload.free()
        self._spare.clear()
