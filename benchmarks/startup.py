"""Seconds from starting a process to a usable window and to the first tick, beside a bare GL window.

Needs a display. A window counts from its first frame. The cold run compiles every kernel into an empty cache.
"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

import resources

BARE = """
import os
from OpenGL import GL
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication

class View(QOpenGLWidget):
    def paintGL(self):
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)

application = QApplication([])
view = View()
view.frameSwapped.connect(lambda: (print("window", flush=True), os._exit(0)))
view.resize(1600, 960)
view.show()
application.exec()
"""

OURS = """
import os, time
from app.cli import main
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

def watch(application):
    from engine.editor.simulate.model import SimulationModel

    window = next(each for each in application.topLevelWidgets() if each.inherits("QMainWindow"))
    shown, model, longest = [], window.session.model(SimulationModel), 0
    announce = lambda: shown.append(print("window", flush=True))
    window.panel("view").canvas.frameSwapped.connect(announce, Qt.SingleShotConnection)
    while not model.simulation:
        before, was_shown = time.monotonic(), bool(shown)
        application.processEvents()
        longest = max(longest, was_shown * (time.monotonic() - before))
        time.sleep(0.005)
    model.step()
    print("tick", flush=True)
    print("stall", longest, flush=True)
    os._exit(0)

QApplication.exec = watch
main([])
"""

RUNS = 5


def milestones(program: str, **environment: str) -> dict[str, float]:
    """When each line was printed, or the number that it carries."""
    start = time.monotonic()
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as child:
        lines = (line.strip().partition(" ") for line in child.stdout or ())
        return {name: float(number or time.monotonic() - start) for name, _, number in lines}


def command_seconds(*words: object, **environment: str) -> float:
    start = time.monotonic()
    command = [sys.executable, "-c", "from app.cli import main; main()", *map(str, words)]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    return time.monotonic() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        private = {f"XDG_{name}_HOME": f"{home}/{name}" for name in ("CONFIG", "DATA", "STATE")}
        private["PLAYBENCH_KERNEL_CACHE"] = f"{home}/kernels"
        private["PYTHONDONTWRITEBYTECODE"] = ""
        cold = milestones(OURS, **private)
        pairs = [(milestones(BARE), milestones(OURS, **private)) for _ in range(RUNS)]
        commands = ("check", resources.DEMO), ("run", resources.DEMO_STAGE, "--ticks", 60, "--out", home)
        rounds = [[command_seconds(*words, **private) for words in commands] for _ in range(RUNS)]
    check, run = map(median, zip(*rounds, strict=True))
    print(f"check: {check:.2f} s; run of 60 ticks: {run:.2f} s, {run / check:.2f}×")
    bare = median(peer["window"] for peer, _ in pairs)
    warm = {name: median(ours[name] for _, ours in pairs) for name in cold}
    print(f"bare PySide6 and OpenGL window: {bare:.2f} s")
    for name, times in (("cold", cold), ("warm", warm)):
        print(
            f"{name}: window {times['window']:.2f} s ({times['window'] / bare:.2f}× bare), "
            f"first tick {times['tick']:.1f} s, longest pause of the window between {times['stall']:.2f} s"
        )


if __name__ == "__main__":
    main()
