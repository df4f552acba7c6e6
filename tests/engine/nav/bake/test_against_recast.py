"""Real Recast and Detour: their stored answers for two of their demo levels, and a live run on ours."""

import json

import numpy as np
import pytest
from pytest import approx

from benchmarks import peers
from benchmarks.peers.town import write_town
from engine.level.models import load_model
from engine.nav.bake.baker import bake
from engine.nav.bake.summary import summarise_paths
from engine.nav.mesh import surface
from engine.nav.settings import BakeSettings
from engine.ogt.problems import Report


def assert_alike(result, pairs, theirs, area):
    ours = summarise_paths(result, pairs)["pairs"]
    both = list(zip(ours, theirs, strict=True))
    lengths = np.sum([(a["length"], b["length"]) for a, b in both if a["reached"] and b["reached"]], axis=0)
    assert surface.area(result.mesh) == approx(area, rel=0.05)
    assert np.mean([a["reached"] == b["reached"] for a, b in both]) >= 0.97
    assert 0.95 < lengths[0] / lengths[1] <= 1.03


@pytest.mark.parametrize("name", ["dungeon", "nav_test"])
def test_area_reach_and_lengths_agree(corpus, name):
    answers = json.loads((corpus.parent / f"peers/answers/{name}.json").read_text())
    result = bake(load_model(corpus / f"meshes/{name}.obj", Report()).corners, BakeSettings())
    theirs = answers["pairs"]
    assert_alike(
        result, np.array([(pair["start"], pair["goal"]) for pair in theirs]), theirs, answers["area_m2"]
    )


@pytest.mark.skipif(not peers.has_recast(), reason="Recast is not installed")
def test_recast_itself_agrees_on_a_town_of_our_own(tmp_path):
    town, file = write_town(tmp_path, 48), tmp_path / "pairs.txt"
    result = bake(load_model(town, Report()).corners, BakeSettings())
    pairs = np.reshape(peers.ask("recast_peer", "pairs", town, 200, "--out", file)["pairs"], (-1, 2, 3))
    theirs = peers.ask("recast_peer", "paths", town, file)["results"]
    assert_alike(result, pairs, theirs, peers.ask("recast_peer", "bake", town)["area_m2"])
