from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.importing import takes_among
from engine.ogt.spelling import new_file
from tests.engine.editor.mix.studio import open_studio
from tests.engine.project.test_sound_import import files_in, write_sound
from tests.widgets.mix.mouse import LEFT, click
from widgets.mix.browser import SoundBrowser
from widgets.mix.clip_panel import ClipPanel


def test_takes_dropped_on_an_empty_project_become_an_event_in_one_step(tmp_path, show):
    (folder := tmp_path / "game").mkdir()
    (folder / "project.ogt").write_text(new_file("project", 'engine "0.1.0"'))
    session, dragged = open_studio(folder), QMimeData()
    names = ["Step 1.flac", "Step 2.flac", "Step 10.flac", "hello.mp3"]
    files = [write_sound(tmp_path / "pack" / name, 300 + at) for at, name in enumerate(names)]
    dragged.setUrls([QUrl.fromLocalFile(file) for file in files])
    browser = show(SoundBrowser(session))
    browser.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dragged, LEFT, Qt.KeyboardModifier(0)))
    session.jobs.wait()
    (event,) = session.model(MixEditor).mix.events
    assert [take.path.name for take in event.takes] == ["Step 1.wav", "Step 2.wav", "Step 10.wav"]
    assert len(browser.list.source.rows) == 4 and len(session.project.history.done) == 1
    session.project.undo()
    assert files_in(folder) == {"project.ogt"}

    theme = write_sound(folder / "assets/theme.ogg")
    session.project.follow_disk(session.project.survey_disk())
    panel, editor = show(ClipPanel(session)), session.model(ClipEditor)
    editor.choose(theme)
    session.jobs.wait()
    assert panel.mend.isVisible() and "WAV" in panel.refusal.text()
    click(panel.mend)
    session.jobs.wait()
    assert editor.path == theme.with_suffix(".wav") and not panel.mend.isVisible()
    session.close()


def test_takes_are_told_by_their_names():
    names = ["hit_a", "hit_b", "gun (1)", "gun (2)", "doorA", "doorB", "cat", "car", "a/x1", "b/x2"]
    groups = takes_among([Path(f"{name}.wav") for name in names])
    assert sorted(" ".join(path.stem for path in group) for group in groups) == [
        "doorA doorB",
        "gun (1) gun (2)",
        "hit_a hit_b",
    ]
