"""The sound device. This is the one file that knows PortAudio, which it loads only when asked for sound."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

from engine.arrays import Table
from engine.audio.components import RATE
from engine.audio.mixer.callback import CONTEXT, callback_address

BUFFER_SIZES = (128, 256, 512, 1024, 2048, 4096)
DEFAULT_BUFFER = 512

_BUFFERS_AHEAD = 4

_lock = threading.RLock()
"""PortAudio must not be asked anything while it starts again."""
_open_streams: set["Stream"] = set()


class NoDevice(Exception):
    """Sound cannot be played; the text says why, for the user."""


def output_devices() -> list[str]:
    """The names of the devices that can play. With none, `first_device` says why."""
    try:
        return _device_names()
    except NoDevice:
        return []


def first_device() -> str:
    """Raises `NoDevice`."""
    if names := _device_names():
        return names[0]
    raise NoDevice("there is no sound device")


def _device_names() -> list[str]:
    with _portaudio() as portaudio:
        devices = portaudio.query_devices()
    return list(dict.fromkeys(device["name"] for device in devices if device["max_output_channels"]))


def rescan() -> None:
    """Look for devices again, unless a stream is open: PortAudio lists them only as it starts.

    Raises `NoDevice`.
    """
    with _portaudio() as portaudio:
        if not _open_streams:
            if portaudio._initialized:
                portaudio._terminate()
            portaudio._initialize()


@contextmanager
def _portaudio() -> Iterator[ModuleType]:
    """The library, for this thread alone. Its failures raise `NoDevice`."""
    with _lock:
        try:
            import sounddevice
        except OSError as error:
            raise NoDevice("PortAudio is not installed (on Debian it is libportaudio2)") from error
        except Exception as error:  # it starts as it is imported, so its own error cannot be named here
            raise NoDevice(f"the system's sound settings cannot be used ({error.args[0]})") from error
        try:
            yield sounddevice
        except sounddevice.PortAudioError as error:
            raise NoDevice(f"the sound system refused ({error.args[0]})") from error


class Stream:
    """An open device. Once started, it calls a mixer's kernel from its own thread, with no GIL."""

    def __init__(self, device: str | None, buffer: int) -> None:
        """Raises `NoDevice`. The rate is 48 kHz if the device takes it, and else the device's own."""
        self._context, self._stereo = np.zeros(1, CONTEXT), np.zeros(2 * buffer, np.float32)
        with _portaudio() as self._portaudio:
            info = self._find(device)
            self._channels = min(info["max_output_channels"], 2)
            try:
                self._stream = self._open(info["index"], RATE, buffer)
            except self._portaudio.PortAudioError:
                self._stream = self._open(info["index"], info["default_samplerate"], buffer)
            _open_streams.add(self)
        self.name: str = info["name"]
        self.rate = round(self._stream.samplerate)
        self.latency = float(self._stream.latency)

    def _find(self, name: str | None) -> dict[str, Any]:
        default = self._portaudio.default.device["output"]
        for info in self._portaudio.query_devices():
            if info["max_output_channels"] and (info["name"] == name if name else info["index"] == default):
                return dict(info)
        raise NoDevice(f"there is no sound device called {name}" if name else "there is no sound device")

    def _open(self, index: int, rate: float, buffer: int) -> Any:
        # The public classes wrap their callback in Python, which would starve whenever the GIL is held.
        cast = self._portaudio._ffi.cast
        return self._portaudio._StreamBase(
            "output",
            samplerate=rate,
            blocksize=buffer,
            device=index,
            channels=self._channels,
            dtype="float32",
            latency=_BUFFERS_AHEAD * buffer / rate,
            callback=cast("PaStreamCallback*", callback_address()),
            userdata=cast("void*", self._context.ctypes.data),
            wrap_callback=None,
        )

    def start(self, render: tuple[int, int], order: Table) -> None:
        """Play what a mixer's `call()` renders for its `order`. Raises `NoDevice`."""
        self._render = render
        stereo = self._stereo.ctypes.data if self._channels == 1 else 0
        self._context[0] = *render, order.ctypes.data, stereo, 0, 0
        with _portaudio():
            self._stream.start()

    @property
    def blocks(self) -> int:
        """How many it has asked for. A device that has failed asks for no more."""
        return int(self._context[0]["blocks"])

    @property
    def underruns(self) -> int:
        return int(self._context[0]["underruns"])

    def close(self) -> None:
        self._stream.close(ignore_errors=True)
        _open_streams.discard(self)
