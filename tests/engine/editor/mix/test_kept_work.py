from engine.audio.clips.files import IMPORT
from engine.editor.bindings import bind_block
from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.pads import Pads
from engine.editor.mix.score import ScoreEditor
from engine.editor.mix.sound_saving import SoundSaving
from engine.editor.mix.waveforms import Waveforms
from engine.editor.simulate.placing import Placing
from engine.editor.stage.chosen import ChosenStage
from engine.ogt.problems import Severity
from engine.project import file_operations
from engine.project.validation import Validation
from tests.engine.editor.mix.studio import STAGE, build, open_studio, text_of
from tests.engine.ogt.typescript.samples import write_project

FILES = "playbench/desk.ogt", "playbench/stage.ogt", "playbench/other.ogt"


def test_removing_a_bus_or_a_state_takes_its_uses_along_in_one_step(studio):
    editor, project = studio.model(MixEditor), studio.project
    editor.add_bus("weather")
    editor.add_state("boss")
    on_bus = STAGE.replace("    occlude true\n", "    occlude true\n    bus weather\n")
    uses = 'on bang {\n  play "audio/low.wav" {\n    bus weather\n  }\n}\nat 1 "mix:state:boss"\n'
    project.open(project.folder / FILES[1]).set_text("Use them", on_bus + uses)
    project.create(project.folder / FILES[2], on_bus)
    studio.jobs.wait()
    before = [text_of(studio, name) for name in FILES]
    assert not studio.model(ChosenStage).reading.report.errors

    editor.remove_bus("weather")
    assert not any("weather" in text_of(studio, name) for name in FILES)
    assert text_of(studio, FILES[2]) == STAGE and "audio/low.wav" in text_of(studio, FILES[1])
    project.undo()
    assert [text_of(studio, name) for name in FILES] == before

    studio.model(ScoreEditor).remove_state("boss")
    assert text_of(studio, FILES[1]) == before[1].replace('at 1 "mix:state:boss"\n', "")


def test_loop_flags_of_a_sound_that_nothing_plays_are_kept_and_used(tmp_path):
    def choose(studio, path):
        studio.model(ClipEditor).choose(path)
        studio.jobs.wait()
        return studio.model(ClipEditor)

    sounds = build(tmp_path / "studio").resolve() / "assets" / "audio"
    (sounds / "rain.wav").write_bytes((sounds / "low.wav").read_bytes())
    studio = open_studio(tmp_path / "studio")
    choose(studio, sounds / "rain.wav").move_loop_point("start", 4800, exact=True)
    assert choose(studio, sounds / "high.wav").loop.start == 0
    studio.close()

    studio = open_studio(tmp_path / "studio")
    editor = choose(studio, sounds / "rain.wav")
    assert (editor.looping, editor.loop.start) == (True, 4800)
    studio.model(Placing).add_source(sounds / "rain.wav", (1, 0, 1))
    studio.model(ScoreEditor).add_stem("main", sounds / "rain.wav")
    studio.jobs.wait()
    assert studio.model(ChosenStage).stage.entities[-1].components["AudioSource"]["loopStart"] == 0.1
    assert studio.model(ScoreEditor).score.sections[0].stems[-1].settings["loopStart"] == 0.1
    studio.close()


def test_new_sounds_and_import_settings_are_declarations_in_a_typescript_project(tmp_path):
    raw = (build(tmp_path / "text") / "assets/audio/low.wav").read_bytes()
    folder = write_project(tmp_path / "game", {"assets/audio/low.wav": raw}).resolve()
    studio, sound = open_studio(folder), folder / "assets/audio/low.wav"
    studio.model(SoundSaving).save_as("coin")
    studio.model(Waveforms).add_settings(sound)
    settings = studio.model(Waveforms).settings_of(sound)
    assert studio.model(Pads).path.suffix == settings.path.suffix == ".ts"
    stream = next(each for each in bind_block(settings, IMPORT, ["sound"]) if each.field.name == "stream")
    stream.write(True, None)
    assert "stream: true" in settings.document.text
    studio.close()


def test_a_sound_that_was_moved_leaves_no_problem_but_one_that_is_missed_does(studio):
    def faults():
        studio.jobs.wait()
        studio.model(Validation).check()
        studio.jobs.wait()
        return [
            each.message
            for each in studio.problems.all
            if each.severity in (Severity.ERROR, Severity.WARNING)
        ]

    old, new = (studio.project.folder / f"assets/audio/{name}.wav" for name in ("low", "deep"))
    studio.model(Waveforms).get(old)
    assert not faults()
    file_operations.rename(studio.project, old, new)
    assert not faults()
    file_operations.delete(studio.project, new)
    assert any("deep.wav" in message for message in faults())
