"""The memory that a ten-minute stereo track adds in the waveform editor, beside reading it whole.

Run it as `python -m benchmarks.waveform`. Each side is measured in a new process, by its peak resident size.
"""

import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import soundfile

from engine.audio.analysis.spectrum import spectrogram
from engine.audio.clips.loading import load_clip
from engine.editor.mix.waveforms import Waveform
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.progress import Progress

RATE, SECONDS, COLUMNS = 48_000, 600, 1600


def draw(path: Path) -> None:
    """All that the editor asks for: the outline at every zoom, and a spectrogram."""
    waveform = Waveform.of(load_clip(path, Assets.around(path), Report()), Progress())
    clip = waveform.clip
    for frames in np.geomspace(16, clip.frames, 12).astype(int):
        waveform.outline(0, int(frames), COLUMNS)
    spectrogram(clip.read, np.linspace(0, clip.frames, 480), clip.rate, 128)


def read_whole(path: Path) -> None:
    soundfile.read(path, dtype="float32")


def measure(work: Callable[[Path], None], path: Path) -> tuple[float, float]:
    """The megabytes and CPU seconds that some work adds."""
    before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    work(path)
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000, time.process_time() - began


def main() -> None:
    second = np.random.default_rng(0).uniform(-0.5, 0.5, (RATE, 2))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "track.wav")
        with soundfile.SoundFile(path, "w", RATE, 2, "PCM_16") as track:
            for _ in range(SECONDS):
                track.write(second)
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            ours, whole = (pool.submit(measure, work, path).result() for work in (draw, read_whole))
    print(f"waveform editor  {ours[0]:6.1f} MB  {ours[1]:.2f} s")
    print(f"soundfile.read   {whole[0]:6.1f} MB  {whole[1]:.2f} s")
    print(f"memory ratio     {ours[0] / whole[0]:.3f}")


if __name__ == "__main__":
    main()
