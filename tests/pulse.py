"""A private PulseAudio server whose null sink stands in for speakers, so that real output can be recorded.

Import the `null_sink` fixture into a test module. PortAudio reaches the server through ALSA's pulse plugin,
which a private ALSA configuration makes the only device.
"""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from engine.arrays import Array
from engine.audio import device

_SINK = "desk"
_PATIENCE_SECONDS = 20


class Recording:
    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def samples(self) -> Array:
        """All that has reached the sink so far, as float32 [frames, 2]."""
        return np.fromfile(self._path, "<f4", self._path.stat().st_size // 8 * 2).reshape(-1, 2)


class NullSink:
    def __init__(self, folder: Path) -> None:
        self._folder, self.rate = folder, 0
        self._server: subprocess.Popen[bytes] | None = None
        socket = folder / "socket"
        (folder / "alsa.conf").write_text(f'pcm.default {{ type pulse server "unix:{socket}" }}\n')
        self.environment = {
            "PULSE_SERVER": f"unix:{socket}",
            "PULSE_COOKIE": str(folder / "cookie"),
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        }

    def start(self, rate: int = 48_000) -> None:
        socket, self.rate = self._folder / "socket", rate
        modules = [
            f"module-null-sink sink_name={_SINK} rate={rate} format=float32le channels=2 norewinds=1",
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self._folder))
        self._server = subprocess.Popen(
            [*command, *(f"--load={module}" for module in modules)],
            env=os.environ | private,
            stderr=subprocess.DEVNULL,
        )
        wait_until(socket.exists)

    def stop(self) -> None:
        """As if the speakers were unplugged."""
        if self._server:
            self._server.terminate()
            self._server.wait()
            self._server = None

    @contextmanager
    def record(self) -> Iterator[Recording]:
        path = self._folder / "recording.raw"
        shape = ["--format=float32le", f"--rate={self.rate}", "--channels=2", "--latency-msec=20"]
        with path.open("wb") as file:
            recorder = subprocess.Popen(["parec", "-d", f"{_SINK}.monitor", *shape], stdout=file)
        try:
            wait_until(lambda: path.stat().st_size > 0)
            yield Recording(path)
        finally:
            recorder.terminate()
            recorder.wait()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


@contextmanager
def private_sink() -> Iterator[NullSink]:
    """While it lasts, this process and its children have that one sound device."""
    with tempfile.TemporaryDirectory() as folder:  # a short path, as a socket's must be
        sink = NullSink(Path(folder))
        with mock.patch.dict(os.environ, sink.environment):
            try:
                sink.start()
                device.rescan()
                yield sink
            finally:
                sink.stop()


@pytest.fixture
def null_sink() -> Iterator[NullSink]:
    if not (shutil.which("pulseaudio") and shutil.which("parec")):
        pytest.skip("PulseAudio is not installed")
    with private_sink() as sink:
        yield sink
