"""Sound in the 3D view: sources, their ranges, rays to the listener, reverb zones and chat participants."""

import math
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from engine.arrays import Array, Vec3
from engine.audio.analysis.levels import level_text
from engine.audio.components import AUDIO_SOURCE, CHAT_PARTICIPANT, REVERB_ZONE
from engine.editor.mix import drawings
from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.listener import Listener
from engine.editor.simulate.layers.staging import StagingLayer
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.placing import Placing
from engine.editor.stage import templates
from engine.editor.stage.items import StageItem
from engine.editor.stage.sounds import Sources
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.view.action import Action
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Note, Points, Shades
from engine.view.geometry import Pose, X, Z, as_point, rotate
from engine.view.handles import Handle, Slide
from engine.view.layer import Layer, Pick, Toggle, Tool
from engine.view.pointer import Pointer
from engine.world.records import NOBODY, PRESENT

_CONE_REACH = 10.0
_WHOLE_SPHERE = math.pi - 1e-3
_WIDEST_DRAGGED = 179
"""In degrees. At 180 there is no cone, and its handles would go in the middle of the drag."""
_MARKER_ROLES: tuple[Role, ...] = ("grey", "accent", "pink", "teal")
_IDLE, _SOUNDING, _SPEAKING, _ZONE = range(4)


def _cone_reach(max_distance: float) -> float:
    return min(float(max_distance) / 2, _CONE_REACH)


class SoundLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._simulation = session, session.model(SimulationModel)
        self._sources, self._hearing = session.model(Sources), session.model(Listener)
        self._placing = session.model(Placing)
        self._ranges = Toggle("Ranges of all sources", on=False, tip="Otherwise only the selected one's")
        self._rays, self._zones = Toggle("Sound rays"), Toggle("Reverb zones")
        self.toggles = self._ranges, self._rays, self._zones
        self.tools = (
            Tool(
                "Sound source",
                "mdi6.speaker",
                "Click to place the sound chosen under Sounds",
                self._add_source,
                once=True,
            ),
            Tool(
                "Reverb zone",
                "mdi6.cube-outline",
                "Click the middle of a room's floor",
                lambda pointer: self._placing.add(templates.ZONE, pointer.point),
                once=True,
            ),
            Tool(
                "Chat participant",
                "mdi6.account-voice",
                "Click to place a player who speaks the sound chosen under Sounds. Not in Origin 0.1.0",
                partial(self._add_source, as_participant=True),
                once=True,
            ),
        )
        for signal in (self._simulation.ticked, self._hearing.changed, self._placing.changed):
            signal.connect(self.redraw)
        session.selection.entity_changed.connect(self.redraw)

    def _markers(self, frame: Frame) -> tuple[Array, Array]:
        """The entities that sound has a place for, and each one's kind."""
        sources, is_zone = frame.table(AUDIO_SOURCE), frame.table(REVERB_ZONE)[PRESENT] & self._zones.on
        speaks = frame.table(CHAT_PARTICIPANT)[PRESENT]
        is_marked = sources[PRESENT] & (sources["spatial"] | speaks) | is_zone
        entities = np.flatnonzero(is_marked[: len(frame.alive)] & frame.alive)
        kinds = np.select([is_zone, speaks, sources["playing"]], [_ZONE, _SPEAKING, _SOUNDING], _IDLE)
        return entities, kinds[entities]

    def draw(self) -> Iterable[Drawing]:
        if frame := self._placing.frame:
            entities, kinds = self._markers(frame)
            yield from self._draw_zones(frame, entities[kinds == _ZONE])
            yield from self._draw_ranges(frame, entities[kinds != _ZONE])
            yield from self._draw_cones(frame, entities[kinds != _ZONE])
            yield from self._draw_voices(frame)
            places = self._placing.positions(entities)
            yield Points(places, "black", 14, depth=Depth.ON_TOP, opacity=0.6)
            yield Points(places, Shades(_MARKER_ROLES, kinds), 11, depth=Depth.ON_TOP)
            if self._hearing.from_camera:
                yield Note("The camera is the listener", "running")
            else:
                yield from drawings.listener(self._hearing.ears, frame.stage.flat)

    def _draw_zones(self, frame: Frame, zones: Array) -> Iterator[Drawing]:
        selected = self._simulation.agent
        for index in zones.tolist():
            if pose := self._placing.pose(self._placing.item_at(index)):
                zone = frame.table(REVERB_ZONE)[index]
                radius, weight = (
                    zone["radius"] * np.abs(frame.poses[index]["scale"]).max(),
                    float(zone["weight"]),
                )
                fade = float(zone["fade"]) * (index == selected)
                yield from drawings.zone(pose, float(radius), fade, round(weight, 1))
                yield Label(
                    pose.position, f"{frame.name(index)} · reverb {weight:.0%}", "teal", index != selected
                )

    def _draw_ranges(self, frame: Frame, sources: Array) -> Iterator[Drawing]:
        if self._ranges.on:
            places, rows = self._placing.positions(sources), frame.table(AUDIO_SOURCE)[sources]
            yield from drawings.faint_ranges(
                places, rows["refDistance"], rows["maxDistance"], frame.stage.flat
            )
        for _, pose, source in self._selected_source():
            distances = source["refDistance"], source["maxDistance"], source["rangeFade"]
            yield from drawings.source_range(pose.position, *distances, frame.stage.flat)

    def _draw_cones(self, frame: Frame, sources: Array) -> Iterator[Drawing]:
        rows = frame.table(AUDIO_SOURCE)
        aimed = sources[rows[sources]["innerAngle"] < _WHOLE_SPHERE].tolist()
        shown = [index for index in aimed if self._ranges.on or index == self._simulation.agent]
        for index in shown:
            if pose := self._placing.pose(self._placing.item_at(index)):
                source, ahead = rows[index], as_point(rotate(pose.quaternion, Z))
                angles = float(source["innerAngle"]), float(source["outerAngle"])
                yield from drawings.cone(pose.position, ahead, _cone_reach(source["maxDistance"]), *angles)

    def _draw_voices(self, frame: Frame) -> Iterator[Drawing]:
        voices, places = [], []
        for voice in self._hearing.voices:
            if voice.position is not None and voice.status == "playing":
                is_staged = voice.entity != NOBODY and voice.entity < len(frame.alive)
                pose = self._placing.pose(self._placing.item_at(voice.entity)) if is_staged else None
                voices.append(voice)
                places.append(pose.position if pose else voice.position)
        if self._rays.on and voices and not self._hearing.from_camera:
            yield from drawings.rays(places, self._hearing.ears.position, [v.occlusion > 0 for v in voices])
        for voice, place in zip(voices, places, strict=True):
            text = f"{self._hearing.title(voice)}  {level_text(voice.decibels)} dB"
            yield Label(place, text, gives_way=voice.entity != self._simulation.agent)

    def _selected_source(self) -> Iterator[tuple[StageItem, Pose, dict[str, Any]]]:
        """The selected entity with its pose and its fields, if it is a spatial source."""
        if (
            self._placing.frame
            and self._placing.is_editable
            and (index := self._simulation.agent) is not None
        ):
            item = self._placing.item_at(index)
            if (
                (pose := self._placing.pose(item))
                and (source := self._sources.falloff(item))
                and source["spatial"]
            ):
                yield item, pose, source

    def handles(self) -> Iterable[Handle]:
        for item, pose, source in self._selected_source():
            for field, tip in (("refDistance", "Full volume within"), ("maxDistance", "Range")):
                rim = as_point(pose.position - X * source[field])
                resize = partial(self._set_range, item, field, pose.position)
                yield Handle((field, item), rim, resize, tip=f"{tip} {source[field]:g} m", slide=as_point(X))
            if source["innerAngle"] < _WHOLE_SPHERE:
                yield from self._cone_handles(item, pose, source)

    def _cone_handles(self, item: StageItem, pose: Pose, source: dict[str, Any]) -> Iterator[Handle]:
        """They are on opposite sides, so that neither hides the other when the angles are equal."""
        ahead, side = rotate(pose.quaternion, np.array([Z, X]))
        for field, tip, sign in (
            ("innerAngle", "Full volume within", 1),
            ("outerAngle", "Quietest from", -1),
        ):
            angle = max(source[field], source["innerAngle"])
            toward = ahead * math.cos(angle) + sign * side * math.sin(angle)
            rim = as_point(pose.position + toward * _cone_reach(source["maxDistance"]))
            widen, tip = partial(self._set_angle, item, field, pose), f"{tip} {math.degrees(angle):.0f}°"
            yield Handle((field, item), rim, widen, "orange", tip, Slide.LEVEL)

    def _set_angle(self, item: StageItem, field: str, pose: Pose, point: Vec3, gesture: Hashable) -> None:
        ahead, offset = rotate(pose.quaternion, Z), np.subtract(point, pose.position)
        degrees = math.degrees(math.atan2(np.linalg.norm(np.cross(ahead, offset)), ahead @ offset))
        angle = math.radians(min(round(degrees), _WIDEST_DRAGGED))
        self._sources.set_falloff(item, {field: round(angle, 4)}, gesture)
        self.redraw()

    def _set_range(self, item: StageItem, field: str, centre: Vec3, point: Vec3, gesture: Hashable) -> None:
        self._sources.set_falloff(item, {field: round(max(centre[0] - point[0], 0), 1)}, gesture)
        self.redraw()

    def pick(self, pointer: Pointer) -> Pick | None:
        """Markers are drawn over everything, so they are picked before anything."""
        entities = self._markers(frame)[0] if (frame := self._placing.frame) else np.zeros(0)
        if not len(entities) or not (near := pointer.nearest(self._placing.positions(entities))):
            return None
        item = self._placing.item_at(int(entities[near[0]]))
        pick, voice = (
            self._session.model(StagingLayer).pick_of(item, 0.0, pointer),
            self._hearing.voice_of(item.name),
        )
        return pick._replace(tip=voice.sentence) if voice else pick

    def actions(self, pointer: Pointer) -> Iterable[Action]:
        yield Action("Add a sound source here", partial(self._add_source, pointer))
        yield Action("Add a chat participant here", partial(self._add_source, pointer, as_participant=True))

    def _add_source(self, pointer: Pointer, *, as_participant: bool = False) -> None:
        if (sound := self._session.model(ClipEditor).path) is None:
            self._session.notify("Choose a sound under Sounds first.")
        elif as_participant:
            self._placing.add(
                templates.participant(self._session.project.assets.name_of(sound)), pointer.point
            )
        else:
            self._placing.add_source(sound, pointer.point)
