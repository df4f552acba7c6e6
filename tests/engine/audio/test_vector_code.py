"""The mixer's inner loops multiply several samples with each instruction, judged on their machine code."""

import platform
import re
import shutil
import subprocess

import pytest

from engine.audio.mixer.mixer import Mixer
from engine.audio.mixer.voices import mix_voices
from engine.native.arguments import flatten

_LOOPS = ("resample", "_band_limit", "_mix_group", "_pan")


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("objdump"), reason="reads x86 code")
def test_resampling_filtering_and_panning_use_vector_instructions(tmp_path):
    code = mix_voices._machine_code((flatten(Mixer().tables, []),), for_c=False)
    (tmp_path / "voices.o").write_bytes(code.object_file)
    listing = subprocess.run(
        ["objdump", "-d", tmp_path / "voices.o"], check=True, capture_output=True, text=True
    )
    for loop in _LOOPS:
        (body,) = re.findall(rf"{len(loop)}{loop}B\w+>:\n(.*?)(?:\n\n|\Z)", listing.stdout, re.DOTALL)
        assert set(re.findall(r"(?:mul|fmadd\d+)(ps|ss)\b", body)) == {"ps"}, loop
