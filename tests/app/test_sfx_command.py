import json

import pytest
import soundfile

from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.render import render


@pytest.fixture
def sfx(playbench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def sfx(*words):
        code, out, err = playbench("sfx", *words)
        return code, out + err

    return sfx


def test_the_list_names_every_preset_and_marks_our_own(sfx):
    code, printed = sfx()
    lines = printed.splitlines()
    assert (code, len(lines)) == (0, 21)
    assert lines[0].split()[:3] == ["coin", "0.28", "s"]
    assert [line.split()[0] for line in lines if "not in Origin" in line] == ["fire", "water", "wind"]


def test_an_asset_renders_to_the_samples_of_its_recipe(sfx):
    assert sfx("jump", "--seed", "3", "--pitch", "1.5", "--out", "audio/jump.ogt")[0] == 0
    code, printed = sfx("audio/jump.ogt", "--out", "JUMP.WAV", "--json")
    samples, rate = soundfile.read("JUMP.WAV", dtype="int16")
    assert (code, rate) == (0, 48000)
    assert samples.tolist() == render(SfxRecipe("jump", seed=3, pitch=1.5)).tolist()
    assert json.loads(printed)["sounds"][0]["seconds"] == len(samples) / rate


def test_the_library_is_what_origin_can_cook(sfx, tmp_path):
    assert sfx("library", "sounds")[0] == 0
    assert len(list((tmp_path / "sounds").glob("*.ogt"))) == 18


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["coim"], 1, "Did you mean `coin`?"),
        (["gone.ogt"], 1, "cannot be read"),
        (["bad.ogt"], 1, "bad.ogt:5:1"),
        (["coin", "--out", "bad.ogt/coin.wav"], 1, "was not saved"),
        (["coin", "--out", "coin.mp3"], 2, "--out"),
        (["coin", "--pitch", "nan"], 2, "pitch"),
        (["library"], 2, "library DIR"),
    ],
)
def test_mistakes_are_explained(sfx, tmp_path, words, code, said):
    (tmp_path / "bad.ogt").write_text("type sfx\nversion 1\n---\npreset coin\ngain 2\n")
    ended_with, printed = sfx(*words)
    assert ended_with == code and said in printed
