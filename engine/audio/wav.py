"""WAV files as Origin writes them: a 44-byte header and 16-bit samples with no dither."""

import hashlib
import wave
from collections.abc import Collection
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.audio.components import RATE
from engine.audio.spool import Spool
from engine.ogt.outputs import OutputKind, check_output, write_output

WAV = OutputKind(
    "a WAV file as Playbench writes them", rb"RIFF....WAVEfmt .{20}data", is_always_receipted=True
)


class WavWriter:
    """Takes a long recording in pieces. The file appears whole, on `close`."""

    def __init__(
        self, path: Path, rate: int = RATE, channels: int = 2, inputs: Collection[Path] = ()
    ) -> None:
        """`inputs` are the files that it is made from. Raises `Refused` if it may not be written there."""
        check_output(path, WAV, inputs)
        self.path, self._inputs = path, inputs
        self._content = Spool(path)
        self._wave = wave.Wave_write(self._content)
        self._wave.setparams((channels, 2, rate, 0, "NONE", ""))

    def write(self, samples: Array) -> None:
        scaled = np.clip(np.nan_to_num(samples), -1, 1).astype(np.float64) * 32767
        self._wave.writeframesraw(np.trunc(scaled + np.copysign(0.5, scaled)).astype(np.int16).tobytes())

    def close(self) -> str:
        """Save the file and answer its SHA-256. Raises `Refused` if it cannot be saved."""
        self._wave.close()
        with self._content as content:
            write_output(self.path, content, WAV, self._inputs)
            content.seek(0)
            return hashlib.file_digest(content, "sha256").hexdigest()


def write_wav(path: Path, samples: Array, rate: int = RATE, inputs: Collection[Path] = ()) -> str:
    """Save mono or stereo samples from −1 to 1, and answer the file's SHA-256. Raises `Refused`."""
    writer = WavWriter(path, rate, 1 if samples.ndim == 1 else samples.shape[1], inputs)
    writer.write(samples)
    return writer.close()
