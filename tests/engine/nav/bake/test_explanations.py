"""Why-not-here, gaps between islands, and the report."""

import re

import numpy as np
import pytest
from pytest import approx

from engine.nav.bake.findings import review
from engine.nav.bake.gaps import find_gap
from engine.nav.bake.tried_fixes import trial_of_path
from engine.nav.bake.why import why_not
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from tests.engine.nav.levels import SLAB, baked, box, jumble, pieces, quad, ramp, wall_with_door

DEFAULTS = BakeSettings()
BEAM = box((0, 1.875, 0), (2, 0.25, 10))
STEP = box((2.5, 0.3125, 0), (5, 0.625, 10))
GATE = {"gate": Bounds((-0.5, 0, -5), (0.5, 1, 5))}


def advice_of(fix):
    advice = re.findall(r"`(\w+)` to (\d+\.?\d*\d|\d)", fix)
    return {name.replace("cellSize", "cell_size"): float(value) for name, value in advice}


@pytest.mark.parametrize(
    ("parts", "point", "reason", "words"),
    [
        ([SLAB], (1, 0, 1), "", "on the navmesh"),
        ([SLAB], (1, 1.5, 1), "", "on the navmesh"),
        ([ramp(50)], (0, 5.959, 0), "slope", "slopes 50.0° and the agent walks up to 45°"),
        ([SLAB, wall_with_door(0, 2)], (-0.25, 1, -3), "slope", "wall"),
        ([SLAB, wall_with_door(0, 2)], (0.3, 0, -3), "eroded", "A wall fills this column"),
        ([SLAB, wall_with_door(0, 2)], (-0.6, 0, -3), "eroded", "radius 0.5 rounds to 2 cells"),
        (
            [SLAB, wall_with_door(0, 1.25)],
            (0, 0, 0.7),
            "eroded",
            "This door is 4 cells wide; radius 0.5 rounds to 2 cells and needs 5",
        ),
        ([quad(-5, 5, 0, 1.5)], (0, 0, 0.7), "eroded", "strip of floor is 4 cells wide"),
        ([quad(-5, 5, -5, 5)[:, ::-1]], (0, 0, 0), "facing", "faces down"),
        (
            [SLAB, BEAM],
            (0, 0, 0),
            "headroom",
            "Headroom is 1.625 m and the agent needs 2 m. The gap is 1.75 m",
        ),
        (
            [SLAB, box((0, 0.15, 0), (3, 0.1, 3)), box((0, 0.6, 0), (3, 0.8, 3))],
            (0, 0, 0),
            "headroom",
            "Headroom",
        ),
        ([SLAB], (4.9, 0, 0), "ledge", "The floor ends"),
        ([SLAB], (5, 0, 5), "ledge", "The floor ends"),
        ([SLAB, STEP], (0.1, 0.625, 0), "ledge", "drop of 0.625 m here, and the agent climbs 0.5 m"),
        ([SLAB], (9, 0, 0), "no-geometry", "No triangle"),
        ([SLAB], (0, 9, 0), "no-geometry", "No triangle"),
        ([SLAB], (0, -9, 0), "no-geometry", "No triangle"),
        ([SLAB], (np.nan, 0, 1e39), "no-geometry", "not a point"),
    ],
)
def test_why_names_the_rule_and_its_numbers(parts, point, reason, words):
    why = why_not(baked(*parts), point)
    assert (why.walkable, why.reason, bool(why.fix)) == (not reason, reason, bool(reason))
    assert words in why.message


def test_why_knows_bounds_and_obstacles():
    result = baked(SLAB, bounds=Bounds((-3, -1, -3), (3, 1, 3)))
    assert why_not(result, (4, 0, 0))[1:3] == ("bounds", "x is 4 here, and `bounds` go from -3 to 3.")
    why = why_not(result, (0.8, 0, 0), GATE)
    assert (why.reason, "`gate`" in why.message) == ("obstacle", True)


@pytest.mark.parametrize(
    ("parts", "changes", "point"),
    [
        ([ramp(40)], {"climb": 0.25}, (0, 4.195, 0)),
        ([ramp(70)], {"slope": 80}, (0, 13.737, 0)),
        ([ramp(56)], {}, (0, 7.413, 0)),
        ([SLAB, BEAM], {}, (0, 0, 0)),
        ([SLAB, wall_with_door(0, 1.25)], {}, (0, 0, 0.7)),
        ([SLAB, wall_with_door(0, 2)], {}, (-0.6, 0, -3)),
    ],
)
def test_the_fix_that_why_gives_works(parts, changes, point):
    why = why_not(baked(*parts, **changes), point)
    mended = changes | advice_of(why.fix)
    assert not why.walkable
    assert why_not(baked(*parts, **mended), point).walkable


@pytest.mark.parametrize("seed", range(3))
def test_why_has_an_answer_for_every_surface(seed):
    triangles = jumble(seed)
    result = baked(triangles, settings=DEFAULTS)
    query = MeshQuery(result)
    for point in triangles[:: len(triangles) // 40].mean(axis=1):
        why = why_not(result, point)
        assert why.reason != "no-geometry"
        assert query.nearest(point, (0.01, 2, 0.01)) if why.walkable else why.fix


@pytest.mark.parametrize(
    ("parts", "end", "reason", "words"),
    [
        ([SLAB, wall_with_door(0, 1.25)], (3, 0, 0), "eroded", "This door is 4 cells wide"),
        ([SLAB, box((0, 1.5, 0), (0.5, 3, 10))], (3, 0, 0), "slope", "A wall 3 m high"),
        ([SLAB, STEP], (3, 0.6, 0), "ledge", "step of 0.625 m"),
        ([SLAB, BEAM], (3, 0, 0), "headroom", "Headroom is 1.625 m"),
        ([quad(-5, -1, -5, 5), quad(1, 5, -5, 5)], (3, 0, 0), "no-geometry", "3.5 m apart"),
        ([SLAB, quad(-5, 5, -5, 5, 3)], (3, 3, 0), "ledge", "3 m above the other"),
        (
            [quad(-5, 0, -5, 5), quad(0, 1, -5, 5, 0, 1.5), quad(1, 5, -5, 5, 1.5)],
            (3, 1.5, 0),
            "slope",
            "56.3°",
        ),
    ],
)
def test_a_gap_says_what_parts_two_islands(parts, end, reason, words):
    gap = find_gap(MeshQuery(baked(*parts)), (-3, 0, 0), end)
    assert (gap.reason, words in gap.message) == (reason, True), gap


def test_a_gap_is_where_the_islands_come_closest():
    query = MeshQuery(baked(SLAB, wall_with_door(2, 3.25), max_error=0))
    gap = find_gap(query, (-3, 0, -3), (3, 0, -3))
    assert gap.near[0] < 0 < gap.far[0]
    assert gap.near[2] == gap.far[2] == approx(2.75, abs=0.5)
    assert find_gap(query, (-3, 0, -3), (-3, 0, 3)) is None


def test_a_gap_is_the_way_round_that_the_radius_closed_and_not_the_nearest_wall():
    """Two rooms share a wall, and each has a door to a hall. The second door is the narrower."""
    shared = box((0, 1.5, 2.5), (0.5, 3, 5))
    front = [box(((a + b) / 2, 1.5, 0), (b - a, 3, 0.5)) for a, b in ((-5, -4), (-2.75, 3), (4, 5))]
    result, ends = baked(SLAB, shared, *front, radius=0.75), ((-2.5, 0, 3), (2.5, 0, 3))
    gap = find_gap(MeshQuery(result), *ends)
    assert "door is" in gap.message and "It measures 1 m" in gap.message
    assert gap.near[2] < 0 < gap.far[2] and gap.near[0] == approx(3.5, abs=0.6)
    assert trial_of_path(gap.cause, ends, {}).run(result).settings
    (row,) = (row for row in review(result, dict(zip("AB", ends, strict=True))) if row.code == "cut-off")
    assert gap.message in row.message


def test_a_gap_names_the_obstacle_in_the_way():
    query = MeshQuery(baked(SLAB))
    query.set_obstacles({"crate": Bounds((3, 0, 3), (3.5, 1, 3.5))} | GATE)
    gap = find_gap(query, (-3, 0, 0), (3, 0, 0))
    assert (gap.reason, "`gate`" in gap.message, gap.near[0], gap.far[0]) == ("obstacle", True, -1, 1)


def test_a_sound_level_has_nothing_to_report():
    assert review(baked(SLAB, wall_with_door(0, 2)), {"Hero": (-3, 0, 0), "Guard": (3, 0, 0)}) == []


def test_the_report_tells_a_roof_from_sealed_floor_and_from_floor_under_a_deck():
    deck = quad(-4.75, -2.75, -3, 3, 2.5)
    findings = review(baked(SLAB, box((1, 1.5, 0), (4, 3, 4)), deck))
    rows = [(finding.code, finding.point[1], finding.is_warning) for finding in findings]
    assert rows == [("sealed-floor", 0.125, True), ("island", 3.125, False), ("island", 2.625, False)]


def test_the_report_finds_points_off_the_mesh_or_cut_off():
    points = {"Imp": (0, 0, -3), "Hero": (-3, 0, 0), "Guard": (3, 0, 0), "Bat": (0, 30, 0)}
    findings = review(baked(SLAB, wall_with_door(0, 0.5)), points)
    assert [(finding.code, finding.point) for finding in findings if finding.is_warning] == [
        ("off-mesh", points["Imp"]),
        ("cut-off", points["Guard"]),
        ("off-mesh", points["Bat"]),
    ]
    assert findings[1].message.startswith("Guard is cut off from Hero. This door")


def test_the_report_finds_the_hidden_slope_limit():
    parts = quad(-10, -5, -5, 5), quad(-5, -2, -5, 5, 0, 2.5)
    (finding,) = review(baked(*parts, climb=0.25))
    assert (finding.code, "27°" in finding.message) == ("hidden-slope", True)
    assert -5 < finding.point[0] < -2


@pytest.mark.parametrize("degrees", [0, 10, 30, 45])
@pytest.mark.parametrize(
    ("width", "thickness", "cell_size", "radius"),
    [(1.1, 0.5, 0.25, 0.4), (0.9, 0.1, 0.1, 0.4), (0.7, 0.5, 0.5, 0.2), (1.3, 0.1, 0.5, 0.3)],
)
def test_every_question_finds_a_door_closed_by_rounding(degrees, width, thickness, cell_size, radius):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([(cos, 0, sin), (0, 1, 0), (-sin, 0, cos)])
    level = np.concatenate([SLAB, wall_with_door(1.03, 1.03 + width, thickness)]) @ turn
    start, end, middle, by_jamb = [(-3, 0, 0), (3, 0, 0), (0, 0, 1.03 + width / 2), (0, 0, 1.1)] @ turn
    result = baked(level, settings=DEFAULTS, cell_size=cell_size, radius=radius)
    (row,) = (finding for finding in review(result) if finding.code == "narrow-door")
    assert row.is_warning
    assert row.point[::2] == approx(middle[::2], abs=2 * cell_size)
    for answer in row, find_gap(MeshQuery(result), start, end), why_not(result, by_jamb):
        measured = re.search(r"door.* It measures ([\d.]+) m, so the agent would fit", answer.message)
        assert float(measured[1]) == approx(width, abs=0.02)
    mended = baked(level, settings=result.settings, **advice_of(row.trial.run(result).text))
    assert MeshQuery(mended).find_path(start, end).complete


@pytest.mark.parametrize(
    ("beyond", "words"),
    [
        ([box((0, 4, 1.6), (10, 8, 1))], "strip of floor"),  # another house, across a drop
        ([box((0, 3.4, 1.3), (10, 0.8, 0.4)), box((0, 2.9, 1), (10, 0.2, 0.8))], "gap"),  # a parapet
    ],
)
def test_a_ledge_on_a_roof_is_no_door(beyond, words):
    house = box((0, 4, -2), (10, 8, 4)), box((0, 2.9, 0.35), (10, 0.2, 0.7))
    assert f"This {words} is" in why_not(baked(SLAB, *house, *beyond, settings=DEFAULTS), (0, 3, 0.3)).message


def test_the_corner_of_a_room_is_no_door():
    result = baked(SLAB, box((0, 1.5, 0), (0.5, 3, 10)), box((0, 1.5, 0), (10, 3, 0.5)))
    assert "from the floor's edge" in why_not(result, (0.7, 0, 0.7)).message


def test_a_closed_door_with_a_way_round_is_only_noted():
    wall = wall_with_door(-4, -2.75)
    (door,) = review(baked(box((0, -0.5, 2), (10, 1, 14)), wall))
    assert (door.code, door.is_warning, "The way round" in door.message) == ("narrow-door", False, True)


def test_a_slit_too_narrow_for_the_agent_is_no_door():
    result = baked(SLAB, wall_with_door(0, 0.75))
    assert len(pieces(result)) == 2
    assert [finding.code for finding in review(result)] == ["island"]


@pytest.mark.parametrize(
    ("parts", "changes", "words"),
    [
        ([ramp(50)], {}, "the flattest is 50.0°"),
        ([ramp(40)], {"climb": 0.25}, "whatever `slope` says"),
        ([SLAB], {"bounds": Bounds((20, 0, 20), (30, 1, 30))}, "No triangle is inside `bounds`"),
        ([quad(-5, 5, -5, 5), quad(-5, 5, -5, 5, 1)[:, ::-1]], {}, "headroom"),
    ],
)
def test_an_empty_bake_names_its_cause(parts, changes, words):
    (finding,) = review(baked(*parts, **changes))
    assert (finding.code, words in finding.message) == ("empty-bake", True), finding


@pytest.mark.parametrize(
    ("parts", "changes", "points", "code"),
    [
        ([ramp(50)], {}, {}, "empty-bake"),
        ([box((0, 0, 0), (1.5, 1, 1.5))], {}, {}, "empty-bake"),
        ([quad(-5, 5, -5, 5), quad(-5, 5, -5, 5, 1)[:, ::-1]], {}, {}, "empty-bake"),
        ([quad(-10, -5, -5, 5), quad(-5, -2, -5, 5, 0, 2.5)], {"climb": 0.25}, {}, "hidden-slope"),
        ([box((0, -0.5, 2), (10, 1, 14)), wall_with_door(-4, -2.75)], {}, {}, "narrow-door"),
        ([SLAB, wall_with_door(0, 0.75)], {}, {"Hero": (-3, 0, 0), "Guard": (3, 0, 0)}, "cut-off"),
        ([SLAB, wall_with_door(0, 2)], {"radius": 1}, {"Hero": (0.8, 0, -3)}, "off-mesh"),
    ],
)
def test_a_row_names_settings_only_once_they_have_removed_it(parts, changes, points, code):
    result = baked(*parts, **changes)
    (row,) = (finding for finding in review(result, points) if finding.code == code)
    assert "`" not in row.fix
    mended = baked(*parts, **changes | advice_of(row.trial.run(result).text))
    assert code not in [finding.code for finding in review(mended, points)]


def test_a_row_that_no_setting_mends_says_so():
    result = baked(box((0, 0, 0), (0.3, 1, 0.3)))
    tried = review(result)[0].trial.run(result)
    assert tried == ("Check the level's scale. No setting that was tried gives it floor.", {})
