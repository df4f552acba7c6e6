"""The stage of "Make a stage from here"."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from engine.ai.behaviour import Behaviour
from engine.ai.node import Handle, Value
from engine.ai.operands import own_keys
from engine.link.minds import dumped_keys, hides_base_speed, resume_values
from engine.link.replies import Fields
from engine.link.sample import Sample, sample_of
from engine.link.stage_text import StageWriter, copy_of, is_actor, is_prop, stage_text
from engine.nav.components import NAV_AGENT
from engine.ogt.problems import Report
from engine.ogt.spelling import quote
from engine.sim.frames.frame import Frame
from engine.sim.script.steps import Step, step
from engine.sim.stage.description import Stage
from engine.sim.stage.records import record_name


class Moment(NamedTuple):
    text: str
    caveats: list[str]


def make_moment(frames: Sequence[Frame], writer: StageWriter, seed: int | None) -> Moment:
    """Of the first frame. Dumps come late, so the others may know more of it."""
    frame, sample = frames[0], sample_of(frames[0], seed)
    informed = next(
        each for each in frames if each.stage.resources.keys() == frames[-1].stage.resources.keys()
    )
    sample.resources = sample_of(informed, seed).resources | sample.resources
    paths: dict[str, Path] = {}
    resumes: dict[str, Fields] = {}
    steps: list[Step] = []
    for name, records in sample.entities.items():
        stages = (each for each in (frames[-1].stage, frame.stage) if name in each.indices)
        stage = next((each for each in stages if each.behaviour_of(each.indices[name])), None)
        if stage and (behaviour := stage.behaviour_of(index := stage.indices[name])):
            paths[name] = stage.entities[index].behaviour or Path()
            if (values := resume_values(frames, name, behaviour)) is not None:
                resumes[name] = values
                steps += _key_steps(name, behaviour, dumped_keys(frames, name))
                if NAV_AGENT.name in records and hides_base_speed(frame, name, behaviour):
                    records[NAV_AGENT.name] |= _written_speed(writer.model, name)
    entries = [f"name {quote(f'The game at tick {frame.tick}')}", *writer.entries(sample, paths, resumes)]
    entries += [*_surroundings(writer, sample), *(_at_start(each) for each in steps)]
    rules = list(map(copy_of, writer.model.document.root.all("on"))) if writer.model else []
    stage = writer.read(stage_text([*entries, *rules]), Report())
    sound = [copy_of(rule.entry) for rule in stage.rules]
    caveats = []
    if resumes:
        caveats.append("The game does not tell its timers, so waits start again and cooldowns are over.")
    if not all(dumped_keys(frames, name) for name in resumes):
        caveats.append("No dump has come yet, so keys and resources may be the project's. Step a tick first.")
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
        yield from (_at_start(step("despawn", name)) for name in gone if name)


def _key_steps(name: str, behaviour: Behaviour, keys: Mapping[str, Value]) -> Iterator[Step]:
    for key in own_keys(behaviour):
        declared, value = behaviour.all_keys.get(key), keys.get(key)
        if not (value is None or isinstance(value, Handle) or (declared and declared.value == value)):
            yield step("set", f"{name}.{key}", value)


def _written_speed(model: Stage | None, name: str) -> Fields:
    entity = model.entities[model.indices[name]] if model and name in model.indices else None
    if entity is None or NAV_AGENT.name not in entity.components:
        return {}
    return {"speed": (NAV_AGENT.defaults() | dict(entity.components[NAV_AGENT.name]))["speed"]}


def _at_start(action: Step) -> str:
    return f"at 0 {quote(str(action))}"
