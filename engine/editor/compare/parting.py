"""Why two runs part at a tick, from the frames of both."""

import math
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from engine.ai import explain
from engine.ai.components import AI_AGENT
from engine.ai.trace import Event, Happening, Trace
from engine.audio.components import AUDIO_SOURCE
from engine.editor.compare.changes import words_of
from engine.sim.frames.frame import Frame
from engine.sim.stage.references import entity_id

_MOST_FIELDS = 3
_TREMOR = 1e-5


class Parting(NamedTuple):
    tick: int
    lane: str
    """Who differs; nobody, if that cannot be told."""
    reasons: list[str]


def explain_parting(now: Frame, then: Frame) -> Parting:
    """`then` is the baseline's. A mind that differs comes before a body, which may have been pushed."""
    ours, theirs = ({entity_id(it.stage, at): at for at in it.living().tolist()} for it in (now, then))
    for lane in sorted(ours.keys() ^ theirs.keys()):
        return Parting(
            now.tick, lane, [f"{lane} is only in {'this run' if lane in ours else 'the baseline'}."]
        )
    for describe in (_minds, _bodies, _thinks):
        for lane, index in ours.items():
            if reasons := list(describe(lane, now, index, then, theirs[lane])):
                fields = islice(_fields(lane, now, index, then, theirs[lane]), _MOST_FIELDS)
                return Parting(now.tick, lane, [*reasons, *fields])
    return Parting(now.tick, "", [])


def _minds(lane: str, now: Frame, ours: int, then: Frame, theirs: int) -> Iterator[str]:
    if (doing := _doing(now, ours)) != (did := _doing(then, theirs)):
        yield f"{lane} is in “{doing}”, where the baseline has “{did}”."
        yield from _thinks(lane, now, ours, then, theirs)


def _bodies(lane: str, now: Frame, ours: int, then: Frame, theirs: int) -> Iterator[str]:
    if (gap := math.dist(now.poses["position"][ours], then.poses["position"][theirs])) > _TREMOR:
        yield f"{lane} is {gap:.2g} m from where the baseline has it."


def _thinks(lane: str, now: Frame, ours: int, then: Frame, theirs: int) -> Iterator[str]:
    """The first step at which the two thinks differ."""
    new, old = now.trace(ours), then.trace(theirs)
    if new and old:
        for step, old_step in zip_longest(_answers(new), _answers(old)):
            if _gist(step) != _gist(old_step):
                yield from _told("Now", new, step)
                yield from _told("In the baseline", old, old_step)
                return


def _fields(lane: str, now: Frame, ours: int, then: Frame, theirs: int) -> Iterator[str]:
    """The numbers and switches that differ, of the resources and then of the entity."""
    records = now.stage.records
    held = [("", 0, 0, name, records.resources[name]) for name in now.stage.resources]
    held += [(f"{lane}.", ours, theirs, name, schema) for name, schema in records.components.items()]
    for owner, index, old_index, name, schema in held:
        if (
            name not in (AI_AGENT.name, AUDIO_SOURCE.name)
            and now.has(index, schema)
            and then.has(old_index, schema)
        ):
            before = then.read(old_index, schema)
            for field, value in now.read(index, schema).items():
                if isinstance(value, bool | float) and (was := before.get(field, value)) != value:
                    yield f"{owner}{name}.{field} is {_number(value)}, and {_number(was)} in the baseline."


def _number(value: bool | float) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value:.5g}"


def _doing(frame: Frame, index: int) -> str:
    return " › ".join(dict.fromkeys(filter(None, (frame.doing(index), frame.action(index))))) or "nothing"


def _answers(trace: Trace) -> list[Event]:
    return [event for event in trace.events if event.kind is Happening.ANSWERED]


def _gist(event: Event | None) -> object:
    return event and (event.part.entry.key, event.answer)


def _told(when: str, trace: Trace, event: Event | None) -> Iterator[str]:
    if event:
        yield f"{when}, `{words_of(event.part.entry)}`: {explain.why(trace, event.part)}"
