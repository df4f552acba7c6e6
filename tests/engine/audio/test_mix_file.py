import subprocess
import sys

import pytest

from engine.audio.components import BUSES, MAX_BUSES
from engine.audio.mix.description import Mix
from engine.audio.mix.reader import read_mix
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from tests.engine.audio.signals import mix_of, steady

FULL = """
bus music { volume 0.8; duck true; duckDepth 12; lowpass 900; bypassLowpass true }
bus sfx { reverb 0.2; effect cave; duck true; duckBus barks }
bus barks { highpass 200 }
voices { maxVoices 12 }
reverb { room 0.9 }
music { bpm 100; stem calm "a.wav" { volume 0.5 }; section boss { stem drums "a.wav" }; stinger win "a.wav" }
state stealth { layers calm; bus music { volume 0.2 } }
initial stealth
"""


def read(body, folder, header="type mix\nversion 1\n---\n"):
    report, document = Report(), loads(header + body, "night.ogt")
    return read_mix(document, Assets(folder, folder), report), report, document


def test_an_empty_mix_is_origins_default(tmp_path):
    assert read("", tmp_path)[:2] == (Mix(), [])


def test_a_full_mix(tmp_path):
    mix = mix_of(FULL, tmp_path, a=steady(0, 0.01))
    assert mix.bus_names == (*BUSES, "barks") and mix.buses[2].settings["duckBus"] == len(BUSES)
    assert (mix.buses[1].settings["lowpass"], mix.buses[1].in_effect["lowpass"]) == (900, 0)
    assert [section.name for section in mix.music.sections] == ["main", "boss"]
    assert (mix.music.layers, mix.initial, mix.files) == (("calm", "drums"), "stealth", {tmp_path / "a.wav"})
    assert mix.states[-1].buses == {"music": {"volume": 0.2}}
    assert mix.plays_like(mix_of(FULL.replace("0.2", "0.3").replace("0.9", "0.1"), tmp_path))
    assert not mix.plays_like(mix_of(FULL.replace("maxVoices 12", "maxVoices 13"), tmp_path))


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    body = "bus music {\n  volume 0.5\n}\n"
    saved = read(
        body.replace("\n", "\r\n").replace("  ", "\t"), tmp_path, "\ufefftype mix\r\nversion 1\r\n---\r\n"
    )
    assert saved[0] == read(body, tmp_path)[0] != Mix()


@pytest.mark.parametrize(
    ("body", "line", "severity", "code"),
    [
        ("buss music {\n}", 4, "error", "unknown-entry"),
        ("bus {\n}", 4, "error", "no-name"),
        ("bus music {\nvolume 3\n}", 5, "error", "bad-value"),
        ("bus music {\nduckBus nowhere\n}", 5, "error", "bad-value"),
        ("bus music {\nmakeup 3\n}", 5, "warning", "idle-makeup"),
        ("bus sfx {\nduck true\n}", 5, "warning", "self-duck"),
        ("bus sfx {\nlowpass 90\nhighpass 900\n}", 5, "warning", "crossed-filters"),
        ("bus ui\nbus ui", 5, "warning", "repeated-entry"),
        ("".join(f"bus b{n}\n" for n in range(MAX_BUSES - len(BUSES) + 1)), 13, "error", "too-many"),
        ('ui {\npress "gone.wav"\n}', 5, "warning", "missing-file"),
        ('ui {\nclick "a.wav"\n}', 5, "error", "unknown-entry"),
        ("music {\nstem calm\n}", 5, "error", "no-path"),
        ("state combat {\nlayers drums\n}", 5, "error", "unknown-name"),
        ("state combat {\nbus mystery {\n}\n}", 5, "error", "unknown-name"),
        ("state combat {\nbus sfx {\nduck true\n}\n}", 6, "error", "unknown-entry"),
        ("bus sfx {\nparent music\n}", 5, "error", "bad-parent"),
        ("bus a {\nparent b\n}\nbus b", 5, "error", "bad-parent"),
        ("bus sfx {\ndelayFeedback 1\n}", 5, "error", "bad-value"),
        ("event steps", 4, "warning", "no-takes"),
        ('event steps {\ntake "gone.wav"\n}', 5, "warning", "missing-file"),
        ("initial", 4, "error", "unknown-name"),
    ],
)
def test_each_fault_names_its_line_and_the_rest_counts(tmp_path, body, line, severity, code):
    mix, report, _ = read(f"{body}\nreverb {{\nroom 0.1\n}}\n", tmp_path)
    assert [(p.line, p.severity, p.code, bool(p.fix)) for p in report] == [(line, severity, code, True)]
    assert mix.reverb["room"] == 0.1


def test_a_slip_in_a_name_comes_with_its_repair(tmp_path):
    _, (problem,), document = read("initial combt\n", tmp_path)
    assert edits.apply(document, problem.repair).text.endswith("initial combat\n")


def test_reading_and_checking_need_no_compiler():
    modules = "mix.reader", "mix.actions", "mix.export.code", "clips.bank", "laws", "device", "wav"
    imports = ", ".join(f"engine.audio.{name}" for name in modules)
    code = f"import sys, {imports}; sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
