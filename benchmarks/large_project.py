"""What an edit and opening a file cost in a project of 5,000 files, beside one of 500. Needs a display."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

import resources
from app.launch import Launcher, make_application, settle
from app.window import Window
from engine.ogt.spelling import block, new_file
from engine.project.session import AWAKE_SECONDS
from engine.project.starters import copy_of_demo
from engine.project.validation import Validation

SIZES = 500, 5000
ROUNDS = 9
IDLE_SECONDS = 6


def write_project(folder: Path, files: int) -> list[Path]:
    """The demo, with a behaviour for every ten files, a stage for every hundred, and sounds for the rest."""
    project = copy_of_demo(resources.DEMO, folder)
    guard, sound = ((project / "assets" / name).read_text() for name in ("ai/guard.ogt", "audio/hit.ogt"))
    behaviours = [project / f"assets/ai/b{number}.ogt" for number in range(files // 10)]
    for path in behaviours:
        path.write_text(guard)
    for number in range(files // 100):
        parts = block("NavAgent"), block("Perception")
        agents = [
            block(f'entity "a{at}"', f'behaviour "ai/b{number * 10 + at}.ogt"', *parts) for at in range(10)
        ]
        (project / f"playbench/s{number}.ogt").write_text(new_file("stage", *agents))
    for number in range(files - files // 10 - files // 100):
        (project / f"assets/audio/s{number}.ogt").write_text(sound)
    return behaviours


def cost(window: Window, act: Callable[[], object]) -> float:
    """Processor time until all that follows from it is done, the background's checks included."""
    start = time.process_time()
    act()
    window.session.model(Validation).check()
    window.session.jobs.wait()
    QApplication.processEvents()
    return time.process_time() - start


def idle_cost() -> float:
    """Processor time a second, once the window has gone to sleep."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # `processEvents` leaves these
    loop, starts, asleep = QEventLoop(), list[float](), round(2000 * AWAKE_SECONDS)
    QTimer.singleShot(asleep, lambda: starts.append(time.process_time()))
    QTimer.singleShot(asleep + 1000 * IDLE_SECONDS, loop.quit)
    loop.exec()
    return (time.process_time() - starts[0]) / IDLE_SECONDS


def measure(launcher: Launcher, folder: Path, files: int) -> dict[str, float]:
    behaviours = write_project(folder, files)
    window = launcher.open(folder, "behaviour")
    settle(window)
    session, times = window.session, dict[str, list[float]](opening=[], edit=[])
    for path in behaviours[:ROUNDS]:
        times["opening"].append(cost(window, lambda: session.open(path)))  # noqa: B023
        file = session.project.open(path)
        times["edit"].append(cost(window, lambda: file.set_text("Edit", f"{file.document.text}# more\n")))  # noqa: B023
    settle(window)
    return {name: statistics.median(each) for name, each in times.items()} | {"an idle second": idle_cost()}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=f"{home}/config", XDG_STATE_HOME=f"{home}/state")
        launcher = Launcher(make_application())
        small, large = (measure(launcher, Path(home, str(files)), files) for files in SIZES)
        assert launcher.window
        launcher.window.shut_down()
    for name in small:
        ratio = large[name] / small[name]
        print(f"{name}: {large[name] * 1000:.1f} ms beside {small[name] * 1000:.1f}, {ratio:.1f}×")


if __name__ == "__main__":
    main()
