"""A mix goes into the game's scene and comes back. Rendered samples are the judge."""

import json
import random
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import tree_sitter
import tree_sitter_typescript

from app.cli import main
from engine.audio.mix.export.findings import Fit
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.scenes.as_game import as_game
from engine.editor.mix.scenes.exporting import plan_export
from engine.editor.mix.scenes.merging import entities_of
from engine.editor.mix.scenes.model import SceneExport, SceneMixes
from engine.ogt.assets import Assets
from engine.ogt.parser import load
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import block, new_file
from engine.project.checks import Checker
from engine.project.loading import load_stage_file
from engine.project.session import Session
from engine.sim.offline_audio import OfflineAudio
from engine.sim.simulation import Simulation
from engine.sim.stage.reader import open_stage
from tests.engine.ogt.typescript.samples import write_project

RELEASES = {"0.1.0": ".ogt", "0.9.0": ".ogt", "typescript": ".ts"}
EARS = block('entity "ears"', "AudioListener")


def project(folder, release):
    (folder / "assets" / "audio").mkdir(parents=True)
    (folder / "playbench").mkdir()
    if release == "typescript":
        write_project(folder, {})
    else:
        (folder / "project.ogt").write_text(new_file("project", f'engine "{release}"'))
    for number in range(4):
        noise = np.random.default_rng(number).uniform(-0.3, 0.3, 9000 + 1000 * number)
        soundfile.write(folder / f"assets/audio/{number}.wav", noise * np.hanning(len(noise)), 44100)
    return folder


def write(folder, name, kind, *entries):
    (folder / "playbench" / name).write_text(new_file(kind, *entries))
    return folder / "playbench" / name


def export(folder, stage=None, **options):
    assets = Assets.around(folder)
    read = stage and open_stage(stage, assets, Report())
    plan = plan_export(
        folder / "playbench/mix.ogt", read, assets.new_path("scenes", "mix"), assets, **options
    )
    plan.write()
    return plan


def render(stage, is_fitted=False):
    report, pieces = Report(), []
    loaded = load_stage_file(stage, Assets.around(stage), report)
    simulation = Simulation(
        replace(loaded, stage=as_game(loaded.stage, loaded.stage.mix)) if is_fitted else loaded
    )
    assert not report.errors and "not-simulated" not in {problem.code for problem in report}, report
    ear = OfflineAudio(pieces.append)
    ear.listen_to(simulation)
    simulation.advance(50)
    return np.concatenate(pieces)


def difference(first, second):
    """In dB against the first's peak."""
    assert np.abs(first).max() > 1e-3
    return 20 * np.log10(max(np.abs(first - second).max(), 1e-9) / np.abs(first).max())


def exact_mix(dice, release):
    """A mix, the entities of a stage, and its steps, with only what the release holds exactly."""

    def some(*lines):
        return [line for line in lines if dice.random() < 0.5]

    def between(low, high):
        return round(dice.uniform(low, high), 3)

    is_late, own = release != "0.1.0", ["master", "music", "sfx", "ui"]
    buses, mix = own + ["ambience", "barks", "shouts"] * is_late, []
    for at, bus in enumerate(buses):
        lines = [f"volume {between(0.4, 1.3)}"]
        if is_late and bus == "shouts":
            lines += ["effect radio", *some(f"threshold {between(-30, -10)}")]
        else:
            lines += some(
                f"lowpass {between(2000, 9000)}", f"highpass {between(50, 400)}", f"reverb {between(0, 0.5)}"
            )
            lines += some(f"threshold {between(-30, -10)}\nratio {between(2, 8)}\nmakeup {between(0, 4)}")
            lines += (
                some(
                    f"eqLow {between(-9, 9)}",
                    f"eqMid {between(-9, 9)}\neqMidQ 2",
                    "eqHigh 4\nbypassEqHigh true",
                )
                * is_late
            )
            lines += some(f"distortion {between(0, 0.3)}", f"delay {between(0.01, 0.2)}") * is_late
        if bus not in own:
            lines.append(f"parent {dice.choice(buses[:at])}")
        elif bus in ("music", "ui"):
            lines += some(f"duck true\nduckDepth {between(3, 12)}")
        mix.append(block(f"bus {bus}", *lines))
    mix += [
        block("reverb", f"room {between(0.2, 0.9)}"),
        block("voices", *some("resampler linear") * is_late),
    ]
    mix.append(block("state exploration", block("bus sfx", f"volume {between(0.2, 1)}", "lowpass 1500")))
    entities, steps = [], []
    for number, bus in enumerate([*buses, "ambience"]):
        source = [
            f"bus {bus}",
            "loop true",
            f"volume {between(0.2, 0.6)}",
            f"pitch {between(0.7, 1.4)}",
            *some("spatial true"),
            *some("innerAngle 0.5\nouterAngle 2\nouterGain 0.3") * is_late,
        ]
        place = block("Transform", f"position {between(-3, 3)} 0 {between(-3, 3)}")
        entities.append(
            block(
                f'entity "s{number}"', f'sound "audio/{number % 4}.wav"', place, block("AudioSource", *source)
            )
        )
    room = block(
        'entity "room"', block("Transform", "position 3 0 0"), block("ReverbZone", "size 3 3 3", "fade 4")
    )
    entities.append(
        block('entity "wing"', block("Transform", "position 0 1 1", "quaternion 0 0.6 0 0.8"), room)
    )
    if release == "typescript":
        takes = [block(f'take "audio/{n}.wav"', f"weight {n + 1}") for n in range(3)]
        order = dice.choice(["random", "shuffle", "roundRobin"])
        mix.append(
            block("event steps", *takes, f"order {order}", "volumeJitter 3", "pitchJitter 2", "bus barks")
        )
        mix.append(block("music", 'stem calm "audio/3.wav"', block('stem drums "audio/2.wav"', "volume 0.5")))
        steps = [f'at {n / 10} "play:steps"' for n in range(1, 6)]
    return mix, entities, steps


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("release", RELEASES)
def test_a_stage_that_loads_the_scene_sounds_as_the_stage_with_the_mix(tmp_path, release, seed):
    folder, (mix, entities, steps) = project(tmp_path, release), exact_mix(random.Random(seed), release)
    write(folder, "mix.ogt", "mix", *mix)
    stage = write(folder, "stage.ogt", "stage", 'mix "mix.ogt"', EARS, *entities, *steps)
    plan = export(folder, stage)
    assert not [finding for finding in plan.findings if finding.fit is Fit.LEFT_OUT]
    assets = Assets.around(folder)
    assert not Checker(assets).check_all([plan.scene])
    # A text scene cannot name sounds. These lines stand for the controls, which do.
    named = [block(*(line.strip(" {") for line in entity.splitlines()[:2])) for entity in entities[:-1]]
    given = [] if release == "typescript" else named
    game = write(folder, "game.ogt", "stage", f'scene "{assets.name_of(plan.scene)}"', EARS, *given, *steps)
    assert difference(render(stage), render(game)) < -60
    assert not export(folder, stage).files


INEXACT = (
    block("bus music", "duck true", "duckBus dialogue", "duckHold 1", "effect cave"),
    block("bus sfx", "lowpass 3000", "effect robot", "threshold -20"),
    block("bus ambience", "duck true", "highpass 200"),
    block("bus dialogue", "volume 0.9"),
    block("state exploration", block("bus sfx", "lowpass 9000", "reverb 0.5")),
)


@pytest.mark.parametrize("release", ["0.1.0", "typescript"])
def test_the_desk_as_the_game_sounds_as_the_scene_and_every_loss_is_a_warning(tmp_path, release):
    folder = project(tmp_path, release)
    path = write(folder, "mix.ogt", "mix", *INEXACT)
    sounds = [
        (f'entity "{bus}"', f'sound "audio/{n}.wav"')
        for n, bus in enumerate(("music", "sfx", "ambience", "dialogue"))
    ]
    entities = [block(head, sound, block("AudioSource", f"bus {head[8:-1]}")) for head, sound in sounds]
    stage = write(folder, "stage.ogt", "stage", 'mix "mix.ogt"', EARS, *entities)
    plan, assets = export(folder, stage), Assets.around(folder)
    given = [block(*each) for each in sounds if release == "0.1.0"]
    game = render(write(folder, "game.ogt", "stage", f'scene "{assets.name_of(plan.scene)}"', EARS, *given))
    assert difference(render(stage, is_fitted=True), game) < -60
    assert difference(render(stage), game) > -20
    lines = load(path).lines
    warned = {
        lines[problem.line - 1].strip()
        for problem in plan.problems
        if problem.code in ("approximate", "left-out")
    }
    assert warned >= {"duckBus dialogue", "duckHold 1", "effect cave", "effect robot"}
    assert warned >= (
        {"duck true", "lowpass 9000", "reverb 0.5"} if release == "typescript" else {"bus ambience {"}
    )


def hum(*fields, name="hum"):
    source = block("AudioSource", "loop true", "spatial true", *fields)
    return block(f'entity "{name}"', 'sound "audio/0.wav"', block("Transform", "position 2 0 1"), source)


def blend(at, leaving, coming, fade):
    """What `setState` of the controls does."""
    sets = [
        (leaving, "active=false"),
        (coming, "active=true"),
        (leaving, f"fade={fade}"),
        (coming, f"fade={fade}"),
    ]
    return [f'at {at} "set:mix-state-{state}.AudioSnapshot.{value}"' for state, value in sets]


THREE_STATES = [
    block(f"state {name}", f"blend {seconds}", block("bus sfx", f"volume {volume}", f"lowpass {cutoff}"))
    for name, seconds, volume, cutoff in (
        ("exploration", 1, 0.3, 900),
        ("combat", 0.4, 0.3, 900),
        ("menu", 0.2, 1.8, 400),
    )
]
LOSSES = {  # the release, the mix, the stage, and what the game's stage has beside the scene
    "blends": (
        "typescript",
        THREE_STATES,
        [hum(), 'at 0.1 "game_state:combat"', 'at 0.3 "game_state:menu"'],
        [*blend(0.1, "exploration", "combat", 0.4), *blend(0.3, "combat", "menu", 0.2)],
    ),
    "no blends": (
        "0.1.0",
        [block("state menu", block("bus sfx", "volume 0"))],
        [hum(), 'at 0.1 "game_state:menu"'],
        ['at 0.1 "set:Audio.sfx=0"'],
    ),
    "sources": ("typescript", [], [hum("rangeFade 99", "pitchVariation 0.3", "occlusion 0.5")], []),
    "cones": ("0.1.0", [], [hum("innerAngle 0.1", "outerAngle 1", "outerGain 0.2")], []),
    "cullDistance": ("typescript", [block("voices", "cullDistance 1")], [hum()], []),
    "limit": (
        "typescript",
        [block('sound "audio/0.wav"', "limit 1")],
        [hum(), hum("pitch 1.5", name="other")],
        [],
    ),
    "events": ("0.1.0", [block("event steps", 'take "audio/1.wav"')], [hum(), 'at 0.1 "play:steps"'], []),
    "panner": (
        "0.1.0",
        [block("listener", "panningModel hrtf"), block("voices", "resampler sinc")],
        [hum()],
        [],
    ),
    "actions": ("typescript", [], [hum(), 'at 0.1 "mix:effect:sfx:robot"', 'at 0.2 "mix:duck:sfx"'], []),
    "zones": (
        "typescript",
        [block("bus barks", "parent sfx")],
        [hum(), block('entity "hall"', block("ReverbZone", "bus barks", "send 1"))],
        [],
    ),
    "the stage's own": (
        "typescript",
        [],
        [
            hum(),
            block("resource Audio", "sfx 0.5"),
            block('entity "hush"', block("AudioBusFx", "bus sfx"), block("AudioSnapshot", "volume 0.1")),
            block("on alarm", "set hush.AudioBusFx.lowpass 300"),
            'at 0.1 "set:hush.AudioSnapshot.active=true"',
        ],
        [],
    ),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_as_the_game_plays_each_loss_as_the_scene_does(tmp_path, loss):
    release, mix, lines, games_own = LOSSES[loss]
    write(project(tmp_path, release), "mix.ogt", "mix", *mix)
    stage = write(tmp_path, "stage.ogt", "stage", 'mix "mix.ogt"', EARS, *lines)
    plan = export(tmp_path, stage)
    assert {Fit.APPROXIMATE, Fit.LEFT_OUT} & {finding.fit for finding in plan.findings}
    given = [block('entity "hum"', 'sound "audio/0.wav"')] * (release == "0.1.0")
    scene = f'scene "{Assets.around(tmp_path).name_of(plan.scene)}"'
    game = render(write(tmp_path, "game.ogt", "stage", scene, EARS, *given, *games_own))
    assert difference(game, render(stage, is_fitted=True)) < -60 < -20 < difference(game, render(stage))


def test_a_sounds_limit_reaches_a_later_game_as_an_event(tmp_path):
    write(project(tmp_path, "typescript"), "mix.ogt", "mix", block('sound "audio/0.wav"', "limit 2"))
    export(tmp_path)
    thrice = [f'at 0.0{n} "play:%s"' for n in (0, 2, 4)]
    mixed = write(tmp_path, "stage.ogt", "stage", 'mix "mix.ogt"', *(line % "audio/0.wav" for line in thrice))
    game = write(
        tmp_path, "game.ogt", "stage", 'scene "base/scenes/mix"', *(line % "event_0" for line in thrice)
    )
    assert difference(render(mixed), render(game)) < -60


@pytest.mark.parametrize("release", ["0.9.0", "typescript"])
@pytest.mark.parametrize("edited", ["900", "0.5"])
def test_a_removed_bus_that_was_edited_by_hand_gives_up_its_number(tmp_path, release, edited):
    feet, barks = block("bus feet", "volume 0.5", "lowpass 900"), block("bus barks", "volume 0.25")
    write(project(tmp_path, release), "mix.ogt", "mix", feet, barks)
    scene = export(tmp_path).scene
    scene.write_text(scene.read_text().replace(edited, f"{edited}1"))
    write(tmp_path, "mix.ogt", "mix", barks)
    stage = write(tmp_path, "stage.ogt", "stage", 'mix "mix.ogt"', hum("bus barks"))
    assert any("now user bus 15" in problem.message for problem in export(tmp_path, stage).problems)
    name, given = Assets.around(tmp_path).name_of(scene), block('entity "hum"', 'sound "audio/0.wav"')
    assert (
        difference(render(stage), render(write(tmp_path, "game.ogt", "stage", f'scene "{name}"', given)))
        < -60
    )
    assert f"{edited}1" in scene.read_text() and not export(tmp_path, stage).files


@pytest.mark.parametrize("release", ["0.9.0", "typescript"])
def test_exporting_again_changes_only_what_differs_and_keeps_hand_edits(tmp_path, release):
    folder = project(tmp_path, release)
    buses = block("bus sfx", "lowpass 900", "highpass 70"), block("bus barks", "volume 0.5")
    mix = write(folder, "mix.ogt", "mix", *buses, block("state menu", block("bus music", "volume 0.25")))
    first = export(folder)
    comment = "// mine\n" if release == "typescript" else "# mine\n"
    edited = first.scene.read_text().replace("70", "75") + comment
    first.scene.write_text(edited)
    first.code.write_text(first.code.read_text() + "// mine\n")
    mix.write_text(
        mix.read_text()
        .replace("900", "950")
        .replace("70", "80")
        .replace("state menu {", "state menu {\nblend 2")
    )
    again = export(folder)
    assert (
        "950" in first.scene.read_text()
        and "75" in first.scene.read_text()
        and comment in first.scene.read_text()
    )
    assert [problem.file for problem in again.problems if problem.code == "hand-edit"] == [
        str(first.scene),
        str(first.code),
    ]
    assert first.code.read_text().endswith("// mine\n")
    before = first.scene.read_text()
    mix.write_text(mix.read_text().replace("950", "960"))
    export(folder)
    assert first.scene.read_text() == before.replace("950", "960")
    write(folder, "mix.ogt", "mix", block("bus sfx", "highpass 80"))
    export(folder, discard_edits=True)
    text = first.scene.read_text()
    assert "80" in text and comment in text and not any(gone in text for gone in ("barks", "menu", "lowpass"))


@pytest.mark.parametrize("release", ["0.9.0", "typescript"])
def test_a_bus_keeps_its_entity_and_hand_edits_when_its_number_shifts(tmp_path, release):
    def export_buses(*buses):
        write(folder, "mix.ogt", "mix", *buses)
        plan = export(folder)
        lines = {
            entity.name: {line.key: line.spellings[0] for each in entity.children for line in each.children}
            for entity in entities_of(load(plan.scene))
        }
        return lines, [problem.message for problem in plan.problems if problem.code == "renumbered"]

    folder = project(tmp_path, release)
    feet, barks = block("bus feet", "lowpass 900"), block("bus barks", "volume 0.5", "lowpass 400")
    write(folder, "mix.ogt", "mix", feet)
    scene = export(folder).scene
    scene.write_text(scene.read_text().replace("900", "950"))
    for buses, was, now in (((barks, feet), 7, 8), ((feet,), 8, 7)):
        found, warnings = export_buses(*buses)
        assert warnings == [f"The bus `feet` was user bus {was}, and is now {now}."]
        assert [found["mix-bus-feet"][key] for key in ("index", "userBus", "lowpass")] == [
            *[str(now)] * 2,
            "950",
        ]
        assert found.get("mix-bus-barks", {}).get("lowpass") == ("400" if barks in buses else None)
    found, _ = export_buses(block("bus feet", "volume 0.5"))
    assert (found["mix-bus-feet"]["userBus"], found["mix-bus-feet"]["lowpass"]) == ("7", "950")


def test_a_stage_with_a_mix_and_its_export_is_told_that_the_music_doubles(tmp_path):
    def codes(*lines):
        open_stage(write(folder, "stage.ogt", "stage", *lines), Assets.around(folder), report := Report())
        return [problem.code for problem in report]

    folder, mix, scene = project(tmp_path, "typescript"), 'mix "mix.ogt"', 'scene "base/scenes/mix"'
    write(folder, "mix.ogt", "mix", block("music", 'stem calm "audio/0.wav"'))
    export(folder)
    assert (codes(mix), codes(scene), codes(mix, scene)) == ([], [], ["doubled-music"])


def test_the_blocks_of_a_text_scene_keep_the_same_fields_as_its_cook_demands(tmp_path):
    project(tmp_path, "0.1.0")
    for more in ([], ["lowpass 900"], []):
        write(
            tmp_path, "mix.ogt", "mix", block("bus sfx", "reverb 0.1", *more), block("bus ui", "highpass 90")
        )
        sfx, ui = (entity.first("AudioBusFx") for entity in load(export(tmp_path).scene).root.all("entity"))
        assert {line.key for line in sfx.children} == {line.key for line in ui.children}
        assert bool(ui.first("lowpass")) == bool(more)


def test_a_source_leaves_the_scene_only_by_leaving_its_own_stage(tmp_path):
    folder = project(tmp_path, "0.9.0")
    write(folder, "mix.ogt", "mix")
    yard, cellar = (
        write(folder, f"{name}.ogt", "stage", block(f'entity "{name}"', 'sound "audio/0.wav"'))
        for name in ("yard", "cellar")
    )
    export(folder, yard)
    plan = export(folder, cellar)
    assert not export(folder).files
    assert all(
        f'"{name}"' in path.read_text() for name in ("yard", "cellar") for path in (plan.scene, plan.code)
    )
    export(folder, write(folder, "yard.ogt", "stage", 'scene "scenes/mix.ogt"'))
    assert '"yard"' in plan.scene.read_text()
    export(folder, write(folder, "yard.ogt", "stage"))
    assert '"yard"' not in plan.scene.read_text() and '"cellar"' in plan.scene.read_text()


HAND_WRITTEN = """import { file } from "@origingame/engine/author";

export default file.scene({
  resources: { "og.Audio": { music: 0.8 } },
  entities: [
    { name: "mix-barks", components: {
      "og.AudioBusNode": { index: 8, parent: 2 },
      "og.AudioBusFx": { userBus: 8, highpass: 500, lowpass: 0 } } },
    { name: "mix-combat", components: { "og.AudioSnapshot": { volume: [1, 0.5, 1, 1, 1, 1, 1, 1, 0.4] } } },
    { name: "mix-crypt", components: { "og.Volume": { size: [8, 4, 8] }, "og.ReverbZone": { room: 0.9 } } },
  ],
});
"""


def test_a_scenes_mix_opens_on_the_desk_and_a_change_goes_back_to_its_own_line(tmp_path):
    scene = project(tmp_path, "typescript") / "content/scenes/sound.ts"
    scene.parent.mkdir(parents=True)
    scene.write_text(HAND_WRITTEN)
    session = Session(tmp_path)
    editor, scenes = session.model(MixEditor), session.model(SceneMixes)
    assert scenes.paths == [scene]
    scenes.open(scene)
    barks, combat = editor.mix.buses[8], editor.mix.states[1]
    assert (barks.name, barks.settings["parent"], barks.settings["highpass"]) == ("barks", 2, 500)
    assert (combat.blend, combat.buses) == (0.5, {"music": {"volume": 0.4}, "barks": {"volume": 0.4}})
    editor.set_bus("barks", {"highpass": 650})
    exporting = session.model(SceneExport)
    assert not exporting.problems and exporting.write()
    assert scene.read_text() == HAND_WRITTEN.replace("500", "650")
    session.close()


def test_the_command_finds_the_stage_reports_and_overwrites_nothing_else(tmp_path, capsys):
    def run(*words):
        with pytest.raises(SystemExit) as end:
            main(["mix", str(mix), "--json", *map(str, words)])
        return end.value.code, json.loads(capsys.readouterr().out)

    folder = project(tmp_path, "0.9.0")
    mix = write(folder, "mix.ogt", "mix", block("bus sfx", "effect cave"))
    fire = block('entity "fire"', 'sound "audio/0.wav"', block("AudioSource", "rangeFade 2"))
    stage = write(folder, "stage.ogt", "stage", 'mix "mix.ogt"', fire)
    (folder / "assets/level.ogt").write_text(new_file("scene", block('entity "fire"')))
    scene = folder / "assets/scenes/mix.ogt"
    code, result = run("--out", scene, "--dry-run", "--strict")
    assert code == 1 and not scene.exists()
    assert [(each["code"], each["file"]) for each in result["problems"]] == [
        ("left-out", str(stage)),
        ("approximate", str(mix)),
    ]
    assert run("--out", scene)[0] == 0 and 'entity "mix-fire-1"' in scene.read_text()
    assert 'og.load.sound(world, "audio/0.wav")' in (folder / "src/mix-controls.ts").read_text()
    assert run("--out", folder / "stray.ogt")[1]["problems"][0]["code"] == "not-cooked"
    for precious in (mix, stage, folder / "assets/audio/0.wav"):
        before = precious.read_bytes()
        assert run("--out", precious)[0] == 1 and precious.read_bytes() == before


def test_a_scene_that_changes_after_the_plan_is_not_overwritten(tmp_path):
    mix = write(project(tmp_path, "0.9.0"), "mix.ogt", "mix", block("bus sfx", "lowpass 900"))
    plan = plan_export(mix, None, tmp_path / "assets/mix.ogt", Assets.around(tmp_path))
    plan.scene.write_text("someone else's")
    with pytest.raises(Refused):
        plan.write()
    assert plan.scene.read_text() == "someone else's"


DRIVER = """
const og = { AudioSource: "source", AudioSnapshot: "snapshot", AudioEvent: "event", Music: "music" };
const written = {};
const world = {
  find: (name) => name,
  get: () => ({ nextBar: 4, nextBeat: 2.5 }),
  set: (name, record, fields) => (written[name] = { ...written[name], ...fields }),
};
setState(world, "combat");
updateMusic(world, 4);
playEvent(world, "steps");
console.log(JSON.stringify(written));
"""


def without_types(code):
    """The controls as JavaScript."""
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_typescript()))
    root, text = parser.parse(code).root_node, bytearray(code)
    assert not root.has_error
    waiting = [root]
    while waiting:
        node = waiting.pop()
        is_cast = node.parent and node.parent.type == "as_expression" and node.prev_sibling
        if is_cast or node.type in ("type_annotation", "import_statement", "export", "?"):
            is_ternary = node.parent.type == "ternary_expression"
            text[node.start_byte : node.end_byte] = node.text if is_ternary else b" " * len(node.text)
        else:
            waiting += node.children
    return text.decode()


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_controls_change_state_and_music_as_the_mix_does(tmp_path):
    boss = block("section boss", "crossfade 2", 'stem drums "audio/2.wav"')
    music = block("music", 'stem calm "audio/0.wav"', boss, block('stinger hit "audio/1.wav"', "on beat"))
    combat = block(
        "state combat", "blend 3", "layers drums", "section boss", "stinger hit", block("bus ui", "volume 0")
    )
    write(
        project(tmp_path, "typescript"),
        "mix.ogt",
        "mix",
        music,
        combat,
        block("event steps", 'take "audio/3.wav"'),
    )
    script = without_types(export(tmp_path).code.read_bytes()) + DRIVER
    assert json.loads(subprocess.run(["node", "-e", script], check=True, capture_output=True).stdout) == {
        "mix-state-combat": {"active": True, "fade": 3},
        "mix-music-main-calm": {"volume": 0, "fade": 2, "playing": False},
        "mix-music-boss-drums": {"volume": 1, "fade": 2, "startAt": 4, "retrigger": True},
        "mix-stinger-hit": {"startAt": 2.5, "retrigger": True},
        "mix-steps": {"trigger": True},
    }


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_without_snapshots_the_controls_set_the_buses_and_put_them_back(tmp_path):
    menu = block("state menu", block("bus sfx", "volume 0.25", "lowpass 800"))
    write(project(tmp_path, "0.1.0"), "mix.ogt", "mix", block("bus sfx", "volume 0.8"), menu)
    plan = export(tmp_path)
    driver = """
    const og = {}, written = [];
    const world = { find: (name) => name, set: (name, _, fields) => written.push([name, fields]) };
    world.setResource = (_, fields) => written.push(fields);
    for (const name of ["menu", "victory"]) setState(world, name);
    console.log(JSON.stringify(written));
    """
    ran = subprocess.run(
        ["node", "-e", without_types(plan.code.read_bytes()) + driver], check=True, capture_output=True
    )
    assert json.loads(ran.stdout) == [
        {"sfx": 0.25},
        ["mix-bus-sfx", {"lowpass": 800}],
        {"sfx": 0.8},
        ["mix-bus-sfx", {"lowpass": 0}],
    ]
    assert 'entity "mix-bus-sfx"' in plan.scene.read_text()


def test_footsteps_that_play_an_event_are_said_to_be_left_to_the_game(tmp_path):
    folder = project(tmp_path, "typescript")
    write(folder, "mix.ogt", "mix", block("event step", 'take "audio/0.wav"'))
    feet = block('entity "feet"', block("Footsteps", "event step"))
    plan = export(folder, write(folder, "stage.ogt", "stage", 'mix "mix.ogt"', feet))
    assert any(each.fit is Fit.LEFT_OUT and "feet" in each.message for each in plan.findings)
