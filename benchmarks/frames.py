"""The window's frame time while a crowd plays in the demo's yard. Needs a display."""

import os
import random
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtWidgets import QApplication

import resources
from app.launch import Launcher, make_application, settle
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.templates import Template
from engine.ogt.spelling import block, new_file
from engine.project.starters import copy_of_demo

CROWDS = (1, 200)
SECONDS = 4


def crowd_stage(count: int) -> str:
    chance = random.Random(1)
    parts = (
        'behaviour "ai/guard.ogt"',
        block("NavAgent", "speed 2"),
        block("Steering", "separation 1"),
        block("Perception"),
    )
    places = [(chance.uniform(-10, 8), 0, chance.uniform(-7, 6)) for _ in range(count)]
    guards = [
        Template("guard", parts).text(f"guard{number}", place, flat=False)
        for number, place in enumerate(places)
    ]
    return new_file("stage", 'navmesh "nav/keep.ogt"', *guards)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=f"{home}/config", XDG_STATE_HOME=f"{home}/state")
        demo = copy_of_demo(resources.DEMO, Path(home, "keep"))
        window = Launcher(make_application()).open(demo, "simulate")
        window.session.preferences.set("sound.muted", True)
        run, frames, medians = window.session.model(SimulationModel), list[float](), []
        window.panel("view").canvas.frameSwapped.connect(lambda: frames.append(time.perf_counter()))
        for count in CROWDS:
            run.chosen.choose(
                window.session.project.create(demo / "playbench/crowd.ogt", crowd_stage(count)).path
            )
            settle(window)
            run.play()
            frames.clear()
            while run.seconds < SECONDS:
                QApplication.processEvents()
            medians.append(statistics.median(b - a for a, b in pairwise(frames)))
            print(f"{count} agents: {medians[-1] * 1000:.0f} ms a frame, {medians[-1] / medians[0]:.1f}×")
        window.shut_down()


if __name__ == "__main__":
    main()
