"""The stage of "Make a stage from here"."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from engine.ai.node import Handle
from engine.link.sample import Sample, sample_of
from engine.link.stage_text import StageWriter, copy_of, is_actor, is_prop, stage_text
from engine.ogt.problems import Report
from engine.ogt.spelling import quote, spell_number
from engine.sim.frames.frame import Frame
from engine.sim.script.steps import Step, step
from engine.sim.stage.records import record_name


class Moment(NamedTuple):
    text: str
    caveats: list[str]


def make_moment(frame: Frame, latest: Frame, writer: StageWriter, seed: int | None) -> Moment:
    """`latest` may know more of who runs which behaviour."""
    sample = sample_of(frame, seed)
    behaviours: dict[str, Path] = {
        each.name: each.behaviour
        for each in (*latest.stage.entities, *frame.stage.entities)
        if each.behaviour
    }
    entries = [f"name {quote(f'The game at tick {frame.tick}')}", *_surroundings(writer, sample)]
    entries[1:1] = writer.entries(sample, behaviours, to_run=True)
    entries += (_at(1 / writer.rate, each) for each in _key_steps(frame))
    rules = list(map(copy_of, writer.model.document.root.all("on"))) if writer.model else []
    stage = writer.read(stage_text([*entries, *rules]), Report())
    sound = [copy_of(rule.entry) for rule in stage.rules]
    caveats = []
    if frame.tick and behaviours:
        caveats.append("Agents start their behaviours afresh, as the game does not tell their timers.")
    if len(sound) < len(rules):
        caveats.append(
            f"{len(rules) - len(sound)} of the stage's rules name what the game lacks, and are left out."
        )
    if stage.ground is None:
        caveats.append("It has no ground yet.")
    return Moment(stage_text([*entries, *sound]), caveats)


def _surroundings(writer: StageWriter, sample: Sample) -> Iterator[str]:
    """The scenes, props and resources of the project's stage that the sample does not replace."""
    if not (model := writer.model):
        return
    top = model.document.root
    yield from map(copy_of, top.all("scene"))
    resources = (each for each in top.all("resource") if record_name(each.name or "") not in sample.resources)
    yield from map(copy_of, resources)
    absent = [each for each in model.entities if each.name not in sample.entities]
    props = {each.name for each in absent if is_prop(each)}
    yield from (copy_of(each) for each in top.all("entity") if each.name in props)
    if top.first("scene"):
        placed = writer.read(stage_text(map(copy_of, top.all("scene"))), Report())
        gone = (each.name for each in placed.entities if is_actor(each) and each.name not in sample.entities)
        yield from (_at(0, step("despawn", name)) for name in gone if name)


def _key_steps(frame: Frame) -> Iterator[Step]:
    """A key can be set only once its agent has thought."""
    for index, keys in frame.keys.items():
        behaviour = frame.behaviour(index)
        for key in behaviour.all_keys.values() if behaviour else ():
            value = keys.get(key.name, key.value)
            if value != key.value and not isinstance(value, Handle):
                yield step("set", f"{frame.name(index)}.{key.name}", value)


def _at(seconds: float, action: Step) -> str:
    return f"at {spell_number(round(seconds, 4))} {quote(str(action))}"
