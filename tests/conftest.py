"""Fixtures for the whole suite."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import resources
from engine.project.session import Session
from engine.project.starters import copy_of_demo

settings.register_profile(
    "quick", max_examples=50, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def corpus():
    """Real files by other people, where they have been put beside the checkout."""
    if not (SHARED / "corpus").is_dir():
        pytest.skip("there is no corpus beside the checkout")
    return (SHARED / "corpus").resolve()


@pytest.fixture(scope="session")
def display():
    """A private virtual screen: real GL, and no window opens on the desktop."""
    if not shutil.which("Xvfb"):
        return os.environ.get("DISPLAY")
    # The server ends when this process does and its pipe closes. Any sooner, it would take Qt down with it.
    script = "Xvfb -displayfd 1 -screen 0 1920x1200x24 -nolisten tcp -noreset & read _; kill $!"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen(["sh", "-c", script], text=True, **pipes)
    os.dup(server.stdin.fileno())  # outlives `server`
    os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", QT_QPA_PLATFORM="xcb")
    return os.environ["DISPLAY"]


@pytest.fixture(scope="session")
def qapp_args(display):
    return ["playbench"]


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Preferences, logs and recovery journals of a test's own. Compiled kernels stay shared."""
    home = tmp_path_factory.mktemp("home")
    for folder in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{folder}_HOME", str(home / folder.lower()))
    return home


@pytest.fixture(autouse=True)
def released_mouse(request):
    """QTest remembers a button that a test left down, and would hold it through the next test's clicks."""
    yield
    if "qapp" in request.fixturenames:
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest
        from PySide6.QtWidgets import QWidget

        for button in (Qt.LeftButton, Qt.RightButton, Qt.MiddleButton):
            QTest.mouseRelease(QWidget(), button)


@pytest.fixture
def demo(tmp_path):
    """A writable copy of the demo project."""
    return copy_of_demo(resources.DEMO, tmp_path / "keep")


@pytest.fixture
def session(demo):
    opened = Session(demo)
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def themed(qapp):
    from widgets import theme

    theme.apply("dark")


@pytest.fixture
def open_window(qtbot, themed):
    """Opens the real window on a project or a file. `window.session.jobs.wait()` waits for its loading."""
    from app.window import Window

    windows = []

    def open_window(path, workspace=None):
        session = Session(path)
        if file := path.resolve() if path.is_file() else None:
            session.open(file)
        window = Window(session, workspace, file)
        windows.append(window)
        with qtbot.waitExposed(window):
            window.show()
        with qtbot.waitActive(window):
            window.activateWindow()
        return window

    yield open_window
    for window in windows:
        window.shut_down()
        window.close()
        window.deleteLater()


@pytest.fixture(scope="session")
def samples():
    """Small files of our own making, each in a form that is easily misread."""
    return Path(__file__).parent / "samples"
