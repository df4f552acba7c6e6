"""Setting a field in the game."""

from typing import Any, NamedTuple

from engine.link.faults import CallRefused
from engine.link.replies import Outcome, Scheduled
from engine.link.sample import PREFIX, is_games_own
from engine.link.watcher import Watcher
from engine.ogt.schema import Field, Kind
from engine.ogt.tokens import excerpt
from engine.sim.script.steps import step


class Write(NamedTuple):
    entity: str | None
    """None for a resource."""
    record: str
    field: Field
    value: Any


def write(watcher: Watcher, change: Write) -> None:
    """Raises `CallRefused` with the game's reason, as far as it gives one."""
    probe, sampler, field = watcher.probe, watcher.sampler, change.field
    record = change.record if is_games_own(change.record) else PREFIX + change.record
    key = f"{record}.{field.new_name if field.new_name in sampler.spellings[record] else field.name}"
    value = field.choices[change.value] if field.kind is Kind.ENUM else change.value
    id = None if change.entity is None else sampler.ids.get(change.entity, change.entity)
    target, is_nameable = (key, True) if id is None else (f"{id}.{key}", "." not in id)
    refused = f"The game refused to set {excerpt(target)}"
    if is_nameable and "set" in sampler.hello.members:
        outcome = probe.call("set", Outcome, target=target, value=value)
        if not outcome.ok:
            raise CallRefused(f"{refused}: {excerpt(str(outcome.error))}.")
    elif id is not None and key in (probe.call("entity", dict[str, Any] | None, id=id) or ()):
        if not probe.call("patch", bool, id=id, parameter=key, value=value):
            raise CallRefused(f"{refused}: the value is of the wrong kind or out of range.")
    elif not is_nameable:
        raise CallRefused(f"{refused}: with no name, or a dot in it, only tunable fields can be set.")
    else:
        scheduled = probe.call("commands", Scheduled | None, script=f"0:{step('set', target, value)}")
        if scheduled is None or scheduled.warnings:
            raise CallRefused(
                f"{refused}: {excerpt(str(scheduled.warnings[0]) if scheduled else 'malformed')}."
            )
        text = "This build does not say whether it took that value, and while paused may wait for a tick."
        watcher.notices.once("unconfirmed-write", text)
