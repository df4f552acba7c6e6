"""A polygon may pass through a hill, which must not mislead what is said of the bake."""

from engine.level.models import load_model
from engine.nav.bake.baker import bake
from engine.nav.bake.changes import floor_changes
from engine.nav.bake.findings import review
from engine.nav.settings import BakeSettings
from engine.ogt.problems import Report
from tests.engine.nav.levels import hill


def test_a_field_with_a_hill_is_not_sealed_in_a_solid():
    assert not review(bake(hill(), BakeSettings()))


def test_another_tile_size_gains_and_loses_no_floor():
    changes = floor_changes(*(bake(hill(), BakeSettings(tile_size=size)) for size in (32, 8)))
    assert (changes.gained_area, changes.lost_area) == (0, 0)


def test_on_real_hills_another_tile_size_moves_only_outlines(corpus):
    triangles = load_model(corpus / "meshes/undulating.obj", Report()).corners
    changes = floor_changes(*(bake(triangles, BakeSettings(tile_size=size)) for size in (32, 64)))
    assert max(changes.gained_area, changes.lost_area) < 10
