from pathlib import Path
from typing import NamedTuple

from engine.editor.resume import Resume
from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.project.view_state import ViewState
from engine.view.camera import Mode


class Look(NamedTuple):
    file: Path
    mode: Mode


def test_a_state_comes_back_for_its_own_project_and_type_only(tmp_path):
    look, first = Look(tmp_path / "é.ogt", Mode.FLY), ViewState(tmp_path)
    assert first.keep("look", Look, lambda: look) is None
    first.flush()
    idle = ViewState(tmp_path)
    assert idle.keep("look", Look, lambda: None) == look
    idle.flush()
    assert ViewState(tmp_path).keep("look", Look, lambda: None) == look
    assert ViewState(tmp_path).keep("look", dict[str, int], lambda: None) is None
    assert ViewState(tmp_path / "other").keep("look", Look, lambda: None) is None


def test_a_project_reopens_with_its_stage_selection_and_camera(demo):
    def reopen():
        session = Session(demo)
        session.model(Resume)
        view = session.model(ViewModel).start()
        session.jobs.wait()
        return session, view.camera

    stage, imp = demo / "playbench/second.ogt", demo / "assets/ai/imp.ogt"
    stage.write_bytes((demo / "playbench/keep.ogt").read_bytes())
    session, camera = reopen()
    session.open(stage)
    session.open(imp)
    session.jobs.wait()
    items = StageItem(ENTITY, "hero"), StageItem(ENTITY, "runt")
    session.model(StageEditor).select(*items)
    camera.turn(40, 10)
    camera.zoom(0.5, (1, 0, 2))
    session.close()
    later, later_camera = reopen()
    assert later.model(StageEditor).selected == items
    assert (later.model(ChosenStage).path, later.selection.file, later.selection.entity) == (
        stage,
        imp,
        "runt",
    )
    assert later_camera.lens == camera.lens
    later.close()
