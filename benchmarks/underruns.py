"""A minute of live sound into a null sink, while the main thread holds the GIL for 250 ms at a time.

python -m benchmarks.underruns [--seconds N] [--buffer FRAMES]
"""

import ctypes
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
import typer

from engine.arrays import Array
from engine.audio.components import AUDIO_SOURCE, MUSIC_BUS, RATE
from engine.audio.device import DEFAULT_BUFFER
from engine.audio.live import LiveAudio
from engine.audio.offline_scene import OfflineScene
from tests.pulse import private_sink, wait_until

HOLD_SECONDS = 0.25
FREE_SECONDS = 1 / 60
HERTZ = 440
_ANGLE = 2 * np.pi * HERTZ / RATE
_BYSTANDER = """
import sys, time
began = woke = time.monotonic()
while woke < began + float(sys.argv[1]):
    time.sleep(0.002)
    slept, woke = woke, time.monotonic()
    print(woke - slept)
"""
"""A process that only sleeps. When it oversleeps, the machine has stalled, and no mixer could have played."""


def tone_scene(folder: Path) -> OfflineScene:
    """One tone from 31 looping voices and a streamed track, so that any gap in any of them shows."""
    offline, tone = OfflineScene(capacity=32), np.sin(_ANGLE * np.arange(60 * RATE))
    soundfile.write(folder / "track.wav", 0.3 * tone, RATE, "FLOAT")
    track = offline.bank.load(folder / "track.wav")
    assert offline.bank.clips[track].chunks
    offline.add(AUDIO_SOURCE, sound=track, bus=MUSIC_BUS, loop=True)
    for _ in range(31):
        offline.source(0.01 * tone[:RATE], loop=True)
    return offline


def count_breaks(channel: Array) -> int:
    """Each sample of a pure tone follows from the two before it. Faults within 10 ms count as one."""
    errors = np.abs(channel[2:] - 2 * np.cos(_ANGLE) * channel[1:-1] + channel[:-2])
    return len(np.unique(np.flatnonzero(errors > 1e-4) // (RATE // 100)))


def hold_the_gil(offline: OfflineScene, seconds: float) -> float:
    """Stall and catch up, as a window would. Answers the share of the time for which the GIL was held."""
    sleep_holding_the_gil = ctypes.PyDLL(None).usleep
    began, held = time.monotonic(), 0.0
    while (elapsed := time.monotonic() - began) < seconds:
        while offline.world.tick <= elapsed * offline.world.rate:
            offline.tick()
        time.sleep(FREE_SECONDS)
        sleep_holding_the_gil(int(HOLD_SECONDS * 1e6))
        held += HOLD_SECONDS
    return held / elapsed


def main(seconds: float = 60, buffer: int = DEFAULT_BUFFER) -> None:
    with tempfile.TemporaryDirectory() as folder, private_sink() as sink, sink.record() as recording:
        offline, live = tone_scene(Path(folder)), LiveAudio()
        system = offline.system
        offline.mixer.close()
        live.mixer.connect(system)
        live.open(buffer=buffer)
        wait_until(lambda: live.status.device)
        time.sleep(1)
        settled = live.status.underruns
        with Path(folder, "naps").open("w") as naps:
            bystander = subprocess.Popen([sys.executable, "-c", _BYSTANDER, str(seconds)], stdout=naps)
        share = hold_the_gil(offline, seconds)
        status, samples = live.status, recording.samples[:, 0]
        live.close()
        bystander.wait()
        longest_nap = np.loadtxt(naps.name).max()
    heard = samples[np.flatnonzero(samples)[0] :].astype(np.float64)
    print(f"{seconds:g} s with the GIL held {share:.0%} of the time, {HOLD_SECONDS * 1000:g} ms at once.")
    print(
        f"Buffer {buffer} frames, latency {status.latency * 1000:.0f} ms, recorded {len(heard) / RATE:.1f} s."
    )
    print(f"Underruns: {status.underruns - settled}. Breaks in the recorded tone: {count_breaks(heard)}.")
    print(f"The machine itself stalled for up to {longest_nap * 1000:.0f} ms.")


if __name__ == "__main__":
    typer.run(main)
