import subprocess
import sys

import pytest
import tree_sitter
import tree_sitter_typescript

from engine.audio.components import AUDIO_BUS_FX, BUSES, MAX_BUSES
from engine.audio.mix.description import Mix
from engine.audio.mix.export import scene_blocks, typescript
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


def test_scene_blocks_hold_what_origin_has_and_name_what_it_lacks(tmp_path):
    text = scene_blocks(mix_of(FULL, tmp_path, a=steady(0, 0.01)))
    scene = loads(f"type scene\nversion 1\n---\n{text}")
    music, effects = (entity.first("AudioBusFx") for entity in scene.root.all("entity")[:2])
    assert not scene.problems and [line.key for line in music.children] == [
        line.key for line in effects.children
    ]
    assert AUDIO_BUS_FX.values(music) == AUDIO_BUS_FX.defaults() | {"duck": True, "duckDepth": 12}
    assert (effects.first("bus").spellings, effects.first("duck").spellings) == (("2",), ("false",))
    audio = {line.key: line.numbers[0] for line in scene.root.first("resource").children}
    assert audio == {"music": 0.8, "maxVoices": 12, "reverbRoom": 0.9}
    assert all(what in text for what in ("`effect` on the sfx bus", "the barks bus", "the stealth state"))
    assert "starting the stems" in text and "the UI sounds" not in text
    assert "the UI sounds" in scene_blocks(mix_of('ui { press "a.wav" }', tmp_path))


def test_the_typescript_parses_and_sets_only_what_differs(tmp_path):
    text = typescript(mix_of(FULL, tmp_path, a=steady(0, 0.01)))
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_typescript()))
    assert not parser.parse(text.encode()).root_node.has_error
    assert (
        'og.AudioBusFx, { bus: "music", duck: true, duckDepth: 12 }' in text
        and "og.Music, { bpm: 100 }" in text
    )


def test_reading_and_checking_need_no_compiler():
    modules = "mix.reader", "mix.actions", "mix.export", "clips.bank", "laws", "device", "wav"
    imports = ", ".join(f"engine.audio.{name}" for name in modules)
    code = f"import sys, {imports}; sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
