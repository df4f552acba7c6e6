"""A stand-in for `og dev`: Origin's probe as its sources describe it, with Playbench's engine behind it.

It keeps the probe's traps: it refuses an `Origin` header, pushes nothing, lists only named entities, returns
256 entities a record, and writes dumps to files. Its handles differ from a stage's indices, and so its
agents wander elsewhere.
"""

import json
import re
import socket
import threading
from contextlib import contextmanager
from http import HTTPStatus

from websockets import ConnectionClosed
from websockets.sync.server import serve

from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.schema import BadValue, Kind
from engine.project.loading import load_stage_file
from engine.sim.script.steps import parse_script, step, tick_at
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation
from engine.sim.stage.records import ENGINE_RECORDS

PUBLISHED = ["hello", "tick", "state", "entity"]
EARLY = [*PUBLISHED, "pause", "resume", "advance", "dump", "patch", "commands", "snapshot", "restore"]
LATE = [*EARLY, "observe", "set", "save_scene"]
BUILDS = {"published": PUBLISHED, "early": EARLY, "late": LATE}
FIRST_INDEX = 3


class Error(Exception):
    pass


def full(name):
    return f"og.{name}" if name in ENGINE_RECORDS else name


def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


@contextmanager
def stand_in(stage, build="late", **options):
    game = StandIn(stage, build, **options)

    def greet(connection, request):
        if request.path != "/probe":
            return connection.respond(HTTPStatus.NOT_FOUND, "")
        return connection.respond(HTTPStatus.FORBIDDEN, "") if "Origin" in request.headers else None

    with serve(game.talk, "127.0.0.1", 0, process_request=greet, close_timeout=1) as server:
        game.port = server.socket.getsockname()[1]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield game
        finally:
            game.hang_up()


class StandIn:
    """Its clock is the calls: unless it is paused, a frame, and so a tick, passes before each."""

    def __init__(self, stage, build, *, paused=True, out=None):
        assets = Assets.around(stage)
        self.sim = Simulation(load_stage_file(stage, assets, Report()))
        self.world, self.build, self.paused = self.sim.world, build, paused
        self.sim.ai.tables.wander_salts[:] = FIRST_INDEX  # other handles draw other goals
        self.out = out or assets.project / "og-out"
        self.systems = ["og.ai", "og.nav"]
        self.calls, self.script, self.snapshots, self.connections = [], [], {}, []
        self.planted = {}
        """By tick, what the game's own code does before it."""
        self.tamper = lambda method, reply: reply
        """Returns the text to send, or None to stay silent."""
        self.lock = threading.RLock()
        self._taken = 0

    def plant(self, tick, *action):
        self.planted[tick] = lambda: self.sim.perform(step(*action))

    def talk(self, connection):
        self.connections.append(connection)
        try:
            for message in connection:
                with self.lock:
                    method, reply = self.answer(message)
                if (text := self.tamper(method, json.dumps({"jsonrpc": "2.0", **reply}))) is not None:
                    connection.send(text)
        except ConnectionClosed:
            pass

    def hang_up(self):
        for connection in self.connections:
            connection.close()

    def answer(self, message):
        id = method = None
        try:
            try:
                call = json.loads(message) if isinstance(message, str) else None
            except ValueError:
                raise Error(-32700) from None
            if not isinstance(call, dict) or type(call.get("id")) not in (int, float, str):
                raise Error(-32600)
            id, method, params = call["id"], call.get("method"), call.get("params")
            if call.get("jsonrpc") != "2.0" or not isinstance(method, str):
                raise Error(-32600)
            self.calls.append(method)
            if method not in BUILDS[self.build]:
                raise Error(-32601)
            if not isinstance(params, dict | None):
                raise Error(-32602)
            self.run(0 if self.paused else 1)
            return method, {"id": id, "result": getattr(self, method)(**params or {})}
        except Error as error:
            return method, {"id": id, "error": {"code": error.args[0], "message": "refused"}}

    def run(self, ticks):
        for _ in range(ticks):
            due = [each for tick, each in self.script if tick <= self.sim.tick]
            self.script = [(tick, each) for tick, each in self.script if tick > self.sim.tick]
            for each in due:
                self.perform(each)
            self.planted.pop(self.sim.tick, lambda: None)()
            self.sim.advance(1)

    def perform(self, action):
        if action.action == "set":
            target, value = action.arguments
            self.set(target, json.loads(f"[{value}]" if "," in value else value))
            return
        target, file = action.arguments
        if action.action == "get":
            dump = {"kind": "get", "target": target, "value": self.fields(0, self.world.resources[target])}
        elif action.action == "dump_ai":
            dump = self.sim.ai.dump(self.find(target))
            for value in dump["blackboard"].values():
                if isinstance(value, dict) and value.get("entity"):
                    value["entity"] += FIRST_INDEX
        else:
            dump = self.sim.nav.dump(self.find(target))
        self.out.mkdir(exist_ok=True)
        (self.out / file).write_text(json.dumps(dump))

    def living(self):
        return [index for index in range(len(self.world.names)) if self.world.entities["alive"][index]]

    def id_of(self, index):
        return self.world.names[index] or f"#{index + FIRST_INDEX}.1"

    def find(self, id):
        handle = re.fullmatch(r"#(\d+)\.1", id)
        index = int(handle[1]) - FIRST_INDEX if handle else self.world.find(id)
        return index if index in self.living() else None

    def fields(self, index, schema):
        fields = {}
        for name, value in self.world.read(index, schema).items():
            field = schema.by_name[name]
            if field.kind is Kind.ENUM and name != "status":
                value = field.choices[value]
            elif field.kind is Kind.ENTITY and value:
                value += FIRST_INDEX
            fields[(self.build == "late" and field.new_name) or name] = value
        return fields

    def records(self, index):
        return {full(it.name): it for it in self.world.components.values() if self.world.has(index, it)}

    def hello(self):
        build = "publish" if self.build == "published" else "dev"
        return {
            "protocol": 5,
            "engine": f"origin-engine {'0.9.0' if self.build == 'late' else '0.1.0'}",
            "ticksPerSecond": self.world.rate,
            "build": build,
            "members": BUILDS[self.build],
        }

    def tick(self):
        return self.sim.tick

    def state(self):
        named = [{"id": name} for index in self.living() if (name := self.world.names[index])]
        return {"tick": self.sim.tick, "paused": self.paused, "seed": self.sim.seed, "entities": named}

    def pause(self):
        self.paused = True
        return True

    def resume(self):
        self.paused = False
        return True

    def advance(self, steps):
        if not 0 <= steps <= 3600:
            raise Error(-32602)
        self.run(steps)
        return self.sim.tick

    def dump(self, what, id=None):
        if what == "world":
            kinds = [tuple(self.records(index)) for index in self.living()]
            return {
                "kind": "world",
                "entities": len(kinds),
                "archetypes": [{"components": kind, "count": kinds.count(kind)} for kind in set(kinds)],
                "systems": [{"name": name, "ms": None} for name in self.systems],
                "resources": list(map(full, self.world.resources)),
            }
        if (index := self.find(id)) is None:
            return None
        components = {name: self.fields(index, schema) for name, schema in self.records(index).items()}
        name = self.world.names[index] or None
        return {"kind": "entity", "id": self.id_of(index), "name": name, "components": components}

    def observe(self, records):
        resources = {full(name): schema for name, schema in self.world.resources.items()}
        components = {}
        for schema in self.world.components.values():
            if full(schema.name) in records and (having := self.world.having(schema)[:256]):
                components[full(schema.name)] = {self.id_of(at): self.fields(at, schema) for at in having}
        seen = {name: self.fields(0, schema) for name, schema in resources.items() if name in records}
        return {"tick": self.sim.tick, "resources": seen, "components": components}

    def entity(self, id):
        if (index := self.find(id)) is None:
            return None
        return {
            f"{name}.{field.name}": self.world.read(index, schema)[field.name]
            for name, schema in self.records(index).items()
            for field in schema.fields
            if field.kind is Kind.F32 and not field.output
        }

    def patch(self, id, parameter, value):
        return parameter in (self.entity(id) or ()) and self.write(self.find(id), parameter, value)

    def set(self, target, value):
        id, _, rest = target.partition(".")
        is_set = (
            self.write(self.find(id), rest, value)
            if self.find(id) is not None
            else self.write(None, target, value)
        )
        return {"ok": True} if is_set else {"ok": False, "error": "out of range"}

    def write(self, index, key, value):
        record, _, name = key.rpartition(".")
        resources = {full(each.name): each for each in self.world.resources.values()}
        schema = (resources if index is None else self.records(index)).get(record)
        if not (field := schema and schema.find(name)):
            return False
        try:
            value = field.checked(value)
        except BadValue:
            return False
        owner = "" if index is None else f"#{index}.1."
        self.sim.perform(step("set", f"{owner}{schema.name}.{field.name}", value))
        return True

    def commands(self, script):
        try:
            steps = parse_script(script)
        except Mistake:
            return None
        self.script += [(self.sim.tick + tick_at(seconds, self.world.rate), each) for seconds, each in steps]
        return {"scheduled": len(steps), "untilTick": self.script[-1][0], "warnings": []}

    def snapshot(self):
        self._taken += 1
        self.snapshots[self._taken] = self.sim.snapshot()
        self.snapshots.pop(self._taken - 16, None)
        return {"id": self._taken, "tick": self.sim.tick, "hash": self.sim.hash(), "bytes": 0}

    def restore(self, id):
        if id in self.snapshots:
            self.sim.restore(self.snapshots[id])
        return id in self.snapshots

    def save_scene(self, **_):
        raise AssertionError("Playbench must never call save_scene")
