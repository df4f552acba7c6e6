"""The sounds that a world can play, by handle."""

from pathlib import Path

from engine.audio.clips.clip import Clip
from engine.audio.clips.loading import load_clip
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report

SILENT = 0
MAX_CLIPS = 1024
MAX_BYTES = 1 << 30
"""Of clips that are whole in memory. Streamed ones do not count."""


class SoundBank:
    """Handles count up from 1 in the order of loading. Several worlds may share one bank."""

    def __init__(self, assets: Assets | None = None) -> None:
        self.assets = assets
        self.problems = Report()
        self.clips: dict[int, Clip] = {}
        self.handles: dict[Path, int] = {}

    def load(self, path: Path | None) -> int:
        """A file's handle. One that cannot play is listed in `problems`, and its handle is `SILENT`."""
        if path is None:
            return SILENT
        if path not in self.handles:
            found = Report()
            try:
                self.handles[path] = self.add(
                    load_clip(path, self.assets or Assets.around(path), found), path
                )
            except Refused as refusal:
                self.handles[path] = SILENT
                found += refusal.problems
            self.problems += dict.fromkeys(found)
        return self.handles[path]

    def add(self, clip: Clip, path: Path | None = None) -> int:
        """Raises `Refused`, and adds nothing, past the limits."""
        resident = sum(held.resident_bytes for held in (*self.clips.values(), clip))
        if len(self.clips) >= MAX_CLIPS or resident > MAX_BYTES:
            message = f"A stage holds at most {MAX_CLIPS} sounds and {MAX_BYTES >> 20} MiB of samples."
            raise Refused.file(path or clip.name, "too-large", message, "Use fewer, or stream the long ones.")
        self.clips[len(self.clips) + 1] = clip
        return len(self.clips)

    def clip(self, handle: int) -> Clip | None:
        return self.clips.get(handle)

    def find(self, stem: str) -> int:
        """The first sound whose file has this stem: `door` for audio/door.mp3."""
        return next((handle for handle, clip in self.clips.items() if clip.name == stem), SILENT)
