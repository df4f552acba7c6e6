"""Sound in the 3D view: sources, their ranges, rays to the listener, reverb zones and chat participants."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from engine.arrays import Array, Vec3
from engine.audio.analysis.levels import level_text
from engine.audio.components import AUDIO_SOURCE, CHAT_PARTICIPANT, REVERB_ZONE
from engine.editor.mix import drawings
from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.listener import Listener
from engine.editor.mix.placing import Placing
from engine.editor.mix.scene import SoundScene
from engine.editor.mix.waveforms import SOUND_KINDS
from engine.editor.simulate.model import SimulationModel
from engine.nav.components import NAV_AGENT
from engine.project.session import Session
from engine.view.action import Action
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Note, Points, Shades
from engine.view.geometry import Box, X, Y, as_point
from engine.view.handles import Gizmo, Handle, Slide, Turn
from engine.view.layer import Layer, Pick, Toggle, Tool
from engine.view.pointer import Pointer
from engine.world.records import NOBODY, PRESENT
from engine.world.world import World

_MOST_LABELS = 16
_MOUTH_HEIGHT = 1.2
_MARKER_ROLES: tuple[Role, ...] = ("grey", "accent", "pink", "teal")
_IDLE, _SOUNDING, _SPEAKING, _ZONE = range(4)


class SoundLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._simulation = session, session.model(SimulationModel)
        self._scene, self._hearing = session.model(SoundScene), session.model(Listener)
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
                self._add_zone,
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

    @property
    def _world(self) -> World | None:
        return self._simulation.simulation.world if self._simulation.simulation else None

    @property
    def _selected(self) -> int | None:
        world, name = self._world, self._session.selection.entity
        index = world.find(name) if world and name else None
        return index if world and index in self._markers(world)[0] else None

    def _markers(self, world: World) -> tuple[Array, Array]:
        """The entities that sound has a place for, and each one's kind."""
        sources, is_zone = world.table(AUDIO_SOURCE), world.table(REVERB_ZONE)[PRESENT] & self._zones.on
        speaks = world.table(CHAT_PARTICIPANT)[PRESENT]
        entities = np.flatnonzero(sources[PRESENT] & (sources["spatial"] | speaks) | is_zone)
        kinds = np.select([is_zone, speaks, sources["playing"]], [_ZONE, _SPEAKING, _SOUNDING], _IDLE)
        return entities, kinds[entities]

    def draw(self) -> Iterable[Drawing]:
        if world := self._world:
            entities, kinds = self._markers(world)
            yield from self._draw_zones(world, entities[kinds == _ZONE][: drawings.MOST_ZONES])
            yield from self._draw_ranges(world, entities[kinds != _ZONE])
            yield from self._draw_voices(world)
            places = self._placing.positions(world, entities)
            yield Points(places, "black", 14, depth=Depth.ON_TOP, opacity=0.6)
            yield Points(places, Shades(_MARKER_ROLES, kinds), 11, depth=Depth.ON_TOP)
            if self._hearing.from_camera:
                yield Note("The camera is the listener", "running")
            else:
                yield from drawings.listener(self._hearing.ears, world.flat)

    def _draw_zones(self, world: World, zones: Array) -> Iterator[Drawing]:
        for index in zones.tolist():
            zone, pose = world.table(REVERB_ZONE)[index], self._placing.pose(world, index)
            radius, weight = zone["radius"] * np.abs(world.poses[index]["scale"]).max(), float(zone["weight"])
            fade = float(zone["fade"]) * (index == self._selected)
            yield from drawings.zone(pose, float(radius), fade, round(weight, 1))
            yield Label(pose.position, f"{world.names[index]} · reverb {weight:.0%}", "teal")

    def _draw_ranges(self, world: World, sources: Array) -> Iterator[Drawing]:
        if self._ranges.on:
            places, rows = self._placing.positions(world, sources), world.table(AUDIO_SOURCE)[sources]
            yield from drawings.faint_ranges(places, rows["refDistance"], rows["maxDistance"], world.flat)
        if (selected := self._selected) is not None and (source := self._falloff(world, selected)):
            distances = source["refDistance"], source["maxDistance"], source["rangeFade"]
            yield from drawings.source_range(
                self._placing.pose(world, selected).position, *distances, world.flat
            )

    def _draw_voices(self, world: World) -> Iterator[Drawing]:
        voices, places = [], []
        for voice in self._hearing.voices:
            if voice.position is not None and voice.status == "playing":
                voices.append(voice)
                is_loose = voice.entity == NOBODY
                places.append(
                    voice.position if is_loose else self._placing.pose(world, voice.entity).position
                )
        if self._rays.on and voices and not self._hearing.from_camera:
            yield from drawings.rays(places, self._hearing.ears.position, [v.occlusion > 0 for v in voices])
        selected = self._selected  # its label comes last, so that no other hides it
        for voice, place in sorted(
            zip(voices, places, strict=True), key=lambda pair: pair[0].entity == selected
        )[-_MOST_LABELS:]:
            yield Label(place, f"{self._hearing.title(voice)}  {level_text(voice.decibels)} dB")

    def _falloff(self, world: World, index: int) -> dict[str, float] | None:
        staged = self._scene.index_of(world.names[index])
        return (
            self._scene.falloff(staged)
            if staged is not None and self._scene.has(staged, AUDIO_SOURCE)
            else None
        )

    def handles(self) -> Iterable[Handle | Gizmo]:
        world, index = self._world, self._selected
        if world is None or index is None:
            return
        name, pose = world.names[index], self._placing.pose(world, index)
        is_box = world.has(index, REVERB_ZONE) and not world.table(REVERB_ZONE)[index]["radius"]
        turn = Turn.UPRIGHT if is_box else Turn.NONE
        if not self._placing.walks(name):
            yield Gizmo(
                ("sound", name), pose, partial(self._placing.place, name), turn, is_box, self._placing.let_go
            )
        if source := self._falloff(world, index):
            for field, tip in (("refDistance", "Full volume within"), ("maxDistance", "Range")):
                rim, resize = (
                    as_point(pose.position - X * source[field]),
                    partial(self._set_range, name, field, pose.position),
                )
                yield Handle((field, name), rim, resize, tip=f"{tip} {source[field]:g} m", slide=as_point(X))

    def _set_range(self, name: str, field: str, centre: Vec3, point: Vec3, gesture: Hashable) -> None:
        if (index := self._scene.index_of(name)) is not None:
            self._scene.set_falloff(index, {field: round(max(centre[0] - point[0], 0), 1)}, gesture)
            self.redraw()

    def pick(self, pointer: Pointer) -> Pick | None:
        world = self._world
        entities = self._markers(world)[0] if world else np.zeros(0)
        found = pointer.nearest(self._placing.positions(world, entities)) if world and len(entities) else None
        if world is None or found is None:
            return None
        name, pose = world.names[entities[found[0]]], self._placing.pose(world, entities[found[0]])

        def move(point: Vec3, gesture: Hashable) -> None:
            self._placing.place(name, pose._replace(position=point), gesture)

        voice = self._hearing.voice_of(name)
        slide = Slide.SURFACE if self._placing.walks(name) else Slide.LEVEL
        drag = Handle(("body", name), pose.position, move, slide=slide, release=self._placing.let_go)
        # Markers are drawn through walls, so they are picked through walls.
        return Pick(0.0, partial(self._scene.select, name), voice.sentence if voice else name, drag)

    def deselect(self) -> None:
        if self._selected is not None:
            self._session.selection.pick_entity(None)

    def focus(self) -> Box | None:
        world, index = self._world, self._selected
        return (
            Box.around(self._placing.pose(world, index).corners, 3) if world and index is not None else None
        )

    def key(self, name: str, down: bool) -> bool:
        entity = self._session.selection.entity
        index = self._scene.index_of(entity)
        if (
            name != "Delete"
            or self._selected is None
            or entity is None
            or index is None
            or self._placing.walks(entity)
        ):
            return False
        if down:
            self._scene.remove(index)
        return True

    def actions(self, pointer: Pointer) -> Iterable[Action]:
        if self._world:
            yield Action("Add a Sound Source Here", partial(self._add_source, pointer))
            yield Action("Add a Reverb Zone Here", partial(self._add_zone, pointer))
            yield Action(
                "Add a Chat Participant Here", partial(self._add_source, pointer, as_participant=True)
            )

    def accepts(self, path: Path) -> bool:
        project = self._session.project
        return bool(self._world) and path.is_relative_to(project.folder) and project.kind(path) in SOUND_KINDS

    def drop(self, path: Path, pointer: Pointer) -> None:
        """A sound dropped on an entity that walks is carried by it."""
        world = self._world
        walkers = world.having(NAV_AGENT) if world else []
        near = pointer.nearest(world.poses["position"][walkers], radius=1) if world and walkers else None
        if world and near:
            carrier = self._scene.index_of(world.names[walkers[near[0]]])
            self._scene.add_source(path, _raised((0, 0, 0), pointer.flat), parent=carrier)
        else:
            self._scene.add_source(path, _raised(pointer.point, pointer.flat))

    def _add_source(self, pointer: Pointer, *, as_participant: bool = False) -> None:
        sound = self._session.model(ClipEditor).path
        if sound and self._world:
            self._scene.add_source(sound, _raised(pointer.point, pointer.flat), as_participant=as_participant)
        else:
            self._session.notify("A source needs an open stage, and a sound chosen under Sounds.")

    def _add_zone(self, pointer: Pointer) -> None:
        if self._world:
            self._scene.add_zone(_raised(pointer.point, pointer.flat))
        else:
            self._session.notify("A reverb zone needs an open stage.")


def _raised(point: Vec3, flat: bool) -> Vec3:
    """Off the floor, which would otherwise block a source's rays."""
    return point if flat else as_point(point + Y * _MOUTH_HEIGHT)
