"""The kernels beside a plain interpreter, on generated behaviours in a world that changes at random."""

from collections import Counter
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from engine.ai import grammar
from engine.ai.components import AI_AGENT, PERCEPTION
from engine.ai.explain import why
from engine.ai.terms import Status
from engine.ai.trace import Happening
from engine.nav.components import NavStatus
from engine.world.components import TRANSFORM
from tests.engine.ai import generate
from tests.engine.ai.bench import FOE, GAME, Bench, assets_of
from tests.engine.ai.reference import Reference

BEHAVIOURS = 120
TICKS = 40


def disturb(bench, reference, random):
    """Stands in for the game and for navigation."""
    if random.random() < 0.2:
        bench.move(1, (random.randint(-3, 3), 0, random.choice([0, 2, 30])))
    if bench.goal and random.random() < 0.2:
        bench.move(0, bench.goal)
    bench.nav["status"] = random.choice([NavStatus.MOVING] * 6 + [NavStatus.ARRIVED, NavStatus.UNREACHABLE])
    if random.random() < 0.2:
        bench.row(FOE)["hp"], bench.row(GAME)["phase"] = random.choice([0, 0.1, 2]), random.randint(0, 2)
    if random.random() < 0.1:
        bench.ai.noise((random.randint(-3, 3), 0, 1))
    if not reference.is_first and random.random() < 0.3:
        name, value = random.choice([("on", True), ("on", False), ("n", 0.0), ("n", 1.0)])
        bench.ai.set_key(0, name, value)
        reference.keys[name] = value
    if random.random() < 0.15:
        ending = random.random() < 0.5, random.choice([None, "open"])
        assert bench.ai.actions.finish(0, *ending) == reference.finish(*ending)
    if random.random() < 0.02:
        bench.ai.restart(0)
        reference.restart()


def scene_before_think(bench):
    world, nav, foe = bench.world, bench.nav, bench.row(FOE)
    position, hero = world.table(TRANSFORM)["position"][:2].copy()
    return SimpleNamespace(
        tick=world.tick,
        flat=world.flat,
        handle=world.handle(0),
        position=position,
        hero=hero,
        living={world.handle(0): position, world.handle(1): hero},
        nav=SimpleNamespace(
            status=nav["status"], target=nav["target"].copy(), speed=nav["speed"], stop=nav["stopDistance"]
        ),
        perception=bench.row(PERCEPTION),  # by reference: it is written before the think
        fields={
            "Foe.hp": foe["hp"],
            "Foe.post": tuple(foe["post"]),
            "Foe.post.y": 4,
            "Game.phase": bench.row(GAME)["phase"],
        },
    )


def compare(bench, reference):
    agent, trace = bench.row(AI_AGENT), bench.ai.trace(0)
    nodes = set(trace.behaviour.nodes)
    answered = [(e.part, e.answer) for e in trace.events if e.kind is Happening.ANSWERED and e.part in nodes]
    assert answered == reference.log
    assert {event.part for event in trace.events if event.kind is Happening.PREEMPTED} == reference.preempted
    assert trace.running == {node for node, memory in reference.memory.items() if memory.running}
    assert (agent["status"], agent["state"], agent["node"]) == (reference.answer, *reference.reported)
    assert (agent["changes"], trace.path[-1:]) == (
        reference.changes,
        [reference.leaf] if reference.leaf else [],
    )
    assert [command.node for command in bench.ai.raised()] == reference.commands
    assert sorted((e.node.index, e.result) for e in bench.ai.actions.events()) == sorted(
        reference.action_events
    )
    assert (bench.goal is None) == (reference.request is None)
    if reference.request:
        assert np.allclose(
            (*bench.goal, bench.nav["speed"]), (*reference.request[0], reference.request[1]), atol=1e-5
        )


def test_generated_behaviours_run_alike():
    answers = Counter()
    for seed in range(BEHAVIOURS):
        random = Random(seed)
        files = {"leaf.ogt": generate.tree(random, 1), "branch.ogt": generate.tree(random, 2, ["leaf.ogt"])}
        bench = Bench(generate.behaviour(random, list(files)), flat=seed % 4 == 0, assets=assets_of(files))
        every = random.choice([1, 1, 1, 2])
        bench.agent((0.5, 0, 0), {"fov": 360, "memory": 0.1}, speed=1.25, thinkEvery=every)
        bench.hero((0, 0, 2), eyeHeight=1)
        reference = Reference(bench.behaviours[0])
        for tick in range(TICKS):
            disturb(bench, reference, random)
            scene = scene_before_think(bench)
            bench.tick()
            if tick % every == 0:
                reference.think(scene)
                compare(bench, reference)
                answers.update((node.kind, answer) for node, answer in reference.log)
        board = bench.ai.blackboard(0)
        for name, value in (reference.keys | reference.built_in).items():
            assert board[name].value == pytest.approx(value), name
        trace = bench.ai.trace(0)
        assert all(why(trace, part).endswith(".") for part in bench.ai.heat(trace.behaviour))
    answering_once = (grammar.STOP, grammar.SET, grammar.WANDER)
    for kind in grammar.KINDS:
        assert sum(answers[kind, answer] > 0 for answer in Status) >= 2 - (kind in answering_once), (
            kind.keyword
        )
