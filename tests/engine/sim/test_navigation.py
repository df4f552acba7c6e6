"""A navmesh's profiles, areas and links, and shaped obstacles, as a stage and a script use them."""

import pytest
from pytest import approx

from engine import Mistake, Refused, load_stage
from engine.nav.mesh import surface
from engine.sim.stage.schemas import MAX_OBSTACLES

TWO_BANKS = (
    "agent; agent ogre { radius 2 }; box { center -5 -0.5 0; size 8 1 12 }; "
    "box { center 5 -0.5 0; size 8 1 12 }; "
    "area { id 2; center 5 0 0; size 1 1 20 }; "
    "link { id 4; start -2 0 0; end 2 0 0; kind ladder; traverse game }"
)
CLIMBER = "entity a { Transform { position -4 0 0 }; NavAgent { target 7 0 0; seeking true }; MORE }"


@pytest.fixture
def play(tmp_path):
    def play(body, more="Crowd { horizon 0; obstacleHorizon 0 }", engine="0.9.0"):
        stage = f'navmesh "banks.ogt"; {CLIMBER.replace("MORE", more)}; {body}'
        for path, kind, text in (
            ("project.ogt", "project", f'engine "{engine}"'),
            ("assets/banks.ogt", "navmesh", TWO_BANKS),
            ("playbench/stage.ogt", "stage", stage),
        ):
            lines = text.replace("{ ", "{\n").replace(" }", "\n}").replace("; ", "\n")
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(f"type {kind}\nversion 1\n---\n{lines}\n")
        return load_stage(tmp_path / "playbench/stage.ogt")

    return play


def status_after(run, ticks=300):
    run.step(ticks)
    return run.get("a.NavAgent.status")


def test_a_script_hears_of_a_link_and_finishes_it(play):
    run, heard = play(""), []
    run.on("NavLinkReached", heard.append)
    with pytest.raises(Mistake, match="not on a link"):
        run.do("finish_link:a")
    assert status_after(run) == "on_link"
    assert [(each.entity, each.args) for each in heard] == [("a", ("ladder", "4"))]
    run.do("finish_link:a")
    assert (status_after(run), run.warnings) == ("arrived", [])


def test_rules_and_steps_open_close_and_finish_links(play):
    run = play(
        'at 0 "link:4:close"; at 3 "link:4:toggle"; '
        "on NavLinkReached ladder { finish_link self; link 4 close }"
    )
    assert status_after(run, 170) == "partial"
    assert status_after(run) == "arrived"
    run.do("go_to:a:-4,0,0")
    assert status_after(run) == "partial"
    assert "unused-rule" not in [problem.code for problem in run.warnings]


@pytest.mark.parametrize(
    ("more", "x"), [("agent ogre", -3.2), ("NavFilter { areaCosts 1 2; excluded 2 }", 4)]
)
def test_an_entity_chooses_its_profile_and_its_areas(play, more, x):
    run = play("on NavLinkReached { finish_link self }", more)
    assert (status_after(run), run.get("a.Transform.position.x")) == ("partial", approx(x, abs=0.4))


@pytest.mark.parametrize(
    ("body", "more", "code"),
    [
        ('at 1 "link:5:open"', "Crowd", "unknown-link"),
        ("", "agent oger", "unknown-agent"),
        ("", "NavFilter { excluded 64 }", "bad-value"),
        ("", "NavFilter { areaCosts dear }", "bad-value"),
        ("", "NavFilter { excluded 1.5 }", "bad-value"),
        ("", "NavFilter { excluded 99 }", "bad-value"),
        ("obstacle b { point 0 0; point 1 0 }", "Crowd", "bad-outline"),
    ],
)
def test_mistakes_are_refused_before_the_run(play, body, more, code):
    with pytest.raises(Refused) as refusal:
        play(body, more)
    assert [problem.code for problem in refusal.value.problems] == [code]


def test_later_components_are_warned_of_in_an_early_project(play):
    warnings = play("", "Crowd; NavFilter { excluded 9 }", "0.1.0").warnings
    own = sorted(problem.code for problem in warnings if problem.file.endswith("stage.ogt"))
    assert own == ["other-release", "other-release", "unknown-area"]


@pytest.mark.parametrize(
    ("lines", "blocked", "free"),
    [
        ("size 8 2 1\nyaw 0.785", (2, -2), (2, 2)),
        ("size 1 2 1\nradius 3", (2, 2), (2.8, 2.8)),
        ("size 1 2 1\nyaw 3.1416\npoint 0 0\npoint 5 0\npoint 0 5", (-2, -2), (2, 2)),
    ],
)
def test_an_obstacle_blocks_its_own_shape(simulate, lines, blocked, free):
    run = simulate(
        f"floor\nobstacle crate {{\ncenter 0 1 0\nsolid {str('point' not in lines).lower()}\n{lines}\n}}\n"
    )
    spots = [(x, 0, z) for x, z in (blocked, free)]
    assert [bool(run.nav.navmesh.nearest(spot, (0.01, 1, 0.01))) for spot in spots] == [False, True]
    assert [bool(run.rays.cast((x, 3, z), (0, -1, 0), 2)) for x, _, z in spots] == [
        "point" not in lines,
        False,
    ]


def test_over_a_thousand_obstacles(simulate):
    crates = (f"obstacle c{n} {{\ncenter {n % 33 * 3 - 48} 0 {n // 33 * 3 - 48}\n}}\n" for n in range(1089))
    run = simulate("floor {\nsize 110 110\n}\n" + "".join(crates))
    taken = surface.area(run.nav.navmesh.bake.mesh) - surface.area(run.nav.navmesh.mesh)
    assert MAX_OBSTACLES >= 1089 and taken == approx(1089 * 4, rel=0.1)
