"""The sources and reverb zones of a stage that can stand in a scene."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from engine.ai.components import AI_AGENT
from engine.audio import components as audio
from engine.audio.components import AUDIO, AUDIO_LISTENER, AUDIO_SOURCE, FIRST_USER_BUS, REVERB_ZONE, VOLUME
from engine.audio.mix.actions import UNEXPORTED_VERBS
from engine.audio.mix.description import EXPORTED_PREFIX, Mix, Values
from engine.audio.mix.export.findings import Finding, Fit, listed
from engine.audio.mix.export.fitting import ancestry
from engine.audio.mix.export.records import Placed
from engine.audio.releases import for_release
from engine.nav.components import NAV_AGENT
from engine.ogt.document import Entry
from engine.ogt.schema import Schema
from engine.sim.stage.description import Stage, StageEntity
from engine.view.geometry import as_point, combine, rotate
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.records import NOBODY

_MOVERS = (AI_AGENT, NAV_AGENT, VELOCITY, AUDIO_LISTENER, audio.FOOTSTEPS, audio.CHAT_PARTICIPANT)
OWN_MIXING = (audio.AUDIO_BUS_FX, audio.AUDIO_BUS_NODE, audio.AUDIO_SNAPSHOT, audio.AUDIO_EVENT, audio.MUSIC)
_INSTEAD = {
    "pitchVariation": "Play it as an event, with `pitchJitter`.",
    "rangeFade": "Scale its `volume` by distance in the game's code.",
}


class StageSounds:
    """What a scene of the game gave the stage is in the game already, and is passed over."""

    def __init__(self, stage: Stage, mix: Mix, is_late: bool, taken: Collection[str]) -> None:
        """`taken` holds the names of the game's own entities: one clash would make it refuse the scene."""
        self._stage, self._mix, self._is_late = stage, mix, is_late
        self.placed: list[Placed] = []
        self.findings: list[Finding] = []
        names, moving = set(taken), list[StageEntity]()
        for entity in (entity for entity in stage.entities if entity.entry.file == stage.file):
            self._note_own_mixing(entity)
            if not {AUDIO_SOURCE.name, REVERB_ZONE.name, audio.FOOTSTEPS.name} & entity.components.keys():
                continue
            if any(schema.name in each.components for each in self._family(entity) for schema in _MOVERS):
                moving.append(entity)
            else:
                self.placed.append(self._place(entity, _free_name(entity.name, names)))
        if self.placed:
            message = f"From the stage: {listed([each.name for each in self.placed])}."
            self.findings.append(Finding(Fit.EXACT, message))
        if moving:
            message = f"The sounds of {listed([each.name for each in moving])}, which go with a character."
            fix = "Give them to the game's own characters, whose code must play any footsteps."
            self.findings.append(Finding(Fit.LEFT_OUT, message, fix, place=moving[0].entry))
        if block := own_audio_block(stage):
            message = "The stage's own `resource Audio`."
            self.findings.append(Finding(Fit.LEFT_OUT, message, "Set those values in the mix.", place=block))
        lines = [(line.step, line.entry) for rule in stage.rules for line in rule.lines]
        for step, entry in (*lines, *((each.step, each.entry) for each in stage.steps)):
            if step.action == "mix" and step.arguments[0] in UNEXPORTED_VERBS:
                message = f"The action `{' '.join(step.arguments[:2])}`: the controls have none like it."
                self.findings.append(Finding(Fit.LEFT_OUT, message, "Use a game state.", place=entry))

    def _family(self, entity: StageEntity) -> Iterator[StageEntity]:
        """It, and then its ancestors."""
        yield entity
        while entity.parent != NOBODY:
            yield (entity := self._stage.entities[entity.parent])

    def _note_own_mixing(self, entity: StageEntity) -> None:
        for schema in (schema for schema in OWN_MIXING if schema.name in entity.components):
            message = f"The {schema.name} of the stage's {entity.name}."
            self.findings.append(Finding(Fit.LEFT_OUT, message, "Move it into the mix.", place=entity.entry))

    def _place(self, entity: StageEntity, name: str) -> Placed:
        source, zone = (self._values(entity, schema) for schema in (AUDIO_SOURCE, REVERB_ZONE))
        if entity.sound is None and (line := entity.entry.first("sound")):
            message = f"The sound of {name}, whose file is missing."
            self.findings.append(Finding(Fit.LEFT_OUT, message, "Correct its path.", place=line))
        if zone is not None:
            zone |= self._values(entity, VOLUME) or {}
            if zone["bus"] >= FIRST_USER_BUS:
                own, home = (
                    self._mix.bus_names[n] for n in (zone["bus"], ancestry(self._mix, zone["bus"])[-1])
                )
                message = f"The zone {name} opens the send of all {home}: in the game it cannot name {own}."
                self.findings.append(Finding(Fit.APPROXIMATE, message, place=entity.entry))
        for field in for_release(AUDIO_SOURCE, self._is_late).fields if source else ():
            if field.extension and source and source[field.name] != field.default:
                message = f"The `{field.name}` of {name}: the game's release lacks it."
                fix = _INSTEAD.get(field.name, "") if self._is_late or field.name == "rangeFade" else ""
                self.findings.append(Finding(Fit.LEFT_OUT, message, fix, place=entity.entry))
        return Placed(name, self._pose(entity), entity.sound, source, zone)

    def _values(self, entity: StageEntity, schema: Schema) -> dict[str, Any] | None:
        if schema.name not in entity.components:
            return None
        values = self._stage.records.components[schema.name].defaults() | dict(entity.components[schema.name])
        if "bus" in values:  # the stage's own mix may number its buses otherwise
            name, names = self._stage.mix.bus_names[values["bus"]], self._mix.bus_names
            values["bus"] = names.index(name) if name in names else audio.SFX_BUS
        return values

    def _pose(self, entity: StageEntity) -> Values:
        """In the world, since its parents are not exported."""
        pose, *parents = (
            TRANSFORM.defaults() | dict(e.components[TRANSFORM.name]) for e in self._family(entity)
        )
        for parent in parents:
            offset = rotate(parent["quaternion"], np.multiply(pose["position"], parent["scale"]))
            pose = {
                "position": as_point((offset + parent["position"]).round(6)),
                "quaternion": tuple(combine(parent["quaternion"], pose["quaternion"]).round(7).tolist()),
                "scale": as_point(np.multiply(pose["scale"], parent["scale"])),
            }
        return pose


def own_audio_block(stage: Stage) -> Entry | None:
    return next((each for each in stage.document.root.all("resource") if each.name == AUDIO.name), None)


def _free_name(wanted: str, taken: set[str]) -> str:
    name, number = wanted, 0
    while not name or name in taken:
        number += 1
        name = f"{EXPORTED_PREFIX}{wanted or 'sound'}-{number}"
    taken.add(name)
    return name
