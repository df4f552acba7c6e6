"""What new things on a stage start as. The values keep clear of Origin's traps."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.arrays import Vec3
from engine.editor.stage.items import ENTITY, OBSTACLE, WALL, ItemKind
from engine.ogt.spelling import block, quote, spell_number, spell_point

EYE_HEIGHT = "eyeHeight 1.5"
"""At Origin's default of 0, any kerb hides everything."""
HAS_EYES = ("Perception", "Perceivable")

_MOUTH_HEIGHT = 1.2  # on the floor, the floor itself would muffle a source
_LOOP = "spatial true", "loop true", "occlude true", "priority 160"  # a loop that is culled never comes back
_STARTS = {
    "NavAgent": ("faceMovement true",),
    "Crowd": ("obstacleHorizon 0",),  # one that heeds walls cannot reach a corner on the mesh's edge
    "ReverbZone": ("size 6 4 6",),
}


class Template(NamedTuple):
    name: str
    lines: tuple[str, ...] = ()
    """A bare component's name stands for that component with its starting values."""
    kind: ItemKind = ENTITY
    lift: float = 0.0
    """How far above the floor it goes, in 3D."""

    @property
    def walks(self) -> bool:
        return "NavAgent" in self.lines

    def text(self, name: str, floor: Vec3, flat: bool) -> str:
        x, y, z = floor
        point = x, y if flat else y + self.lift, z
        head = self.kind if self.kind == WALL else f"{self.kind} {quote(name)}"
        if self.kind != ENTITY:
            return block(head, point_line("center", point), *self.lines)
        files = [line for line in self.lines if line[0].islower()]
        components = (component(line, flat) for line in self.lines if line not in files)
        return block(head, *files, block("Transform", point_line("position", point)), *components)


HERO = Template("hero", ("NavAgent", "Perceivable", "AudioListener"))
EMPTY = Template("entity")
ZONE = Template("room", ("ReverbZone",), lift=_MOUTH_HEIGHT)
NEW_OBSTACLE = Template("obstacle", ("size 2 2 2",), OBSTACLE, lift=1)
NEW_WALL = Template("wall", ("size 4 3 0.5",), WALL, lift=1.5)


def agent(name: str, behaviour: str) -> Template:
    return Template(name, (f"behaviour {quote(behaviour)}", "NavAgent", "Perception"))


def source(name: str, sound: str, loop: Mapping[str, float] | None = None) -> Template:
    marks = (f"{field} {spell_number(seconds)}" for field, seconds in (loop or {}).items())
    settings = block("AudioSource", *_LOOP, *marks, "refDistance 2", "maxDistance 20")
    return Template(name, (f"sound {quote(sound)}", settings), lift=_MOUTH_HEIGHT)


def participant(sound: str) -> Template:
    lines = f"sound {quote(sound)}", block("AudioSource", *_LOOP), "ChatParticipant"
    return Template("speaker", lines, lift=_MOUTH_HEIGHT)


def footsteps(name: str, sound: str) -> Template:
    """It stays at its parent's feet, because any higher it counts as airborne and is silent."""
    settings = block("AudioSource", "spatial true", "refDistance 2", "maxDistance 20")
    return Template(name, (f"sound {quote(sound)}", settings, "Footsteps"))


def component(name: str, flat: bool) -> str:
    lines = (EYE_HEIGHT,) if name in HAS_EYES and not flat else _STARTS.get(name)
    return block(name, *lines) if lines else name


def point_line(key: str, components: Iterable[float]) -> str:
    return " ".join([key, *spell_point(*components, decimals=2)])
