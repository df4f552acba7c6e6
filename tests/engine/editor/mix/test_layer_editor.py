import random

import numpy as np
import pytest
import soundfile

from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.render import render
from engine.editor.mix.layer_editor import LayerEditor
from engine.editor.mix.pads import Pads
from engine.editor.mix.sound_saving import SoundSaving
from engine.editor.mix.waveforms import Waveforms
from engine.ogt.schema import BadValue
from engine.ogt.spelling import new_file
from engine.project.checks import Checker
from engine.project.session import Session
from tests.engine.ogt.typescript.samples import write_project

HIT = "# My hit.\npreset hit\nseed 3  # the best"


@pytest.fixture
def opened(tmp_path):
    sessions = []

    def opened(engine):
        if engine == "ts":
            write_project(
                tmp_path, {"content/audio/hit.ts": ("sfx", "{\n// My hit.\npreset: 'hit',\nseed: 3 }")}
            )
        else:
            (tmp_path / "assets/audio").mkdir(parents=True, exist_ok=True)
            (tmp_path / "project.ogt").write_text(new_file("project", f'engine "{engine}"'))
            (tmp_path / "assets/audio/hit.ogt").write_text(new_file("sfx", HIT))
        sessions.append(session := Session(tmp_path))
        session.model(Pads).choose(session.project.files("sfx")[0])
        return session, session.model(Pads), session.model(LayerEditor), session.model(SoundSaving)

    yield opened
    for session in sessions:
        session.close()


def problems(session):
    return Checker(session.project.assets).check_all(session.project.files())


@pytest.mark.parametrize("engine", ["0.9.0", "ts"])
def test_a_presets_file_is_opened_into_layers_shaped_and_saved(opened, engine):
    session, pads, editor, saving = opened(engine)
    text, samples, drag = pads.document.text, render(pads.recipe), object()
    editor.select(1)
    for gain in (0.2, 0.36):
        editor.set({"gain": gain}, drag)
    assert (pads.recipe.preset, len(pads.recipe.layers), len(session.project.history.done)) == ("", 2, 1)
    assert np.array_equal(render(pads.recipe), samples) and "My hit." in pads.document.text
    editor.add("Thump")
    editor.set({"slide": -2, "punch": 0})
    assert (editor.layer.freq_end, editor.layer.slide, editor.layer.punch) == (0, -2, 0)
    editor.duplicate()
    editor.set_wave("noise")
    editor.select(0)
    editor.remove()
    assert [row.title for row in editor.rows] == ["Sine 180 Hz", "Sine 130 Hz", "White noise"]
    editor.toggle_mute(0)
    before = editor.layers
    editor.mutate(random.Random(1))
    assert [old == new for old, new in zip(before, editor.layers, strict=True)] == [True, False, False]
    editor.set({"sustain": 31})
    assert editor.layer == before[0]
    shaped = pads.recipe
    for name in ("HIT", "../out", ""):
        with pytest.raises(BadValue):
            saving.save_as(name)
    saving.save_as("big gun")
    assert pads.path == session.project.assets.new_path("audio", "big gun") and pads.path.exists()
    assert pads.recipe == shaped and not problems(session)
    while session.project.next_undo:
        session.project.undo()
    assert session.project.open(session.project.files("sfx")[0]).document.text == text


def test_mutes_and_solos_are_heard_and_never_written(opened):
    session, pads, editor, _ = opened("0.9.0")
    for toggle in (editor.toggle_mute, editor.toggle_solo):
        toggle(0)
        session.jobs.wait()
        loudest = np.abs(np.fft.rfft(pads.waveform.clip.read()[:, 0]))
        assert (loudest[100:].sum() > loudest[:100].sum()) == (toggle == editor.toggle_solo)
    assert not session.project.modified


def test_the_first_release_keeps_its_file_and_gets_a_wav(opened):
    session, pads, editor, saving = opened("0.1.0")
    editor.add("Ring")
    assert pads.path is None and not session.project.modified and "has no layers" in saving.note
    saving.save_as("ring")
    wav = session.project.folder / "assets/audio/ring.wav"
    first = soundfile.read(wav, dtype="int16")[0]
    session.jobs.wait()
    assert np.array_equal(first, render(pads.recipe)) and not saving.is_wav_outdated
    assert pads.path == session.project.folder / "playbench/sounds/ring.ogt"
    assert not [problem for problem in problems(session) if problem.code != "noise-rumble"]
    editor.set({"decay": 1})
    session.jobs.wait()
    assert saving.is_wav_outdated
    saving.update_wav()
    assert soundfile.info(wav).duration > 0.8 and not saving.is_wav_outdated
    session.project.undo()
    assert np.array_equal(soundfile.read(wav, dtype="int16")[0], first)


def test_a_draft_outlasts_a_pad_and_a_restart(opened):
    session, pads, editor, _ = opened("0.9.0")
    pads.hit("laser")
    editor.add("Crack")
    shaped = pads.recipe
    pads.hit("coin")
    assert pads.recipe == SfxRecipe("coin", is_late=True)
    session.project.undo()
    session.view_state.flush()
    again = opened("0.9.0")[1]
    again.choose(None)
    assert again.recipe == pads.recipe == shaped


def test_sounds_follow_a_change_of_release(opened):
    session, pads, _, _ = opened("0.1.0")
    pads.tune("pitch", 0.5)
    waveforms = session.model(Waveforms)
    waveforms.get(pads.path)
    session.jobs.wait()
    project = session.project.open(session.project.folder / "project.ogt")
    project.set_text("Upgrade", new_file("project", 'engine "0.9.0"'))
    session.jobs.wait()
    assert pads.recipe.is_late
    assert np.array_equal(waveforms.get(pads.path).clip.read()[:, 0] * 32768, render(pads.recipe))
