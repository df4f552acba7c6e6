"""Checking only what an edit can affect finds what checking everything would."""

import random

import pytest

from engine.ogt.spelling import block, new_file
from engine.project.checks import Checker
from engine.project.session import Session
from engine.project.starters import copy_of_demo
from engine.project.validation import Validation
from resources import DEMO

NAMES = "abcd"


def behaviour(chance):
    nodes = ["check heard", "check Foe.hp above 1", "check Foe.rage", "check mood", "set mood 1", "wait 1"]
    nodes += [f'use "ai/{name}.ogt"' for name in NAMES]
    return new_file("behaviour", block("tree", block("selector", *chance.sample(nodes, 3))))


def stage(chance):
    parts = [
        f'behaviour "ai/{chance.choice(NAMES)}.ogt"',
        block("AiAgent", f"thinkEvery {chance.choice([1, 6])}"),
    ]
    parts += chance.sample([block("Foe", "hp 3"), block("Foe", "rage 1"), block("Perception")], 1)
    return new_file("stage", block('entity "agent"', *parts))


def settled(session):
    session.model(Validation).check()
    session.jobs.wait()
    return set(session.problems.all)


@pytest.fixture
def small(tmp_path):
    chance = random.Random(1)
    makers = {tmp_path / f"assets/ai/{name}.ogt": behaviour for name in NAMES}
    makers |= {tmp_path / f"playbench/{name}.ogt": stage for name in "xy"}
    for path, make in makers.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(make(chance))
    session = Session(tmp_path)
    yield session, makers, chance
    session.close()


def test_after_any_edits_the_problems_are_those_of_a_full_check(small):
    session, makers, chance = small
    project, seen = session.project, set()
    settled(session)
    for _ in range(60):
        for path in chance.sample(sorted(makers), chance.choice([1, 1, 2])):
            project.open(path).set_text("Edit", makers[path](chance))
        found = settled(session)
        assert found == set(Checker(project.assets).check_all(project.files()))
        seen.add(frozenset(found))
    assert len(seen) > 30


def test_an_edit_of_a_behaviour_that_nothing_uses_checks_no_other_file(tmp_path, monkeypatch):
    demo = copy_of_demo(DEMO, tmp_path / "keep")
    lone = demo / "assets/ai/lone.ogt"
    lone.write_text(new_file("behaviour", block("tree", "wait 1")))
    session, checked = Session(demo), []
    file = session.project.open(lone)
    settled(session)
    monkeypatch.setattr(Checker, "check", lambda _, path: checked.append(path) or [])
    file.set_text("Edit", file.document.text.replace("1\n}", "2\n}"))
    settled(session)
    session.close()
    assert checked == [lone]
