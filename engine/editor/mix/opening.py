"""Brings to the front the panel that edits a sound, when one is opened."""

from pathlib import Path

from engine.audio.synth.layer_reader import LAYER_KEYS
from engine.project.session import Session
from engine.view.ids import PanelId

_PANELS: dict[str, PanelId] = {"sound": "waveform", "sfx": "presets"}


class Opening:
    """It waits for the next frame, by when the window stands and has changed to the Mix workspace."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._opened = session.last_opened(*_PANELS)
        session.opened.connect(self._on_opened)
        session.frame.connect(self._on_frame)

    def _on_opened(self, path: Path) -> None:
        self._opened = path

    def _on_frame(self) -> None:
        path, self._opened = self._opened, None
        if path and (panel := _PANELS.get(self._session.project.kind(path))):
            self._session.show_panel(panel)
            file = self._session.project.open_files.get(path)
            if file and file.document.root.all(*LAYER_KEYS):
                self._session.show_panel("layers")
