"""Keeps in memory the samples that a mixer's playheads are near, and frees the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Array, Table
from engine.audio.clips.clip import Clip
from engine.audio.playhead import FRACTION_BITS

BEHIND_SECONDS = 0.5
AHEAD_SECONDS = 4.0


@dataclass(eq=False)
class _Pages:
    """A whole clip is one page. A streamed one has a page for each chunk, and always keeps its first."""

    clip: Clip
    addresses: Array
    held: dict[int, Array] = field(default_factory=dict)

    @property
    def page_frames(self) -> int:
        return self.clip.chunk_frames or self.clip.frames

    def load(self, page: int) -> None:
        self.held[page] = self.clip.read(page * self.page_frames, (page + 1) * self.page_frames)
        self.addresses[page] = self.held[page].ctypes.data

    def unload(self, page: int) -> Array:
        self.addresses[page] = 0
        return self.held.pop(page)

    def near(self, playheads: Table) -> Iterator[int]:
        """The pages that playheads are in or are coming to, round their loops."""
        mine = playheads[playheads["pages"] == self.addresses.ctypes.data]
        frame = mine["cursor"] >> FRACTION_BITS
        start, end = mine["loop_start"], np.where(mine["loop_end"] > 0, mine["loop_end"], self.clip.frames)
        ahead = frame + (AHEAD_SECONDS * mine["speed"]).astype(np.int64)
        wraps = (mine["loop_end"] > 0) & (ahead >= end)
        behind = np.maximum(frame - int(BEHIND_SECONDS * self.clip.rate), 0)
        firsts = np.concatenate([behind, start[wraps]])
        lasts = np.concatenate([np.minimum(ahead, end - 1), np.minimum(start + ahead - end, end - 1)[wraps]])
        spans = zip((firsts // self.page_frames).tolist(), (lasts // self.page_frames).tolist(), strict=True)
        for first, last in set(spans):
            yield from range(first, min(last + 1, len(self.addresses)))


class StreamCache:
    """The mixer may be reading on another thread, so nothing is freed until its present render is over."""

    def __init__(self, state: Table) -> None:
        self._state = state
        self._clips: dict[Clip, _Pages] = {}
        self._retired: list[tuple[int, object]] = []

    @property
    def resident_bytes(self) -> int:
        return sum(page.nbytes for pages in self._clips.values() for page in pages.held.values())

    def describe(self, clip: Clip) -> tuple[int, int, int, int]:
        """A clip as a row of `PAGED_SOUND`."""
        if not clip.frames:
            return 0, 0, 1, 1
        if clip not in self._clips:
            self._clips[clip] = _Pages(clip, np.zeros(clip.chunks or 1, np.int64))
            self._clips[clip].load(0)
        pages = self._clips[clip]
        return pages.addresses.ctypes.data, clip.frames, pages.page_frames, clip.channels

    def has_work(self, named: set[Clip]) -> bool:
        return bool(self._retired) or any(clip.chunks or clip not in named for clip in self._clips)

    def serve(self, named: set[Clip], playheads: Iterable[Table], is_complete: bool) -> None:
        """Load what the playheads need. If they are all there are, drop what neither they nor `named` do."""
        tables = list(playheads)
        for clip, pages in list(self._clips.items()):
            if clip in named and not clip.chunks:
                continue
            wanted = {page for table in tables for page in pages.near(table)}
            for page in sorted(wanted - pages.held.keys()):
                pages.load(page)
            if is_complete and not wanted and clip not in named:
                self._retire(self._clips.pop(clip))
            elif is_complete:
                for page in pages.held.keys() - wanted - {0}:
                    self._retire(pages.unload(page))
        renders = self._renders
        self._retired = [entry for entry in self._retired if entry[0] == renders and renders % 2]

    @property
    def _renders(self) -> int:
        return int(self._state[0]["renders"])

    def _retire(self, memory: object) -> None:
        self._retired.append((self._renders, memory))
