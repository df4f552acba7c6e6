"""The lines that a navmesh file gained after Origin 0.1.0."""

import pytest

from engine.nav.markup import Area, Link, LinkKind
from engine.nav.navmesh_file import read_navmesh
from engine.nav.shapes import Box, Cylinder, Prism
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report, Severity

ENDS = "start 0 0 0; end 3 0 0"


@pytest.fixture
def read(tmp_path):
    def read(body, engine="0.9.0"):
        (tmp_path / "project.ogt").write_text(f'type project\nversion 1\n---\nengine "{engine}"\n')
        lines = body.replace("{ ", "{\n").replace(" }", "\n}").replace("; ", "\n")
        document, report = loads(f"type navmesh\nversion 1\n---\nbox\n{lines}\n", "nav.ogt"), Report()
        return read_navmesh(document, Assets.around(tmp_path), report), report

    return read


def test_12_the_unnamed_profile_is_the_default_wherever_it_stands(read):
    navmesh, report = read("cellSize 0.1; agent ogre { radius 1.5 }; agent { radius 0.3 }")
    assert not report
    assert [(each.name, each.settings.radius) for each in navmesh.profiles] == [("", 0.3), ("ogre", 1.5)]
    assert navmesh.for_agent("ogre").settings.radius_cells == 15
    assert read("agent b { radius 1 }; agent a")[0].settings.radius == 1
    with pytest.raises(Refused, match="Use one of: ogre"):
        navmesh.for_agent("oger")


def test_areas_and_links_are_read(read):
    navmesh, report = read(
        "area { id 1; size 2 2 2; yaw 0.5 }; area { id 2; radius 3; point 0 0 0 }; "
        "area { id 63; point 0 9 0; point 1 9 0; point 0 9 1; top 4 }; "
        f"link {{ id 7; {ENDS} }}; "
        f"link {{ id 8; {ENDS}; kind ladder; bidirectional false; cost 2; duration 3; "
        "open false; traverse game }"
    )
    assert not report
    assert navmesh.markup.areas == (
        Area(1, Box((0, 0, 0), (2, 2, 2), 0.5)),
        Area(2, Cylinder((0, 0, 0), 3, 2)),
        Area(63, Prism(((0, 0), (1, 0), (0, 1)), -1, 4)),
    )
    assert navmesh.markup.links == (
        Link(7, (0, 0, 0), (3, 0, 0)),
        Link(8, (0, 0, 0), (3, 0, 0), LinkKind.LADDER, False, 2, 3, False, True),
    )
    assert read(f"link {{ id 1; {ENDS}; cost -4 }}")[0].markup.links[0].cost == 0


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('agent "big one"', "bad-agent"),
        ("agent a; agent a", "repeated-agent"),
        ("agent; agent", "repeated-agent"),
        ("; ".join(f"agent a{number}" for number in range(17)), "too-large"),
        ("area", "missing-field"),
        ("area { id 64 }", "bad-value"),
        ("area { id 1.5 }", "bad-value"),
        ("area { id 1; point 0 0 0; point 1 0 0 }", "bad-outline"),
        (f"link {{ id 0; {ENDS} }}", "bad-value"),
        (f"link {{ id 1; {ENDS} }}; link {{ id 1; {ENDS} }}", "repeated-link"),
        ("link { id 1; start 0 0 0 }", "missing-field"),
        (f"link {{ id 1; {ENDS}; kind rope }}", "bad-value"),
        (f"link {{ id 1; {ENDS}; traverse me }}", "bad-value"),
    ],
)
def test_what_the_later_cook_refuses_is_an_error_only_there(read, body, code):
    assert [(problem.severity, problem.code) for problem in read(body)[1]] == [(Severity.ERROR, code)]
    early = read(body, "0.1.0")[1]
    assert not early.errors and code in [problem.code for problem in early]


def test_an_early_project_runs_later_lines_with_a_warning_for_each_kind(read):
    navmesh, report = read(f"agent ogre; area {{ id 1 }}; area {{ id 2 }}; link {{ id 1; {ENDS} }}", "0.1.0")
    assert [(problem.code, problem.line) for problem in report] == [("other-release", n) for n in (5, 6, 12)]
    assert (len(navmesh.markup.areas), len(navmesh.markup.links)) == (2, 1)
