"""A world with minds but no legs: tests move agents themselves and read what they ask of navigation."""

import re
from pathlib import Path

from engine.ai import components
from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.ai.reader import read_behaviour
from engine.ai.system import AiSystem
from engine.level.rays.caster import RayCaster
from engine.nav.components import NAV_AGENT
from engine.ogt.assets import Assets
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import new_file
from engine.world.components import TRANSFORM
from engine.world.world import World

FOE = Schema(
    "Foe",
    "",
    (
        Field("hp", Kind.F32, 42.0),
        Field("exact", Kind.F64, 0.1),
        Field("debt", Kind.I32, -3),
        Field("hurt", Kind.BOOL, True),
        Field("post", Kind.VEC3, (3.0, 4.0, 12.0)),
        Field("cell", Kind.VEC2, (6.0, 8.0)),
        Field("turn", Kind.QUAT, (0.0, 0.0, 0.0, 0.5)),
        Field("friend", Kind.ENTITY, 0),
        Field("title", Kind.TEXT, ""),
    ),
)
GAME = Schema("Game", "", (Field("phase", Kind.U32, 1), Field("pace", Kind.F32, 2.5)))


def document(shorthand, file="mind.ogt"):
    """`a { b; c }` as a file with a line for each entry. The first entry is on line 4."""
    lines = re.sub(r"\s*(;|(?<=\{)|(?=\}))\s*", "\n", shorthand.strip())
    return loads(new_file("behaviour", *filter(None, lines.split("\n"))), file)


def assets_of(files, off=()):
    """A project that is all unsaved: asset paths with their shorthands."""
    root = Path("/game/assets").resolve()
    unsaved = {root / name: document(text, str(root / name)) for name, text in files.items()}
    return Assets(root.parent, root, unsaved, switched_off=frozenset(off))


def read(shorthand, file="mind.ogt", assets=None):
    report = Report()
    return read_behaviour(document(shorthand, file), report, assets), report


def line_of(behaviour, text):
    return next(line for line, content in enumerate(behaviour.document.lines, 1) if text in content)


class Bench:
    """Spawn with `agent` and `hero`; the system is made at the first use of `ai`."""

    def __init__(self, *shorthands, mesh=None, flat=False, capacity=8, assets=None):
        self.behaviours = [read(text, f"mind{index}.ogt", assets)[0] for index, text in enumerate(shorthands)]
        self.world = World(capacity, (*components.COMPONENTS, NAV_AGENT, FOE), (GAME,), flat=flat)
        self.caster = RayCaster(mesh, world=self.world)
        self.commands = []
        self._ai = None

    @property
    def ai(self):
        self._ai = self._ai or AiSystem(self.world, self.behaviours, self.caster)
        return self._ai

    def agent(self, at=(0, 0, 0), senses=None, speed=3.5, parent=-1, **fields):
        index = self.world.spawn(f"agent{len(self.world.names)}", parent, position=at)
        self.world.insert(index, AI_AGENT, **{"behaviour": 1} | fields)
        self.world.insert(index, NAV_AGENT, speed=speed)
        self.world.insert(index, FOE)
        if senses is not None:
            self.world.insert(index, PERCEPTION, **senses)
        return index

    def hero(self, at, **fields):
        index = self.world.spawn("hero", position=at)
        self.world.insert(index, PERCEIVABLE, **fields)
        return index

    def row(self, schema, index=0):
        return self.world.table(schema)[index]

    @property
    def nav(self):
        return self.row(NAV_AGENT)

    @property
    def goal(self):
        """Where the first agent asks to go, if anywhere."""
        return tuple(self.nav["target"].tolist()) if self.nav["seeking"] else None

    def move(self, index, to):
        self.row(TRANSFORM, index)["position"] = to

    def tick(self, count=1):
        """Answers the last tick's notices."""
        for _ in range(count):
            notices = self.ai.step()
            self.commands += [(self.world.tick, command.name) for command in self.ai.raised()]
            self.world.clock["tick"] += 1
        return notices

    def warnings(self):
        return [warning.cause for warning in self.world.warnings.all()]

    def statuses(self, count, before=None):
        """The first agent's answers as letters: running, success, failure. `before(tick)` sets the scene."""
        letters = ""
        for _ in range(count):
            if before:
                before(self.world.tick)
            self.tick()
            letters += "-rsf"[self.row(AI_AGENT)["status"]]
        return letters

    def raised(self, name):
        return [tick for tick, raised in self.commands if raised == name]

    def node(self, text):
        """The first behaviour's node on the first line that holds `text`."""
        behaviour = self.behaviours[0]
        return behaviour.node_at(behaviour.document.entry_on(line_of(behaviour, text)))


def alone(shorthand, assets=None, **agent):
    bench = Bench(shorthand, assets=assets)
    bench.agent(**agent)
    return bench


def ticks_of(letters, letter):
    return [tick for tick, found in enumerate(letters) if found == letter]
