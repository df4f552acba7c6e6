import math

import numpy as np
import pytest

from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.ai.perception.inspect import Mood, Verdict, cone_outlines, ever_seen, senses, sighting
from engine.level.mesh import box_mesh
from engine.world.components import COLLIDER, TRANSFORM
from engine.world.kernels import compose_poses
from tests.engine.ai.bench import Bench

WALL = box_mesh((0, 1, 3.1), (4, 4, 0.2))


def scene(*heroes, mesh=None, flat=False, **perception):
    bench = Bench("tree { stop }", mesh=mesh, flat=flat)
    bench.agent(senses=perception)
    for at in heroes:
        bench.hero(at)
    return bench


def target(bench):
    bench.tick()
    perception = bench.row(PERCEPTION)
    return bench.world.index_of(int(perception["target"])) if perception["sees"] else None


def with_crate(bench, at, **collider):
    crate = bench.world.spawn("crate", position=at)
    bench.world.insert(crate, COLLIDER, **collider)
    compose_poses(bench.world.entities, bench.world.table(TRANSFORM), bench.world.poses)
    bench.caster.after_restore()
    return bench


def test_the_nearest_visible_wins_and_the_lower_handle_on_a_tie():
    assert target(scene((0, 0, 6), (0, 0, -1), (1, 0, 4), (-1, 0, 4))) == 3
    assert target(scene((0, 0, 4), (5, 0, 4), mesh=WALL)) == 2


def test_walls_and_colliders_hide_unless_told_otherwise():
    assert target(scene((0, 0, 5), mesh=WALL)) is None
    assert target(scene((0, 0, 3.04), mesh=WALL)) == 1
    assert target(scene((0, 0, 5), mesh=WALL, occlude=False)) == 1
    assert target(scene((0, 0, 5), mesh=WALL, occluders=2)) == 1
    assert target(with_crate(scene((0, 0, 5)), (0, 0, 2))) is None
    assert target(with_crate(scene((0, 0, 5)), (0, 0, 2), sensor=True)) == 1


def test_the_heading_is_forward_then_the_walk_then_the_transform():
    bench = scene((4, 0, 0))
    assert target(bench) is None
    bench.row(TRANSFORM)["quaternion"] = 0, math.sqrt(0.5), 0, math.sqrt(0.5)
    assert target(bench) == 1
    bench.nav["velocity"] = -1, 0, 0
    assert target(bench) is None
    bench.nav["velocity"] = 0.04, 9, 0
    assert target(bench) is None
    bench.row(PERCEPTION)["forward"] = 1, 0, 0
    assert target(bench) == 1


def test_a_flat_world_looks_along_x_on_the_xy_plane():
    assert target(scene((0, 4, 0), (4, 1, 0), flat=True)) == 2


def test_an_inactive_agent_perceives_and_walks_on():
    bench = scene((0, 0, 4))
    bench.row(AI_AGENT)["active"], bench.nav["seeking"] = False, True
    assert (target(bench), bench.nav["seeking"], bench.ai.trace(0)) == (1, True, None)


def test_a_restart_drops_an_unseen_target_but_not_where_it_was():
    bench = scene((0, 0, 4))
    bench.tick()
    bench.move(1, (0, 0, 40))
    bench.ai.restart(0)
    bench.tick()
    assert (bench.ai.get_key(0, "target"), bench.ai.get_key(0, "lastSeen")) == (0, (0, 0, 4))


def test_a_despawned_target_is_remembered_but_cannot_be_chased():
    bench = Bench("tree { chase }")
    bench.agent(senses={})
    bench.hero((0, 0, 4))
    assert bench.statuses(1) == "r"
    bench.world.despawn(1)
    assert (bench.statuses(1), bench.ai.get_key(0, "target")) == ("f", bench.world.handle(1))


def test_the_nearest_noise_is_heard_but_never_a_childs():
    bench = scene()
    child = bench.world.spawn("mouth", parent=0)
    for at, source in [((5, 0, 0), -1), ((0, 0, 1), child), ((0, 2, 0), -1), ((2, 0, 0), -1)]:
        bench.ai.noise(at, source=source)
    bench.tick()
    assert np.count_nonzero(bench.ai.noises["due"]) == 4
    bench.tick()
    assert (bench.ai.get_key(0, "heardAt"), bench.ai.get_key(0, "target")) == ((0, 2, 0), 0)
    assert not bench.ai.noises["due"].any()


@pytest.mark.parametrize("flat", [False, True])
def test_a_crowd_perceives_as_if_every_pair_were_tried(flat):
    random, count = np.random.default_rng(7), 300
    places = ((random.random((count, 3)) - 0.5) * ((150, 150, 0) if flat else (150, 4, 150))).astype(
        np.float32
    )
    places[:4] = [(1e30, 0, 0), (np.nan, 0, 0), (-np.inf, 0, 0), (4000, 0, 0)]
    sights, teams = random.choice([0, 3, 8, 20, 500], count), random.integers(0, 3, count)
    bench = Bench("tree { stop }", flat=flat, capacity=count)
    for place, sight, team in zip(places, sights, teams, strict=True):
        agent = bench.agent(place, {"sight": sight, "fov": 360, "team": team, "hearing": sight / 2})
        bench.world.insert(agent, PERCEIVABLE, team=team)
    noises, loudness = places[4:60] + np.float32(1.5), random.random(56).astype(np.float32) * 2
    for place, loud in zip(noises, loudness, strict=True):
        bench.ai.noise(place, loud)
    bench.tick(2)
    with np.errstate(all="ignore"):
        gaps = np.linalg.norm(places[:, None] - places, axis=2)
        audible = np.linalg.norm(places[:, None] - noises, axis=2) <= sights[:, None] / 2 * loudness
    gaps = np.where((gaps <= sights[:, None]) & (teams[:, None] != teams), gaps, np.inf)
    perceptions = bench.world.table(PERCEPTION)
    assert (
        perceptions["target"].tolist() == np.where(gaps.min(1) < np.inf, gaps.argmin(1) + 2**32, 0).tolist()
    )
    assert perceptions["heard"].tolist() == audible.any(1).tolist()


@pytest.mark.parametrize(
    ("at", "verdict", "sentence"),
    [
        ((0, 0, 2), Verdict.SEEN, "agent0 sees hero, 2.00 m away."),
        ((0, 0, 9.5), Verdict.TOO_FAR, "it is 9.50 m away, 1.50 m past its sight of 8 m."),
        ((3, 5, 0), Verdict.OUTSIDE_CONE, "it is 30.0° outside the cone (fov 120°)."),
        ((0, 0, 5), Verdict.BLOCKED, "the level blocks the view 3.00 m away, at 0.0 0.0 3.0."),
    ],
)
def test_a_sighting_is_one_sentence_that_agrees_with_perception(at, verdict, sentence):
    bench = scene(at, mesh=WALL)
    is_seen, before = target(bench) == 1, bench.world.hash()
    found = sighting(bench.ai, 0, 1)
    assert (found.verdict, is_seen, bench.world.hash()) == (verdict, verdict is Verdict.SEEN, before)
    assert found.sentence.endswith(sentence)
    assert found.blocked_at == (pytest.approx((0, 0, 3)) if verdict is Verdict.BLOCKED else None)


def test_sightings_name_teams_rivals_crates_and_missing_components():
    bench = with_crate(scene((1, 0, 1), (-3, 0, 3), (0, 0, 6)), (0, 0, 3))
    bench.tick()
    assert sighting(bench.ai, 0, 2).sentence.endswith("but its target is the nearer hero.")
    assert "crate blocks the view 2.50 m away" in sighting(bench.ai, 0, 3).sentence
    assert sighting(bench.ai, 0, 4).sentence == "Nobody sees crate: it has no Perceivable."
    assert sighting(bench.ai, 1, 2).sentence == "hero sees nothing: it has no Perception."
    bench.row(PERCEPTION)["team"] = 1
    assert sighting(bench.ai, 0, 1).sentence == "agent0 ignores hero: both are on team 1."


def test_memory_runs_down():
    bench = scene((0, 0, 4))
    bench.tick()
    assert (senses(bench.ai, 0).mood, senses(bench.ai, 0).memory_left) == (Mood.SEEING, 1)
    bench.move(1, (0, 0, 40))
    bench.tick(45)
    assert (senses(bench.ai, 0).mood, senses(bench.ai, 0).memory_left) == (
        Mood.REMEMBERING,
        pytest.approx(0.75),
    )


def test_a_cone_is_clipped_by_walls():
    [fan] = cone_outlines(scene(mesh=WALL, eyeHeight=1.6).ai, [0], rays=3)
    assert fan == pytest.approx(np.array([(0, 0, 0), (6.928, 0, 4), (0, 0, 3), (-6.928, 0, 4)]), abs=1e-3)


def test_a_run_of_poses_leaves_blind_spots():
    ai, floor = scene(mesh=WALL, eyeHeight=1).ai, [(0, 0, 2), (0, 0, 5), (0, 0, -2), (30, 0, 2)]
    assert ever_seen(ai, 0, [(0, 0, 0)], [(0, 0, 1)], floor).tolist() == [True, False, False, False]
    two_poses = [(0, 0, 0), (6, 0, 5)], [(0, 0, 1), (-1, 0, 0)]
    assert ever_seen(ai, 0, *two_poses, floor).tolist() == [True, True, False, False]
