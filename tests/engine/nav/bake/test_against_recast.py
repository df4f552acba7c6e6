"""Real Recast and Detour's answers for two of their own demo levels."""

import json

import numpy as np
import pytest
from pytest import approx

from engine.level.models import load_model
from engine.nav.bake.baker import bake
from engine.nav.bake.summary import summarise_paths
from engine.nav.mesh import surface
from engine.nav.settings import BakeSettings
from engine.ogt.problems import Report


@pytest.mark.parametrize("name", ["dungeon", "nav_test"])
def test_area_reach_and_lengths_agree(corpus, name):
    answers = json.loads((corpus.parent / f"peers/answers/{name}.json").read_text())
    result = bake(load_model(corpus / f"meshes/{name}.obj", Report()).corners, BakeSettings())
    theirs = answers["pairs"]
    ours = summarise_paths(result, np.array([(pair["start"], pair["goal"]) for pair in theirs]))["pairs"]
    both = list(zip(ours, theirs, strict=True))
    lengths = np.sum([(a["length"], b["length"]) for a, b in both if a["reached"] and b["reached"]], axis=0)
    assert surface.area(result.mesh) == approx(answers["area_m2"], rel=0.05)
    assert np.mean([a["reached"] == b["reached"] for a, b in both]) >= 0.97
    assert 0.95 < lengths[0] / lengths[1] <= 1.03
