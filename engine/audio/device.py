"""The sound device. This is the one file that knows PortAudio, which it loads only when asked for sound."""

import threading
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from engine.arrays import Table
from engine.audio.components import RATE

BUFFER_SIZES = (128, 256, 512, 1024, 2048, 4096)
DEFAULT_BUFFER = 512

_OUTPUT_UNDERFLOW = 4
_CONTINUE = 0
_BUFFERS_AHEAD = 4
_CONTEXT = np.dtype([("code", "i8"), ("data", "i8"), ("order", "i8"), ("blocks", "i8"), ("underruns", "i8")])

_lock = threading.RLock()
"""PortAudio must not be asked anything while it starts again."""
_open_streams: set["Stream"] = set()


class NoDevice(Exception):
    """Sound cannot be played; the text says why, for the user."""


def output_devices() -> list[str]:
    """The names of the devices that can play stereo. Without PortAudio there are none."""
    try:
        with _lock:
            devices = _portaudio().query_devices()
    except NoDevice:
        return []
    return list(dict.fromkeys(device["name"] for device in devices if device["max_output_channels"] >= 2))


def rescan() -> None:
    """Look for devices again: PortAudio lists them only as it starts. An open stream prevents that."""
    with _lock, suppress(NoDevice):
        portaudio = _portaudio()
        if not _open_streams:
            portaudio._terminate()
            portaudio._initialize()


def _portaudio() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise NoDevice("PortAudio is not installed (on Debian it is libportaudio2)") from error
    return sounddevice


class Stream:
    """An open device. Once started, it calls a mixer's kernel from its own thread, with no GIL."""

    def __init__(self, device: str | None, buffer: int) -> None:
        """Raises `NoDevice`. The rate is 48 kHz if the device takes it, and else the device's own."""
        self._portaudio, self._context = _portaudio(), np.zeros(1, _CONTEXT)
        try:
            with _lock:
                info = self._find(device)
                try:
                    self._stream = self._open(info["index"], RATE, buffer)
                except self._portaudio.PortAudioError:
                    self._stream = self._open(info["index"], info["default_samplerate"], buffer)
                _open_streams.add(self)
        except self._portaudio.PortAudioError as error:
            raise NoDevice(f"{device or 'the sound device'} cannot be opened") from error
        self.name: str = info["name"]
        self.rate = round(self._stream.samplerate)
        self.latency = float(self._stream.latency)

    def _find(self, name: str | None) -> dict[str, Any]:
        default = self._portaudio.default.device["output"]
        for info in self._portaudio.query_devices():
            if info["max_output_channels"] >= 2 and (
                info["name"] == name if name else info["index"] == default
            ):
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
            channels=2,
            dtype="float32",
            latency=_BUFFERS_AHEAD * buffer / rate,
            callback=cast("PaStreamCallback*", _callback().address),
            userdata=cast("void*", self._context.ctypes.data),
            wrap_callback=None,
        )

    def start(self, render: tuple[int, int], order: Table) -> None:
        """Play what a mixer's `call()` renders for its `order`. Raises `NoDevice`."""
        self._context[0] = *render, order.ctypes.data, 0, 0
        try:
            self._stream.start()
        except self._portaudio.PortAudioError as error:
            raise NoDevice(f"{self.name} cannot be started") from error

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


@cache
def _callback() -> Any:
    import numba  # listing the devices needs no compiler

    from engine.audio.memory import viewer
    from engine.audio.mixer.tables import ORDER
    from engine.tables import invoke

    context_at, order_at = viewer(numba.from_dtype(_CONTEXT)), viewer(numba.from_dtype(ORDER))

    def play(recorded: int, out: int, frames: int, times: int, flags: int, user_data: int) -> int:
        context = context_at(user_data)
        order = order_at(context.order)
        order.address, order.frames, order.stop_when_idle = out, frames, False
        invoke(context.code, context.data)
        context.blocks += 1
        context.underruns += flags & _OUTPUT_UNDERFLOW != 0
        return _CONTINUE

    address, count = numba.int64, numba.types.ulong
    return numba.cfunc(numba.types.intc(address, address, count, address, count, address))(play)
