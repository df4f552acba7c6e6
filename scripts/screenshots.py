"""Takes the manual's pictures from the real window. It needs a screen of at least 1600 × 1000."""

import os
import tempfile
from pathlib import Path

from PIL import Image

import resources
from app.launch import Launcher, make_application, settle
from app.window import Window
from engine.editor.navmesh.questions import END, START, PathTest, WhyNotHere
from engine.editor.simulate.layers.places import PlacesLayer
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.sweeps import Sweeps
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.editor.viewport.model import ViewModel
from engine.project.starters import copy_of_demo
from engine.sim.tuning.question import Goal

IMAGES = Path(__file__).parents[1] / "docs" / "images"
CHASE_TICK = 640
"""The guard has just followed the hero onto the stairs."""
IN_THE_CRYPT, ON_THE_TOWER, BESIDE_THE_CART = (21, -2.4, 9), (3.6, 3, 1), (2, 0, 8.4)


def save(window: Window, name: str) -> None:
    window.session.model(ViewModel).frame_all()
    settle(window)
    path = IMAGES / f"{name}.png"
    window.grab().save(str(path))
    Image.open(path).convert("RGB").save(path, optimize=True)


def solve_for_sight(window: Window) -> None:
    """The tour's question, answered."""
    session, sweeps = window.session, window.session.model(Sweeps)
    window.show_workspace("simulate")
    session.model(StageEditor).select(StageItem(ENTITY, "guard"))
    sweeps.asked.change(outcome="by 45 command strike")
    sweeps.sweep_number("guard.Perception.sight")
    sweeps.start(Goal.SOLVE)
    session.jobs.wait()
    assert sweeps.picked
    sweeps.open_point(sweeps.picked)
    session.jobs.wait()
    session.model(PlacesLayer).wanted.set(True)
    settle(window)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=f"{home}/config", XDG_STATE_HOME=f"{home}/state")
        demo = copy_of_demo(resources.DEMO, Path(home, "keep"))
        window = Launcher(make_application()).open(demo, "simulate")
        settle(window)
        run = window.session.model(SimulationModel)
        run.step(CHASE_TICK)
        save(window, "simulate")
        window.session.selection.pick_entity("imp")
        window.session.open(demo / "assets/ai/imp.ogt")
        save(window, "behaviour")
        window.session.open(demo / "assets/nav/keep.ogt")
        settle(window)
        window.session.model(PathTest).place(START, IN_THE_CRYPT)
        window.session.model(PathTest).place(END, ON_THE_TOWER)
        window.session.model(WhyNotHere).place(BESIDE_THE_CART)
        save(window, "navmesh")
        solve_for_sight(window)
        save(window, "tuning")
        run.show_source(None)
        window.session.open(demo / "assets/audio/alarm.wav")
        window.show_workspace("mix")
        settle(window)
        run.play()
        save(window, "mix")
        window.shut_down()


if __name__ == "__main__":
    main()
