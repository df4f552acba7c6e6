import numpy as np
import pytest
import soundfile

from engine.audio.clips.cooking import cook_fault
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import new_file
from engine.project import sound_import
from engine.project.checks import Checker
from engine.project.project import Project
from engine.project.sound_import import asset_name, import_sounds
from tests.engine.ogt.typescript.samples import write_project


def write_sound(path, hertz=440, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, 0.5 * np.sin(np.arange(9600) * 2 * np.pi * hertz / 48000), 48000, **how)
    return path


def text_project(folder, engine):
    folder.mkdir()
    (folder / "project.ogt").write_text(new_file("project", f'engine "{engine}"'))
    return Project(folder)


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "Pack #1"
    write_sound(folder / "Bell F#3.FLAC", format="FLAC")
    write_sound(folder / "Bell f#3.ogg", 500)
    write_sound(folder / "dist" / "café.mp3")
    write_sound(folder / "voice.opus", format="OGG", subtype="OPUS")
    write_sound(folder / "old.aiff")
    write_sound(folder / "phone.wav", subtype="ULAW")
    write_sound(folder / "liar.wav", format="FLAC")
    for name in ("broken.wav", "._phone.wav", "licence.txt"):
        (folder / name).write_text("no sound")
    return folder


def test_a_pack_comes_into_a_typescript_project_as_its_cook_needs_it(tmp_path, pack):
    project, report = Project(write_project(tmp_path / "game", {})), Report()
    before = files_in(project.folder)
    paths = import_sounds(project, [pack], report)
    assert files_in(project.folder / "assets/audio/Pack -1") == {
        "Bell Fsharp3.flac", "Bell fsharp3-2.ogg", "dist-sounds/café.mp3", "voice.opus", "old.wav",
        "phone.wav", "liar.flac",
    }  # fmt: skip
    assert sorted(problem.code for problem in report) == ["bad-sound", "converted", "converted"]
    assert set(project.assets.imports) == set(paths) and not project.modified
    assert not Checker(project.assets).check_all(project.files())
    assert not any(cook_fault(path, project.settings) for path in paths)
    assert import_sounds(project, [pack], Report()) == paths and len(project.history.done) == 1
    project.undo()
    assert files_in(project.folder) == before


def test_the_first_release_gets_wavs_that_sound_the_same(tmp_path, pack):
    project, report = text_project(tmp_path / "game", "0.1.0"), Report()
    flac = pack / "Bell F#3.FLAC"
    assert "only uncompressed WAV" in cook_fault(flac, project.settings)
    (wav,) = import_sounds(project, [flac], report)
    assert (wav.suffix, soundfile.info(wav).format, report[0].code) == (".wav", "WAV", "converted")
    assert np.array_equal(soundfile.read(wav)[0], soundfile.read(flac)[0])
    inside = write_sound(project.folder / "assets/music/theme.ogg")
    assert import_sounds(project, [inside], report) == [inside.with_suffix(".wav")] and inside.exists()


def test_another_sound_of_a_name_never_replaces_the_first(tmp_path):
    project = text_project(tmp_path / "game", "0.9.0")
    first, second = write_sound(tmp_path / "a/step.wav"), write_sound(tmp_path / "b/step.wav", 900)
    paths = import_sounds(project, [first, second], Report())
    assert [path.name for path in paths] == ["step.wav", "step-2.wav"]
    assert [path.read_bytes() for path in paths] == [first.read_bytes(), second.read_bytes()]


def test_too_many_are_refused_before_any_is_read(tmp_path, pack, monkeypatch):
    monkeypatch.setattr(sound_import, "MAX_FILES", 3)
    project = text_project(tmp_path / "game", "0.9.0")
    with pytest.raises(Refused, match="too-large"):
        import_sounds(project, [pack], Report())
    assert files_in(project.folder) == {"project.ogt"}


@pytest.mark.parametrize(
    ("name", "safe"),
    [("a*b: c?", "a-b- c-"), (".hidden ", "hidden"), ("x.d", "x-d"), ("e\u0301", "é"), ("", "sound")],
)
def test_names(name, safe):
    assert asset_name(name) == safe
