"""Choosing a sound of the project, and where to export one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from engine.audio.clips.clip import Clip
from engine.editor.mix.waveforms import Waveforms, export_wav
from engine.project.session import Session
from widgets.exporting import ask_where_to_export


def fill_with_sounds(
    menu: QMenu, session: Session, choose: Callable[[Path], object], chosen: Path | None = None
) -> None:
    paths, assets = session.model(Waveforms).paths, session.project.assets
    for path in paths:
        action = menu.addAction(assets.name_of(path).replace("&", "&&"), partial(choose, path))
        action.setCheckable(path == chosen)
        action.setChecked(path == chosen)
    if not paths:
        menu.addAction("The project has no sounds yet").setEnabled(False)


def ask_for_wav(parent: QWidget, session: Session, stem: str, clip: Clip) -> None:
    if path := ask_where_to_export(
        parent, "Export as WAV", session.project.folder / f"{stem}.wav", {".wav": "WAV"}
    ):
        export_wav(session, clip, path)
