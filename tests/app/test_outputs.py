"""No command replaces a source or an input, and each replaces its own earlier output."""

import os
import shutil

import pytest

RUN = "run playbench/keep.ogt --ticks 2"


@pytest.fixture(autouse=True)
def in_the_demo(demo, monkeypatch):
    monkeypatch.chdir(demo)


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("sfx jump --out", "assets/ai/guard.ogt"),
        ("sfx jump --out", "assets/audio/hit.ogt"),
        ("sfx jump --out", "assets/audio/alarm.wav"),
        ("sfx assets/audio/hit.ogt --pitch 2 --out", "assets/audio/hit.ogt"),
        (f"{RUN} --audio", "playbench/keep.ogt"),
        (f"{RUN} --audio", "assets/audio/voice.wav"),
        (f"{RUN} --audio", "src/components.ts"),
        ("test playbench --junit", "project.ogt"),
        ("bake assets/nav/keep.ogt --out", "assets/models/keep.glb"),
        ("bake assets/nav/keep.ogt --out", "assets/models/hero.glb"),
    ],
)
def test_a_source_is_refused(playbench, demo, command, victim):
    before = (demo / victim).read_bytes()
    code, _, err = playbench(*command.split(), victim)
    assert (code, "[overwrites-input]" in err, (demo / victim).read_bytes()) == (1, True, before)


def test_a_script_cannot_write_over_a_source(playbench, demo):
    before = (demo / "project.ogt").read_bytes()
    err = playbench(*RUN.split(), "--out", ".", "--commands", "0:dump_world:project.ogt").err
    assert ("not replaced" in err, (demo / "project.ogt").read_bytes()) == (True, before)


@pytest.mark.parametrize(
    ("command", "option", "name"),
    [
        ("sfx jump", "--pitch", "--out assets/audio/jump.ogt"),
        ("sfx jump", "--pitch", "--out assets/audio/jump.wav"),
        ("run playbench/keep.ogt", "--ticks", "--audio run.wav"),
        ("bake assets/nav/keep.ogt", "--radius", "--out assets/models/floor.glb"),
        ("bake assets/nav/keep.ogt", "--radius", "--out floor.gltf"),
        ("bake assets/nav/keep.ogt", "--radius", "--out floor.obj"),
    ],
)
def test_an_earlier_output_is_replaced(playbench, demo, command, option, name):
    written = set()
    for value in (1, 2):
        assert playbench(*command.split(), option, value, *name.split()).code == 0
        written.add((demo / name.split()[1]).read_bytes())
    assert len(written) == 2


def test_every_dump_replaces_its_earlier_self(playbench):
    script = (
        "0.1:dump_ai:guard:a;0.1:dump_nav:guard:b;0.1:dump_entity:guard:c;0.1:dump_world:d;0.1:get:guard:e"
    )
    for time in ("0.1", "0.5"):
        code, out, err = playbench("run", "playbench/keep.ogt", "--commands", script.replace("0.1", time))
        assert (code, out.count("og-out"), "not replaced" in err) == (0, 5, False)


def test_an_output_that_was_tuned_since_is_a_source(playbench, demo):
    playbench("sfx", "jump", "--out", "assets/jump.ogt")
    with (demo / "assets/jump.ogt").open("a") as file:
        file.write("# tuned\n")
    assert playbench("sfx", "jump", "--out", "assets/jump.ogt").code == 1


def test_a_loose_sound_that_the_stage_plays_is_an_input(playbench, demo, tmp_path):
    sound = shutil.copy(demo / "assets/audio/alarm.wav", tmp_path / "a.wav")
    (tmp_path / "s.ogt").write_text('type stage\nversion 1\n---\nentity "e" {\n  sound "a.wav"\n}\n')
    assert "made from" in playbench("run", tmp_path / "s.ogt", "--ticks", 1, "--audio", sound).err


def test_the_library_keeps_what_is_there(playbench, demo):
    tuned = (demo / "assets/audio/hit.ogt").read_bytes()
    code, out, _ = playbench("sfx", "library", "assets/audio", "--pitch", 2)
    assert (code, (demo / "assets/audio/hit.ogt").read_bytes()) == (0, tuned)
    assert "hit.ogt (already there, and kept)" in out
    assert (demo / "assets/audio/coin.ogt").exists()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_pipe_is_written_to_and_stays_a_pipe(playbench, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.wav")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    assert playbench("sfx", "coin", "--out", pipe).code == 0
    assert (os.read(reader, 4), pipe.is_fifo()) == (b"RIFF", True)
    os.close(reader)
