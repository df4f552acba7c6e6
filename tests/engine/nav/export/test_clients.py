"""Other engines' path finders on the exports.

They need Debian's librecast-dev, and THREE_PATHFINDING to name the folder where npm installed
`three` and `three-pathfinding`.
"""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from benchmarks import peers
from engine.level.fit import Fit
from engine.level.models import load_model
from engine.nav.bake.baker import bake
from engine.nav.export.formats import export
from engine.nav.markup import Area, Link, LinkKind, Markup
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from engine.ogt.problems import Report
from tests.engine.nav.levels import F, quad, random_spots

SCALES = {
    "nav_test.obj": 1,
    "dungeon.obj": 1,
    "undulating.obj": 1,
    "bridges.glb": 1,
    "tower-big.glb": 5,
    "fdm6.obj": 0.1,
}
PAIRS = 1000


@cache
def level(path):
    """Its bake, some pairs of points, and the length of our path between each, or None."""
    triangles = load_model(path, Report()).transformed(Fit(SCALES[path.name]).matrix).corners
    baked = bake(triangles, BakeSettings())
    pairs, query = random_spots(baked.mesh, 2 * PAIRS).reshape(-1, 2, 3), MeshQuery(baked)
    paths = (query.find_path(*pair) for pair in pairs)
    return baked, pairs, np.array([path.length if path.complete else np.nan for path in paths])


def ask(command, baked, file, pairs, **options):
    export(baked, file)
    np.savetxt(listed := file.with_name("pairs.txt"), np.reshape(pairs, (-1, 6)), "%.5f")
    return json.loads(subprocess.check_output([*command, file, listed], **options))


@pytest.fixture
def detour(tmp_path):
    def lengths(baked, pairs):
        results = ask([peer, "paths"], baked, tmp_path / "nav.bin", pairs)["results"]
        return np.array([result["length"] for result in results], float)

    peer = peers.program("recast_peer") if peers.has_recast() else pytest.skip("Recast is not installed")
    return lengths


def assert_reaches_ours_and_no_others(theirs, lengths):
    ours = ~np.isnan(lengths)
    print(f"{(theirs & ours).sum()} of our {ours.sum()}, and {(theirs & ~ours).sum()} others")
    assert (theirs & ours).sum() >= 0.99 * ours.sum() > 0
    assert not (theirs & ~ours).any()


@pytest.mark.parametrize("name", SCALES)
def test_detour_reaches_what_we_do(detour, corpus, name):
    baked, pairs, ours = level(corpus / "meshes" / name)
    theirs = detour(baked, pairs)
    assert_reaches_ours_and_no_others(~np.isnan(theirs), ours)
    assert np.nanmedian(theirs / ours) == pytest.approx(1, abs=0.03)


def test_detour_takes_links_of_any_length_and_only_as_they_allow(detour):
    spots = [(x, 0, 0) for x in (0, 8, 60, 70)]
    links = (
        Link(1, (2, 0, 0), (6, 0, 0), bidirectional=False),
        Link(2, (9, 0, 1), (59, 0, 1), LinkKind.TELEPORT),
        Link(3, (62, 0, 0), (68, 0, 0), LinkKind.DOOR, open=False),
    )
    floors = np.concatenate([quad(x - 3, x + 3, -3, 3) for x, _, _ in spots])
    baked = bake(floors, F, markup=Markup((Area(5, Bounds((0, -1, -3), (1, 1, 3))),), links))
    pairs = [(start, goal) for start in spots for goal in spots]
    ours = [MeshQuery(baked).find_path(*pair).complete for pair in pairs]
    assert (~np.isnan(detour(baked, pairs))).tolist() == ours
    assert sum(ours) == 8


@pytest.mark.parametrize("name", SCALES)
def test_three_pathfinding_reaches_what_we_do(corpus, tmp_path, name):
    folder = os.environ.get("THREE_PATHFINDING")
    if not (folder and shutil.which("node")):
        pytest.skip("three-pathfinding is not installed")
    baked, pairs, ours = level(corpus / "meshes" / name)
    script = Path(__file__).with_name("three_paths.mjs").read_text()
    answer = ask(
        ["node", "--input-type=module", "-e", script], baked, tmp_path / "nav.glb", pairs, cwd=folder
    )
    assert answer["groups"] == len(surface.islands(baked.mesh))
    assert_reaches_ours_and_no_others(np.array(answer["reached"]), ours)
