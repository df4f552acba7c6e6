"""Whatever is done to a file that a stage uses, `check`, `run`, `test`, the API and the window agree."""

import json
import re
import shutil

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import engine
import resources
from engine.ogt.generation import Generation
from engine.project.conversion.converter import convert
from tests.app.test_one_account import in_the_window
from tests.engine.sim.projects import write

FILES = {
    "project.ogt": ("project", 'name "game"; engine "0.9.0"; tick 30'),
    "playbench/stage.ogt": (
        "stage",
        'duration 0.1; navmesh "nav.ogt"; scene "level.ogt"; mix "mix.ogt"; entity "me"; expect 0 alive me;'
        'on bite { play "bite.ogt" }',
    ),
    "playbench/mix.ogt": ("mix", 'bus sfx { volume 0.5 }; event steps { take "step.wav" }'),
    "assets/nav.ogt": (
        "navmesh",
        'box { size 8 0.2 8 }; model "rock.glb"; terrain "land.ogt"; scene "walls.ogt"',
    ),
    "assets/land.ogt": ("terrain", 'heightmap "land.png"; height 0 0.1; size 4 4'),
    "assets/walls.ogt": ("scene", 'entity "wall" { Collider { size 1 1 1 } }'),
    "assets/level.ogt": ("scene", 'entity "a" { prefab "imp.ogt"; Transform { position 2 0 2 } }'),
    "assets/imp.ogt": ("prefab", 'entity "imp" { AiAgent { behaviour "mind.ogt" }; NavAgent { speed 2 } }'),
    "assets/mind.ogt": ("behaviour", 'tree { Sequence { command bite; use "rest.ogt" } }'),
    "assets/rest.ogt": ("behaviour", "tree { utility { option nap { score 0.5; wait 1 } } }"),
    "assets/bite.ogt": ("sfx", 'preset "hit"; pitch 2'),
    "assets/step.wav.ogt": ("import", "sound { chunk 2 }"),
}
NOT_NEEDED = ("step.ts", "land-png.ts")
"""Their raw files are named by path, and a damaged import no longer says whose it is."""
ONLY_BAKING_SHOWS = {"too-many-columns", "too-many-levels", "no-triangles"}
_WORD = re.compile(rb'[\w.]+|"[^"]*"|\S')


@pytest.fixture(scope="module")
def projects(tmp_path_factory, samples):
    """The same game in late text and in TypeScript."""
    text = tmp_path_factory.mktemp("sound") / "text"
    for name, (kind, body) in FILES.items():
        write(text / name, kind, body)
    shutil.copy(resources.DEMO / "assets/audio/alarm.wav", text / "assets/step.wav")
    shutil.copy(samples / "grey16_alpha.png", text / "assets/land.png")
    shutil.copy(resources.DEMO / "assets/models/imp.glb", text / "assets/rock.glb")
    convert(text, text.with_name("declared"), Generation.TYPESCRIPT)
    return text, text.with_name("declared")


@st.composite
def damaged(draw, content):
    """None for a file that is gone."""
    start, stop = draw(st.sampled_from([word.span() for word in _WORD.finditer(content[:2000])]))
    word = draw(st.sampled_from([b"", b"x", b"-1", b"1e9", b'"x"', b"{", b"}", b"f()", b"\xe9", b"\nx 1\n"]))
    return draw(st.sampled_from([*[content[:start] + word + content[stop:]] * 6, content[:start], None]))


@settings(max_examples=20, phases=[Phase.generate])
@given(st.data())
def test_all_agree_on_any_fault(playbench, projects, tmp_path_factory, data):
    project = shutil.copytree(data.draw(st.sampled_from(projects)), tmp_path_factory.mktemp("any") / "game")
    stage = project / "playbench/stage.ogt"
    files = sorted(str(path.relative_to(project)) for path in project.rglob("*.*") if path != stage)
    victim = project / data.draw(st.sampled_from(files))
    content = data.draw(damaged(victim.read_bytes()))
    victim.unlink() if content is None else victim.write_bytes(content)

    def verdict(*words):
        code, out, _ = playbench(*words, "--json")
        return code, {
            (p["file"], p["line"], p["code"]) for p in json.loads(out)["problems"] if "tick" not in p
        }

    code, problems = verdict("check", stage)
    ran = verdict("run", stage)
    assert verdict("test", stage) == ran
    assert problems <= ran[1] and {code for *_, code in ran[1] - problems} <= ONLY_BAKING_SHOWS
    assert "check-failed" not in {code for *_, code in problems}
    whole = verdict("check", project)[1]
    assert {(each.file, each.line, each.code) for each in in_the_window(project)} >= whole
    if victim.name not in NOT_NEEDED:
        assert {each for each in whole if each[0] == str(victim)} <= problems
    if code or ran[0]:
        assert ran[0]
        with pytest.raises(engine.Refused):
            engine.load_stage(stage)
