"""Sound as it happens: a mixer, the device that plays it, and the thread that keeps both going."""

import threading
import time
from typing import NamedTuple

from engine.audio.audition import Audition
from engine.audio.device import BUFFER_SIZES, DEFAULT_BUFFER, NoDevice, Stream, rescan
from engine.audio.mixer.mixer import Mixer
from engine.audio.mixer.tables import AUDITION, MAX_RATE, MIN_RATE, SIMULATION
from engine.ogt.assets import Assets

TICK_LEAD_SECONDS = 0.04
"""A simulation's ticks come in bursts, a screen's frame apart. They wait this long, so as to sound evenly."""

_POLL_SECONDS, _IDLE_POLL_SECONDS = 0.01, 2.0
_AUDITION_LEAD_SECONDS = 0.025
_LONGEST_SILENT_RENDER = 1.0
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 0.25, 8.0
_STALLED_AFTER_SECONDS = 1.0
_STARTING_SECONDS = 4.0


class OutputStatus(NamedTuple):
    device: str | None
    """None while no device is playing."""
    rate: int
    buffer: int
    latency: float
    """Seconds from a tick to the speakers."""
    underruns: int
    notice: str | None
    """Why there is no sound, if it was asked for."""


class _Request(NamedTuple):
    device: str | None
    buffer: int


class LiveAudio:
    """With no device, the mixer is rendered by the clock and thrown away, so meters and playheads move."""

    def __init__(self, assets: Assets | None = None) -> None:
        self.mixer = Mixer()
        self.audition = Audition(self.mixer, assets)
        self._wanted: _Request | None = None
        self._served: _Request | None = None
        self._stream: Stream | None = None
        self._notice: str | None = None
        self._untold: str | None = None
        self._clock = self._retry_at = self._stalled_at = time.monotonic()
        self._retry_seconds, self._blocks = _FIRST_RETRY_SECONDS, 0
        self._set_leads(DEFAULT_BUFFER)
        self._closing, self._needed = threading.Event(), threading.Event()
        self._needed.set()
        self._keeper = threading.Thread(target=self._keep, name="sound", daemon=True)
        self._keeper.start()

    def open(self, device: str | None = None, buffer: int = DEFAULT_BUFFER) -> None:
        """Play through a device, or the system's own. It returns at once: `status` tells how it went."""
        if buffer not in BUFFER_SIZES:
            raise ValueError(f"The buffer must be one of {', '.join(map(str, BUFFER_SIZES))} frames.")
        self._wanted = _Request(device, buffer)

    def set_idle(self, is_idle: bool) -> None:
        """While nothing sounds or is about to, the thread only looks in on the device now and then."""
        self._needed.clear() if is_idle else self._needed.set()

    def close(self) -> None:
        """Stop for good, and free every voice and sample."""
        self._closing.set()
        self._needed.set()
        self._keeper.join()
        self.audition.close()
        self.mixer.close()

    @property
    def status(self) -> OutputStatus:
        stream, rate = self._stream, self.mixer.rate
        buffer = self._wanted.buffer if self._wanted else DEFAULT_BUFFER
        if stream is None:
            return OutputStatus(None, rate, buffer, 0.0, 0, self._notice)
        latency = stream.latency + TICK_LEAD_SECONDS + buffer / rate
        return OutputStatus(stream.name, rate, buffer, latency, stream.underruns, None)

    def take_notice(self) -> str | None:
        """What the user should be told, once for each loss of sound."""
        notice, self._untold = self._untold, None
        return notice

    def _keep(self) -> None:
        while not self._closing.wait(_POLL_SECONDS):
            self._tend_device()
            if self._stream is None:
                self._render_unheard()
            self._run_audition(0)
            self.mixer.serve_streams()
            while not self._needed.is_set():
                self._sleep()
        self._drop_stream()

    def _sleep(self) -> None:
        self.audition.stand_still()
        if not self._needed.wait(_IDLE_POLL_SECONDS):
            self._tend_device()
        self._clock = time.monotonic()

    def _run_audition(self, frames_ahead: int) -> None:
        self.audition.run_until(self.mixer.taps.frame + frames_ahead + 1)

    def _render_unheard(self) -> None:
        now = time.monotonic()
        self._clock = max(self._clock, now - _LONGEST_SILENT_RENDER)
        frames = int((now - self._clock) * self.mixer.rate)
        self._clock += frames / self.mixer.rate
        self._run_audition(frames)
        self.mixer.render(frames)

    def _tend_device(self) -> None:
        wanted, now = self._wanted, time.monotonic()
        if wanted != self._served:
            self._drop_stream()
            self._served, self._notice = wanted, None
            self._retry_at, self._retry_seconds = now, _FIRST_RETRY_SECONDS
        if self._stream and self._stream.blocks != self._blocks:
            self._blocks, self._stalled_at = self._stream.blocks, now + _STALLED_AFTER_SECONDS
            self._notice, self._retry_seconds = None, _FIRST_RETRY_SECONDS
        elif self._stream and now > self._stalled_at:
            self._lose(f"{self._stream.name} has stopped playing")
        elif wanted and not self._stream and now >= self._retry_at:
            try:
                self._start(wanted)
            except NoDevice as error:
                self._lose(str(error))

    def _start(self, request: _Request) -> None:
        if self._notice:
            rescan()
        stream = Stream(*request)
        try:
            if not MIN_RATE <= stream.rate <= MAX_RATE:
                raise NoDevice(f"{stream.name} runs at {stream.rate} Hz, outside {MIN_RATE} to {MAX_RATE}")
            self._render_unheard()
            self.mixer.set_rate(stream.rate)
            self._set_leads(request.buffer)
            stream.start(self.mixer.call(), self.mixer.tables.order)
        except NoDevice:
            stream.close()
            raise
        self._stream, self._blocks, self._stalled_at = stream, 0, time.monotonic() + _STARTING_SECONDS

    def _set_leads(self, buffer: int) -> None:
        for lane, seconds in ((SIMULATION, TICK_LEAD_SECONDS), (AUDITION, _AUDITION_LEAD_SECONDS)):
            self.mixer.set_lead(buffer + int(seconds * self.mixer.rate), lane)

    def _lose(self, cause: str) -> None:
        self._drop_stream()
        if not self._notice:
            self._notice = self._untold = f"No sound: {cause}. Everything else goes on, meters included."
        self._retry_at = time.monotonic() + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS)

    def _drop_stream(self) -> None:
        if self._stream:
            self._stream.close()
            self._stream, self._clock = None, time.monotonic()
