"""A recipe does what its name says, judged on rendered samples, and comes out without a trace."""

import numpy as np
import pytest
import soundfile

from engine.editor.mix.editor import MixEditor
from engine.editor.mix.recipes import RECIPES, Recipes
from engine.editor.mix.rendering import Renderer
from engine.editor.stage.editor import StageEditor
from tests.engine.editor.mix.studio import MIX, RATE, build, open_studio, text_of, tone

BY_TITLE = {recipe.title: recipe for recipe in RECIPES}
DESK = "playbench/desk.ogt"


def add_source(studio, name, samples, *fields):
    soundfile.write(studio.project.assets.root / "audio" / f"{name}.wav", samples, RATE, "FLOAT")
    lines = "".join(f"    {line}\n" for line in ("spatial false", "loop true", *fields))
    text = f'entity "{name}" {{\n  sound "audio/{name}.wav"\n  AudioSource {{\n{lines}  }}\n}}'
    studio.model(StageEditor).add_line("Add", text)
    studio.jobs.wait()


def rendered(studio):
    renderer = studio.model(Renderer)
    studio.jobs.wait()
    renderer.choose_span(0, 1)
    renderer.render()
    studio.jobs.wait()
    return renderer.take


def test_each_recipe_twice_gives_the_file_as_it_was(studio):
    editor, recipes = studio.model(MixEditor), studio.model(Recipes)
    for tuned in (False, True):
        if tuned:
            editor.set_bus("sfx", {"highpass": 40, "bypassHighpass": True, "threshold": -9, "duckDepth": 3})
        before = text_of(studio, DESK)
        for recipe in RECIPES:
            recipes.toggle(recipe)
            studio.jobs.wait()
            assert recipes.is_in(recipe) and text_of(studio, DESK) != before
            recipes.toggle(recipe)
            assert text_of(studio, DESK) == before, recipe.title


def test_a_recipe_comes_out_after_other_edits_and_in_a_later_session(tmp_path):
    folder = build(tmp_path / "studio")
    text = MIX.replace("  volume 1", "  highpass 40.0  # rumble\n  volume 1")
    (folder / DESK).write_text(text)
    for volume in (0.5, 0.25):
        studio = open_studio(folder)
        studio.model(Recipes).toggle(BY_TITLE["Radio"])
        studio.model(MixEditor).set_bus("music", {"volume": volume})
        studio.project.open(folder / DESK).save()
        studio.close()
    assert (folder / DESK).read_text() == text.replace("volume 1 ", "volume 0.25 ")


def test_never_clip_holds_sounds_that_start_9_db_over(studio):
    square = np.sign(tone(50, 0.5)) * (np.arange(RATE // 2) < RATE // 10)
    bursts = np.concatenate([square, tone(8000, 0.1, 1), np.zeros(RATE // 4), tone(110, 0.15, 1)])
    add_source(studio, "loud", bursts * 10 ** (9 / 20), "pan 1")
    assert rendered(studio).report.clipped_samples > 500
    editor, before = studio.model(MixEditor), text_of(studio, DESK)
    studio.model(Recipes).toggle(BY_TITLE["Never clip"])
    assert rendered(studio).report.clipped_samples == 0
    editor.set_bus("master", {"volume": editor.mix.buses[0].settings["volume"] * 10 ** (1 / 20)})
    assert rendered(studio).report.clipped_samples > 0
    studio.model(Recipes).toggle(BY_TITLE["Never clip"])
    assert text_of(studio, DESK) == before


def test_never_clip_leaves_a_run_that_does_not_clip_as_loud_as_it_was(studio):
    before = rendered(studio).report.loudness
    studio.model(Recipes).toggle(BY_TITLE["Never clip"])
    assert rendered(studio).report.loudness == before and "ratio 20" in text_of(studio, DESK)


@pytest.mark.parametrize("bus", ["dialogue", "ui"])
def test_dialogue_on_top_ducks_the_effects_under_the_bus_that_speaks(studio, bus):
    def levels():
        samples = rendered(studio).waveform.clip.read(RATE // 2, RATE).sum(axis=1)
        return np.abs(np.fft.rfft(samples))[[500, 150]]  # the effect at 1 kHz, the speech at 300 Hz

    add_source(studio, "speech", tone(300, 1), f"bus {bus}")
    before = levels()
    studio.model(Recipes).toggle(BY_TITLE["Dialogue on top"])
    assert 20 * np.log10(levels() / before) == pytest.approx([-12, 0], abs=0.2)
