from types import SimpleNamespace

import pytest

from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from tests.engine.sim.projects import make_stage


@pytest.fixture
def studio(tmp_path):
    """A project of a late release, running, with `ai/guard.ogt` open. Behaviours are given by name."""
    sessions = []

    def reopen():
        sessions.append(session := Session(tmp_path))
        session.open(tmp_path / "assets/ai/guard.ogt")
        editor, run, live = map(session.model, (BehaviourModel, SimulationModel, LiveModel))
        session.jobs.wait()

        def entry(text):
            return next(
                e for e in editor.behaviour.document.root.walk() if text in " ".join((e.key, *e.spellings))
            )

        return SimpleNamespace(session=session, editor=editor, run=run, live=live, entry=entry, reopen=reopen)

    def studio(stage='entity "a" { behaviour "ai/guard.ogt" }', **behaviours):
        make_stage(tmp_path, stage, **behaviours)
        (tmp_path / "project.ogt").write_text('type project\nversion 1\n---\nengine "0.9.0"\n')
        return reopen()

    yield studio
    for session in sessions:
        session.close()
