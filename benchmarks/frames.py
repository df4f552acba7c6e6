"""The window's frame time while agents play in the demo's yard, beside a bare GL window. Needs a display."""

import json
import os
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import typer
from PySide6.QtCore import QObject, QSize
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication

import resources
from app.console import JsonFlag
from app.launch import Launcher, make_application, settle
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.templates import Template
from engine.ogt.spelling import block, new_file
from engine.project.starters import copy_of_demo

CROWDS = {"one_ms": 1, "crowd_ms": 200}
SECONDS = 4
ROUNDS = 3
COLOUR_BUFFER = 0x4000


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


class BareView(QOpenGLWidget):
    def paintGL(self) -> None:
        self.context().functions().glClear(COLOUR_BUFFER)


def frame_milliseconds(view: QOpenGLWidget, goes_on: Callable[[], bool]) -> float:
    frames = list[float]()
    connection = view.frameSwapped.connect(lambda: frames.append(time.perf_counter()))
    while goes_on():
        QApplication.processEvents()
    QObject.disconnect(connection)
    return 1000 * statistics.median(b - a for a, b in pairwise(frames))


def bare_milliseconds(size: QSize) -> float:
    view, end = BareView(), time.monotonic() + SECONDS
    view.frameSwapped.connect(view.update)
    view.resize(size)
    view.show()
    milliseconds = frame_milliseconds(view, lambda: time.monotonic() < end)
    view.close()
    return milliseconds


def main(as_json: JsonFlag = False) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=f"{home}/config", XDG_STATE_HOME=f"{home}/state")
        demo = copy_of_demo(resources.DEMO, Path(home, "keep"))
        window = Launcher(make_application()).open(demo, "simulate")
        window.session.preferences.set("sound.muted", True)
        run, project = window.session.model(SimulationModel), window.session.project
        settle(window)
        stages = {
            name: project.create(demo / f"playbench/{name}.ogt", crowd_stage(count)).path
            for name, count in CROWDS.items()
        }
        times = defaultdict[str, list[float]](list)
        for _ in range(ROUNDS):
            times["bare_ms"].append(bare_milliseconds(window.size()))
            for name, stage in stages.items():
                run.chosen.choose(stage)
                settle(window)
                run.play()
                view = window.panel("view").canvas
                times[name].append(frame_milliseconds(view, lambda: run.seconds < SECONDS))
                run.pause()
                settle(window)
        window.shut_down()
    medians = {name: statistics.median(each) for name, each in times.items()}
    lines = (f"{name}: {each:.1f}, {each / medians['bare_ms']:.1f}× bare" for name, each in medians.items())
    print(json.dumps(medians) if as_json else "\n".join(lines))


if __name__ == "__main__":
    typer.run(main)
