"""The `entity` and `resource` blocks of a stage."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from engine.ai.behaviour import Behaviour
from engine.ai.components import AI_AGENT
from engine.ai.resume import RESUME, find_state, leaves_named
from engine.audio.components import AUDIO_EVENT, AUDIO_PLAYBACK, AUDIO_SOURCE
from engine.level.gltf.rig import choose_clip
from engine.nav.components import FIRST_FLOW, NAV_AGENT
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import Kind, Schema, report_unknown
from engine.ogt.tokens import excerpt
from engine.sim.stage.audio_lines import ReleaseCheck, with_new_cone
from engine.sim.stage.blocks import one_of, only, read_fields, reporting
from engine.sim.stage.description import Flow, Model, Records, StageEntity, Values
from engine.sim.stage.records import RECORD_NAME, record_name
from engine.sim.stage.references import look_up
from engine.sim.stage.schemas import MAX_ENTITIES, MODEL, VARY
from engine.sim.stage.used_files import UsedFiles
from engine.world.components import TRANSFORM
from engine.world.records import INDEX_BITS, NOBODY

_PARTS = ("behaviour", "sound", "model", "flow", "agent", "vary", "resume", "entity")


def list_entities(top: Entry, report: Report) -> list[tuple[Entry, int]]:
    """Every entity's block and its parent's index, parents first."""
    listed: list[tuple[Entry, int]] = []
    waiting = [(entry, NOBODY) for entry in reversed(top.all("entity"))]
    while waiting and len(listed) < MAX_ENTITIES:
        listed.append(waiting.pop())
        waiting += [(child, len(listed) - 1) for child in reversed(listed[-1][0].all("entity"))]
    if waiting:
        message = f"A stage holds at most {MAX_ENTITIES:,} entities."
        report.error(waiting[-1][0], "too-large", message, "Split it into several stages.")
    return listed


def component_blocks(entity: Entry) -> Iterator[Entry]:
    return (child for child in entity.children if RECORD_NAME.fullmatch(record_name(child.key)))


class EntityReader:
    def __init__(
        self,
        entries: Sequence[Entry],
        records: Records,
        flows: Sequence[Flow],
        files: UsedFiles,
        report: Report,
    ) -> None:
        self.records = records
        self.flows = {flow.name: FIRST_FLOW + slot for slot, flow in enumerate(flows)}
        self.files = files
        self.report = report
        self.release = ReleaseCheck(project_settings(files.assets), report)
        self.handles: dict[str, int] = {}
        repeats: dict[str, list[Entry]] = {}
        for index, entry in enumerate(entries):
            if entry.name and entry.name in self.handles:
                repeats.setdefault(entry.name, []).append(entry)
            self.handles.setdefault(entry.name or "", (1 << INDEX_BITS) + index)
        for name, (second, *rest) in repeats.items():
            message = f"{len(rest) + 2:,} entities are called {excerpt(name)}, and the name finds the first."
            report.warning(second, "repeated-name", message, "Give each its own name.")

    def entity(self, entry: Entry, parent: int) -> StageEntity:
        parts = {key: one_of(entry.all(key), self.report) for key in _PARTS if key != "entity"}
        components = self._components(entry)
        behaviour = sound = None
        if line := parts["behaviour"]:
            behaviour = self.files.behaviour(line)
            components.setdefault(AI_AGENT.name, {})
        if line := parts["sound"]:
            sound = self.files.sound(line)
            components.setdefault(AUDIO_SOURCE.name, {})
        if line := parts["flow"]:
            with reporting(line, "bad-flow", self.report):
                handle = look_up(line.name or "", self.flows, "a flow of the stage")
                components[NAV_AGENT.name] = {
                    "seeking": True,
                    **components.get(NAV_AGENT.name, {}),
                    "nav": handle,
                }
        model = self._model(parts["model"], any(component_blocks(entry))) if parts["model"] else None
        vary = self._vary(parts["vary"]) if parts["vary"] else {}
        profile = " ".join(token.text for token in parts["agent"].values) if parts["agent"] else None
        mind = self.files.behaviours.get(behaviour) if behaviour else None
        resume = self._resume(parts["resume"], mind) if parts["resume"] else None
        return StageEntity(
            entry.name or "", parent, entry, components, behaviour, sound, model, vary, profile, resume
        )

    def resources(self, blocks: Sequence[Entry]) -> dict[str, Values]:
        by_name: dict[str, list[Entry]] = {}
        for block in blocks:
            by_name.setdefault(record_name(block.name or ""), []).append(block)
        firsts = {name: one_of(repeats, self.report) for name, repeats in by_name.items()}
        schemas = self.records.resources
        return {
            name: self._fields(schemas[name], block)
            for name, block in firsts.items()
            if block and name in schemas
        }

    def _vary(self, block: Entry) -> Values:
        """The lines that name a field are left to `read_spreads`."""
        return VARY.read(only(block, [line for line in block.children if "." not in line.key]), self.report)

    def _resume(self, block: Entry, behaviour: Behaviour | None) -> Values:
        """What the behaviour lacks is only a warning, so that editing it does not break the stage."""
        written = self._fields(RESUME, block)
        values = RESUME.defaults() | written
        if behaviour:
            state, key = find_state(behaviour, values["state"]), None
            if values["state"] and not state:
                key = "state"
            elif values["node"] and len(leaves_named(behaviour, state, values["node"])) < values["nth"]:
                key = "node"
            if key:
                message = f"Its behaviour has no such {key} as {excerpt(values[key])}, so it starts afresh."
                fix = f"Name a {key} that it has, or remove this line."
                self.report.warning(block.first(key) or block, "cannot-resume", message, fix)
        return written

    def _components(self, entity: Entry) -> dict[str, Values]:
        components: dict[str, Values] = {}
        for block in entity.children:
            name = record_name(block.key)
            if name in components or name == AUDIO_PLAYBACK.name:
                message = f"This entity already has its {name}, or gets it from the engine."
                self.report.error(block, "repeated-entry", message, "Remove this block.")
            elif name in self.records.components:
                components[name] = self._fields(self.records.components[name], block)
            elif block.key not in _PARTS and not RECORD_NAME.fullmatch(name):
                report_unknown(self.report, block, "a part of an entity", [*_PARTS, *self.records.components])
        return {TRANSFORM.name: {}} | components

    def _fields(self, schema: Schema, block: Entry) -> dict[str, Any]:
        """The fields that a block sets. One that holds an entity may name it."""
        block = only(block, [with_new_cone(line, schema) for line in block.children])
        self.release.check(block, schema)
        if schema.name == AUDIO_EVENT.name and (takes := block.first("sounds")):
            for take in (value for value in takes.values if value.name):
                self.files.sound(replace(takes, values=(take,)))
        links = [line for line in block.children if line.name and _holds_entity(schema, line.key)]
        values = schema.read(only(block, [line for line in block.children if line not in links]), self.report)
        for line in links:
            with reporting(line, "bad-value", self.report):
                values[line.key] = look_up(line.name or "", self.handles, "an entity of the stage")
        for line in block.children:
            if line.key in values and schema.by_name[line.key].output:
                del values[line.key]
                self.report.warning(
                    line, "output-field", f"The engine writes `{line.key}`.", "Remove this line."
                )
        return values

    def _model(self, entry: Entry, has_components: bool) -> Model | None:
        values, loaded = read_fields(MODEL, entry, self.report), self.files.model(entry)
        if loaded is None:
            return None
        (path, rig), node, wanted = loaded, values["node"] or None, values["autoplay"]
        rig.lint(self.report, entry.first("node") or entry, node, has_components, bool(wanted))
        clips = rig.clips_of(node)
        if (chosen := choose_clip(clips, wanted)) and wanted not in chosen.name:
            message = f"No clip is called {excerpt(wanted)}, so the first plays."
            fix = f"Use one of: {', '.join(excerpt(clip.name) for clip in clips)}."
            self.report.warning(entry.first("autoplay") or entry, "unknown-clip", message, fix)
        return Model(path, **values, clips=tuple(clip.name for clip in clips), entry=entry)


def _holds_entity(schema: Schema, name: str) -> bool:
    return name in schema.by_name and schema.by_name[name].kind is Kind.ENTITY
