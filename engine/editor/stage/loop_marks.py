"""Loops that were marked in the waveform editor and that no file holds yet."""

from pathlib import Path

from engine.project.session import Session


class LoopMarks:
    """They outlive the session, and a new source or stem of the sound starts with them."""

    def __init__(self, session: Session) -> None:
        self._project = session.project
        self._marks = session.view_state.keep("loops", dict[str, dict[str, float]], lambda: self._marks) or {}
        session.project.moved.connect(self._follow_move)

    def of(self, sound: Path | None) -> dict[str, float]:
        """`loopStart` and `loopEnd`, or nothing."""
        return self._marks.get(self._project.assets.name_of(sound), {}) if sound else {}

    def set(self, sound: Path, fields: dict[str, float]) -> None:
        name = self._project.assets.name_of(sound)
        self._marks.pop(name, None)
        self._marks |= {name: fields} if fields else {}

    def _follow_move(self, old: Path, new: Path) -> None:
        if fields := self.of(old):
            self.set(new, fields)
