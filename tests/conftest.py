"""Fixtures for the whole suite."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
        yield os.environ.get("DISPLAY")
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-terminate"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", QT_QPA_PLATFORM="xcb")
    # The server leaves with its last client; ending it sooner would kill this process with it.
    yield os.environ["DISPLAY"]


@pytest.fixture(scope="session")
def qapp_args(display):
    return ["playbench"]
