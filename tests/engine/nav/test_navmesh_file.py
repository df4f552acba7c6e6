import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engine.level.gltf.writer import glb_bytes
from engine.level.mesh import Mesh
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import read_navmesh
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report, Severity
from tests.engine.nav.levels import quad

HEADER = "type navmesh\nversion 1\n---\n"


def read(body, folder=Path()):
    report = Report()
    return read_navmesh(loads(HEADER + body, "nav.ogt"), Assets(folder, folder), report), report


def gathered(body, folder):
    navmesh, report = read(body, folder)
    return gather(navmesh, Assets(folder, folder), report), report


def told(report):
    return [(problem.severity, problem.code, problem.line) for problem in report]


def test_every_line_is_read():
    navmesh, report = read(
        "maxError 0.5\nagent {\nradius 0.3\nheight 2\nclimb 0.6\nslope 30\n}\ncellSize 0.1\ncellHeight 0.05\n"
        "tileSize 64.9\nbounds {\nmin 1 2 3\n}\nbox {\ncenter 1 2 3\n}\nbox\n"
    )
    assert not report
    assert navmesh.settings == BakeSettings(0.3, 2, 0.6, 30, 0.1, 0.05, 64, 0.5)
    assert navmesh.bounds == Bounds((1, 2, 3), (10, 10, 10))
    assert [(box.center, box.size) for box in navmesh.sources] == [
        ((1, 2, 3), (1, 1, 1)),
        ((0, 0, 0), (1, 1, 1)),
    ]


@pytest.mark.parametrize(
    ("body", "code", "line"),
    [
        ("box\nradius 0.4\n", "unknown-entry", 5),
        ("box\ncellsize 1\n", "unknown-entry", 5),
        ("agent {\n}\n", "no-triangles", 1),
        ("box\ncellSize 0\n", "bad-cell", 5),
        ("box\ncellHeight -1\n", "bad-cell", 5),
        ("model keep\n", "no-path", 4),
        ("terrain\n", "no-path", 4),
        ('model "absent.glb"\n', "missing-file", 4),
    ],
)
def test_scenario_1_refusals_name_their_line(body, code, line):
    assert told(read(body)[1]) == [(Severity.ERROR, code, line)]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("agent {\nradius wide\n}\n", "bad-value"),
        ("agent {\nradius\n}\n", "bad-value"),
        ("agent {\nradius 1e99\n}\n", "bad-value"),
        ("agent {\nraduis 2\n}\n", "unknown-field"),
        ("agent\nagent {\nradius 2\n}\n", "repeated-agent"),
        ("cellSize 0.2\ncellSize 3\n", "repeated-field"),
        ("cellSize 0.2 3\n", "bad-value"),
        ("box {\nsize 1 2\n}\n", "bad-value"),
        ("scene main\n", "no-path"),
        ("bounds {\nmin 11 0 0\n}\n", "inverted-bounds"),
    ],
)
def test_what_origin_passes_over_is_a_warning_and_changes_no_setting(body, code):
    navmesh, report = read("box\n" + body)
    assert [(problem.severity, problem.code) for problem in report] == [(Severity.WARNING, code)]
    assert navmesh.settings == BakeSettings()


def test_scenario_2_tile_size_is_clamped_but_an_odd_agent_is_kept():
    navmesh, report = read("box\ntileSize 4\nagent {\nradius -1\n}\n")
    assert (navmesh.settings.tile_size, navmesh.settings.radius, navmesh.settings.radius_cells) == (8, -1, 0)
    assert [problem.code for problem in report] == ["odd-value", "odd-value"]


def test_rounding_is_in_32_bits():
    assert BakeSettings(climb=0.3).climb_cells == 3
    assert BakeSettings(climb=1.3).climb_cells == 12
    assert BakeSettings(height=0).height_cells == 1


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "floor.glb").write_bytes(glb_bytes(Mesh(quad(0, 1, 0, 1))))
    (tmp_path / "floor.obj").write_text("v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n")
    Image.fromarray(np.full((3, 3), 255, "u1")).save(tmp_path / "flat.png")
    files = {
        "land": 'type terrain\nversion 1\n---\nheightmap "flat.png"\nheight 0 2\n',
        "made": "type terrain\nversion 1\n---\ngenerate {\n}\n",
        "text": "type model\nversion 1\n---\n",
        "main": 'type scene\nversion 1\n---\nentity "crate" {\nCollider {\nsize 2 2 2\n}\n}\n',
    }
    for name, text in files.items():
        (tmp_path / f"{name}.ogt").write_text(text)
    return tmp_path.resolve()


def test_sources_are_gathered_in_origins_order_and_placed(folder):
    geometry, report = gathered(
        'terrain "land.ogt" {\nposition 0 1 0\nstep 2.7\n}\n'
        'model "floor.glb" {\nscale 2 1 3\nquaternion 0 2 0 0\nposition 10 0 0\n}\nbox\nscene "main.ogt"\n',
        folder,
    )
    assert not report
    parts = {source.entry.key: geometry.triangles[part] for source, part in geometry.parts}
    assert [(key, len(part)) for key, part in parts.items()] == [
        ("scene", 12),
        ("box", 12),
        ("model", 2),
        ("terrain", 2),
    ]
    assert np.allclose(Mesh(parts["model"]).bounds, [(8, 0, -3), (10, 0, 0)])
    assert np.allclose(parts["terrain"][..., 1], 3)
    assert {file.name for file in geometry.files} == {"main.ogt", "floor.glb", "land.ogt", "flat.png"}


@pytest.mark.parametrize(
    ("line", "count"), [('terrain "made.ogt"', 12), ('model "text.ogt"', 12), ('model "floor.obj"', 13)]
)
def test_what_only_one_of_us_can_bake_is_a_warning(folder, line, count):
    geometry, report = gathered(f"box\n{line}\n", folder)
    assert len(geometry.triangles) == count
    assert [problem.severity for problem in report] == [Severity.WARNING]


def test_every_faulty_source_is_named_at_once(folder):
    (folder / "cut.glb").write_bytes((folder / "floor.glb").read_bytes()[:40])
    with pytest.raises(Refused) as refusal:
        gathered('model "cut.glb"\nscene "land.ogt"\nbox {\nsize 1e30 1 1\n}\n', folder)
    assert [Path(problem.file).name for problem in refusal.value.problems] == [
        "land.ogt",
        "nav.ogt",
        "cut.glb",
    ]


def test_reading_and_gathering_load_no_compiler():
    code = "import sys, engine.nav.bake.gather; sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0
