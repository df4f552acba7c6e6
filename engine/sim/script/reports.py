"""The actions that only look: `get`, the dumps, `listen` and `help`."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.audio.wav import write_wav
from engine.ogt.outputs import OutputKind, write_output
from engine.ogt.schema import Schema
from engine.sim.script.actions import ACTIONS, MAX_LISTEN_SECONDS, ActionName
from engine.sim.script.out_folder import OutFolder
from engine.sim.script.steps import Step
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation
from engine.sim.stage.binding import bind
from engine.sim.stage.records import engine_records
from engine.sim.stage.references import ENGINE_PREFIX, Reference, entity_id
from engine.world.records import PRESENT
from engine.world.warning_log import Cause

SYSTEM_NAMES = ("og.ai", "og.nav", "og.audio")

_DUMP = OutputKind("a script's dump", rb'\{\n  "(behaviour|entity|kind|target)": ')


class Reports:
    def __init__(
        self,
        simulation: Simulation,
        out: OutFolder,
        log: Callable[[str], object],
        hear: Callable[[float], Array],
    ) -> None:
        """`hear` gives the last seconds of the mix."""
        self.simulation, self.world = simulation, simulation.world
        self.out, self.log, self.hear = out, log, hear

    def make(self, step: Step) -> Any:
        """Returns the data that was written, if any. Raises `Mistake`."""
        name, values = bind(self.simulation.stage, step)
        return REPORTS[name](self, *values)

    def get(self, target: Reference, file: str | None) -> None:
        value = self.simulation.values.describe(target)
        self._write(file, "get", {"target": target.text, "tick": self.world.tick, "value": value})
        self.log(f"get {target.text} = {json.dumps(value, ensure_ascii=False)}")

    def dump_ai(self, entity: Reference, file: str | None) -> Any:
        return self._write(file, "dump_ai", self.simulation.ai.dump(self.simulation.values.thinker(entity)))

    def dump_nav(self, entity: Reference, file: str | None) -> Any:
        dump = self.simulation.nav.dump(self.simulation.values.living(entity))
        if dump is None:
            raise Mistake(
                "Navigation has not ticked that entity.", "Give it a NavAgent, or do this a tick later."
            )
        return self._write(
            file, "dump_nav", {"entity": entity_id(self.simulation.stage, entity.entity)} | dump
        )

    def dump_entity(self, entity: Reference, file: str | None) -> Any:
        index, world = self.simulation.values.living(entity), self.world
        present = [schema for schema in world.components.values() if world.has(index, schema)]
        components = {self._full_name(schema): world.read(index, schema) for schema in present}
        dump = {"kind": "entity", "id": f"#{index}.1", "name": world.names[index], "components": components}
        return self._write(file, "dump_entity", dump)

    def dump_world(self, file: str | None) -> Any:
        world = self.world
        names = np.array([self._full_name(schema) for schema in world.components.values()])
        marks = np.array([world.table(schema)[PRESENT] for schema in world.components.values()]).T
        census = Counter(tuple(names[row].tolist()) for row in marks[world.entities["alive"]])
        dump = {
            "kind": "world",
            "tick": world.tick,
            "hash": world.hash(),
            "entities": census.total(),
            "archetypes": [{"components": parts, "count": count} for parts, count in census.items()],
            "systems": SYSTEM_NAMES,
            "resources": {
                self._full_name(schema): world.read(0, schema) for schema in world.resources.values()
            },
        }
        return self._write(file, "dump_world", dump)

    def listen(self, file: str | None, seconds: float) -> None:
        samples = self.hear(min(seconds, MAX_LISTEN_SECONDS))
        if seconds > MAX_LISTEN_SECONDS:
            message = f"`listen` keeps only the last {MAX_LISTEN_SECONDS} s."
            self.world.warnings.add(Cause("listen-cut", message, "Use `--audio` for the whole run."))
        self.out.write(
            file or self._default_name("listen", "wav"),
            lambda path: write_wav(path, samples, inputs=self.simulation.loaded.files),
        )

    def help(self) -> None:
        for action in ACTIONS.values():
            usage = ["=".join(action.usage)] if action.assigns else action.usage
            self.log(f"{':'.join([action.name, *usage])}  {action.help}")

    def _write(self, file: str | None, action: str, data: Any) -> Any:
        text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
        self.out.write(
            file or self._default_name(action, "json"), lambda path: write_output(path, text.encode(), _DUMP)
        )
        return data

    def _default_name(self, action: str, extension: str) -> str:
        return f"{action}-{self.world.tick:06}.{extension}"

    def _full_name(self, schema: Schema) -> str:
        is_origins = any(
            schema.name in names for names in engine_records(self.simulation.stage.mix.bus_names)
        )
        return f"{ENGINE_PREFIX}.{schema.name}" if is_origins else schema.name


REPORTS: dict[ActionName, Callable[..., Any]] = {
    "get": Reports.get,
    "dump_ai": Reports.dump_ai,
    "dump_nav": Reports.dump_nav,
    "dump_entity": Reports.dump_entity,
    "dump_world": Reports.dump_world,
    "listen": Reports.listen,
    "help": Reports.help,
}
