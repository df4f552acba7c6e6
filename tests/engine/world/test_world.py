import numpy as np
import pytest

from engine.ogt.schema import Field, Kind, Schema
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.kernels import compose_poses, move_bodies
from engine.world.world import World

FOE = Schema("Foe", "", (Field("boss", Kind.BOOL, False), Field("hp", Kind.F32, 0.1)))
TUNING = Schema("Tuning", "", (Field("reach", Kind.F64, 1.5),))


@pytest.fixture
def world():
    return World(4, [FOE], [TUNING])


def test_restoring_a_snapshot_restores_the_hash_and_the_arrays_that_systems_hold(world):
    imp = world.spawn("imp")
    counters = world.allocate("test.counters", "i4", 3)
    foes = world.table(FOE)
    before, snapshot = world.hash(), world.snapshot()
    world.insert(imp, FOE, hp=7)
    counters[1] = 5
    assert world.hash() != before
    world.restore(snapshot)
    assert (world.hash(), counters[1], foes[imp]["present"]) == (before, 0, False)


def test_a_field_is_found_by_its_address(world):
    world.spawn("first")
    imp = world.spawn("imp")
    world.insert(imp, FOE, hp=7)
    hp, reach = world.address("Foe", "hp"), world.address("Tuning", "reach")
    assert world.memory.view("f4")[(hp.offset + imp * hp.stride) // 4] == 7
    assert world.memory.view("f8")[(reach.offset + imp * reach.stride) // 8] == 1.5
    assert world.address("Foe", "mana") is None


def test_fields_read_back_as_they_were_written(world):
    world.insert(world.spawn("imp"), FOE)
    assert world.read(0, FOE) == {"boss": False, "hp": 0.1}


def test_despawning_takes_the_children_and_ends_the_handle(world):
    cart = world.spawn("cart")
    world.spawn("wheel", cart)
    assert world.index_of(2**32) == cart
    world.despawn(cart)
    assert (world.index_of(2**32), world.find("wheel"), world.having(TRANSFORM)) == (None, None, [])


def test_a_child_is_scaled_turned_and_carried_by_its_parent(world):
    quarter_turn = (0, 0.5**0.5, 0, 0.5**0.5)
    cart = world.spawn("cart", position=(10, 0, 0), quaternion=quarter_turn, scale=(2, 2, 2))
    wheel = world.spawn("wheel", cart, position=(0, 0, 1), quaternion=quarter_turn)
    world.insert(cart, VELOCITY, linear=(0, 2, 0))
    move_bodies(world.table(TRANSFORM), world.table(VELOCITY), np.float32(0.5))
    compose_poses(world.entities, world.table(TRANSFORM), world.poses)
    assert world.poses[wheel]["position"] == pytest.approx([12, 1, 0], abs=1e-5)
    assert world.poses[wheel]["quaternion"] == pytest.approx([0, 1, 0, 0], abs=1e-5)
