"""A plain recursive interpreter, written from the format's rules and sharing nothing with the kernels."""

import math
import struct
from collections import defaultdict
from types import SimpleNamespace

import numpy as np

from engine.ai.node import Handle
from engine.ai.terms import Status
from engine.nav.components import NavStatus

RUNNING, SUCCESS, FAILURE = Status.RUNNING, Status.SUCCESS, Status.FAILURE
f32 = np.float32
DT = f32(1) / f32(60)


def ticks(seconds):
    return math.floor(float(f32(max(seconds, 0)) * (f32(1) / DT)) + 0.5)


def length(vector):
    x, y, z = vector
    return np.sqrt(x * x + y * y + z * z)


def point(value):
    return np.array(value, f32)


def as_number(value):
    return float(length(point(value))) if isinstance(value, tuple) else float(value)


def fresh():
    return SimpleNamespace(running=False, since=0, until=0, place=0, count=0, goal=point((0, 0, 0)))


class Reference:
    """`think(scene)` takes the tick, the agent's handle and position, its NavAgent, Perception and fields."""

    def __init__(self, behaviour):
        self.behaviour = behaviour
        self.base_speed = None
        self.reported = (0, 0)
        self.changes = 0
        self.memory = {}
        self.restart()

    def restart(self):
        self.is_first = True

    def think(self, scene):
        self.scene, self.tick = scene, scene.tick
        self.commands, self.request, self.log, self.preempted = [], None, [], set()
        self.action_events = []
        if self.is_first:
            for node, memory in self.memory.items():
                self.interrupt(node, memory)
            self.memory = defaultdict(fresh)
            self.keys = {name: key.value for name, key in self.behaviour.all_keys.items()}
            self.home, self.entered, self.state, self.node = (
                scene.position,
                self.tick,
                self.behaviour.initial,
                0,
            )
            self.base_speed = scene.nav.speed if self.base_speed is None else self.base_speed
        self.built_in = self.built_in_keys()
        body = self.machine() if self.behaviour.is_machine else self.behaviour.root
        self.is_first, self.leaves = False, []
        self.answer = self.run(body) if body else RUNNING
        running = [leaf for leaf, answer in self.leaves if answer is RUNNING]
        self.leaf = running[-1] if running else self.leaves[0][0] if self.leaves else None
        self.node = self.leaf.index if self.leaf else self.node
        self.changes += self.reported != (self.state, self.node)
        self.reported = self.state, self.node

    def built_in_keys(self):
        scene, senses = self.scene, self.scene.perception
        aim = (
            scene.hero
            if senses["sees"]
            else point(senses["lastSeen"])
            if senses["target"]
            else scene.position
        )
        return {
            "self": Handle(scene.handle),
            "position": tuple(scene.position),
            "target": Handle(senses["target"]),
            "targetPosition": tuple(aim),
            "targetDistance": float(length(aim - scene.position)) if senses["target"] else 1e6,
            "elapsed": float(f32(self.tick - self.entered) * DT),
            **{name: bool(senses[name]) for name in ("sees", "heard")},
            **{name: tuple(senses[name]) for name in ("lastSeen", "heardAt")},
            **{name: float(senses[name]) for name in ("sinceSeen", "sinceHeard")},
        }

    def machine(self):
        state = self.behaviour.states[self.state]
        if self.is_first:
            self.hook(state.enter)
        for way in state.transitions:
            is_time = self.built_in["elapsed"] + 1e-6 >= float(f32(way.after))
            if is_time and all(self.check(check, None) is SUCCESS for check in way.checks):
                self.hook(state.exit)
                if state.body:
                    self.reset(state.body)
                self.state, self.entered = way.target, self.tick
                self.hook(self.behaviour.states[self.state].enter)
                break
        return self.behaviour.states[self.state].body

    def hook(self, actions):
        for action in actions:
            getattr(self, action.kind.keyword)(action, fresh())

    def run(self, node):
        memory = self.memory[node]
        if not memory.running:
            memory.since = self.tick
        answer = getattr(self, "sequence" if node.entry.key == "state" else node.kind.keyword)(node, memory)
        memory.running = answer is RUNNING
        self.log.append((node, answer))
        if not node.children:
            self.leaves.append((node, answer))
        return answer

    def reset(self, root):
        for node in root.walk():
            memory = self.memory[node]
            if memory.running:
                self.preempted.add(node)
            self.interrupt(node, memory)
            memory.running, memory.place, memory.count = False, 0, 0

    def lookup(self, term):
        if not isinstance(term, str):
            return term
        return (self.scene.fields | self.keys | self.built_in).get(term)

    def in_order(self, node, go_on):
        for place, child in enumerate(node.children):
            if (answer := self.run(child)) is not go_on:
                for later in node.children[place + 1 :]:
                    if self.memory[later].running:
                        self.reset(later)
                return answer
        return go_on

    def selector(self, node, memory):
        return self.in_order(node, FAILURE)

    def sequence(self, node, memory):
        return self.in_order(node, SUCCESS)

    def steps(self, node, memory):
        for place in range(memory.place, len(node.children)):
            if (answer := self.run(node.children[place])) is not SUCCESS:
                break
        memory.place = place if answer is RUNNING else 0
        return answer

    def parallel(self, node, memory):
        answers = [self.run(child) for child in node.children]
        one, every = (SUCCESS, FAILURE) if node.option("policy") else (FAILURE, SUCCESS)
        return one if one in answers else every if set(answers) == {every} else RUNNING

    def invert(self, node, memory):
        return {SUCCESS: FAILURE, FAILURE: SUCCESS, RUNNING: RUNNING}[self.run(node.children[0])]

    def succeed(self, node, memory):
        return RUNNING if self.run(node.children[0]) is RUNNING else SUCCESS

    def repeat(self, node, memory):
        answer = self.run(node.children[0])
        memory.count += answer is SUCCESS
        if answer is FAILURE or (answer is SUCCESS and memory.count == node.amount):
            memory.count = 0
            return answer
        if answer is SUCCESS:
            self.reset(node.children[0])
        return RUNNING

    def cooldown(self, node, memory):
        if self.tick < memory.until:
            return FAILURE
        if (answer := self.run(node.children[0])) is SUCCESS:
            memory.until = self.tick + max(ticks(node.amount), 1)
        return answer

    def timeout(self, node, memory):
        if memory.running and self.tick >= memory.since + ticks(node.amount):
            self.reset(node.children[0])
            return FAILURE
        return self.run(node.children[0])

    def check(self, node, memory):
        left, right = self.lookup(node.test.left), self.lookup(node.test.right if node.test.operator else 0)
        if left is None or right is None:
            return FAILURE
        a, b = as_number(left), as_number(right)
        same = abs(a - b) < 1e-9
        tests = {"": a != 0, "is": same, "not": not same, "below": a < b, "above": a > b}
        return SUCCESS if (tests | {"atMost": a <= b, "atLeast": a >= b})[node.test.operator] else FAILURE

    def wait(self, node, memory):
        return SUCCESS if self.tick >= memory.since + ticks(node.amount) else RUNNING

    def stop(self, node, memory):
        return SUCCESS

    def use(self, node, memory):
        return self.run(node.children[0])

    def utility(self, node, memory):
        running = [option for option in node.children if self.memory[option].running]
        scores = [
            math.prod(map(self.score, option.scores))
            + f32(node.option("inertia") if option in running else 0)
            for option in node.children
        ]
        winner = node.children[scores.index(max(scores))] if max(scores) > 0 else None
        for option in running:
            if option is not winner:
                self.reset(option)
        return self.run(winner) if winner else FAILURE

    option = sequence

    def score(self, score):
        value = self.lookup(score.input)
        if not isinstance(score.input, str):
            return f32(value)
        if value is None or isinstance(value, tuple | Handle):
            return f32(0)
        value, low, high = f32(value), f32(score.low), f32(score.high)
        t = f32(value >= high) if low == high else np.clip((value - low) / (high - low), 0, 1)
        curves = {"linear": t, "inverse": 1 - t, "quadratic": t * t, "sqrt": np.sqrt(t), "step": f32(t == 1)}
        return (curves | {"smooth": t * t * (3 - 2 * t)})[score.entry.spellings[1]]

    def action(self, node, memory):
        if not memory.running:
            memory.result = RUNNING
        if not memory.running or memory.result is not RUNNING:
            self.action_events.append((node.index, int(memory.result)))
        return memory.result

    def interrupt(self, node, memory):
        if memory.running and node.entry.key == "action":
            self.action_events.append((node.index, 4))

    def finish(self, success, name):
        running = [n for n, memory in self.memory.items() if memory.running and n.entry.key == "action"]
        for node in (chosen := [node for node in running if name in (None, node.name)]):
            self.memory[node].result = SUCCESS if success else FAILURE
        return bool(chosen)

    def set(self, node, memory):
        self.keys[node.name] = node.value
        return SUCCESS

    def command(self, node, memory):
        if self.tick < memory.until:
            return FAILURE
        memory.until = self.tick + max(ticks(node.option("cooldown")), 1)
        self.commands.append(node)
        return SUCCESS

    def place_of(self, term):
        value = self.lookup(term)
        if isinstance(value, Handle):
            return self.scene.living.get(value)
        return point(value) if isinstance(value, tuple) else None

    def gap(self, goal):
        return length(goal - self.scene.position)

    def nav_says(self, status, goal):
        return self.scene.nav.status == status and length(self.scene.nav.target - goal) < f32(0.05)

    def is_at(self, goal):
        return self.nav_says(NavStatus.ARRIVED, goal) or self.gap(goal) <= max(self.scene.nav.stop, f32(0.15))

    def ask(self, node, goal):
        speed = self.lookup(node.options.get("speed"))
        self.request = goal, self.base_speed if speed is None else f32(as_number(speed))
        return RUNNING

    def move_to(self, node, memory):
        if (goal := self.place_of(node.subject)) is None:
            return FAILURE
        if self.nav_says(NavStatus.ARRIVED, goal) or self.gap(goal) <= self.scene.nav.stop:
            return SUCCESS
        return (
            FAILURE if memory.running and self.nav_says(NavStatus.UNREACHABLE, goal) else self.ask(node, goal)
        )

    def chase(self, node, memory):
        if (goal := self.place_of(node.subject)) is None:
            return FAILURE
        return SUCCESS if self.gap(goal) <= f32(node.option("reach")) else self.ask(node, goal)

    def flee(self, node, memory):
        if (threat := self.place_of(node.subject)) is None:
            return FAILURE
        gap, wanted = self.gap(threat), f32(node.option("distance"))
        if gap >= wanted:
            return SUCCESS
        away = (self.scene.position - threat) / gap if gap > 1e-4 else point((1, 0, 0))
        return self.ask(node, self.scene.position + away * (wanted - gap + 1))

    def patrol(self, node, memory):
        points = [point(stop) for stop in self.behaviour.all_routes[node.name].points]
        if not memory.running:
            memory.place, memory.until = int(np.argmin([self.gap(stop) for stop in points])), 0
        if self.tick < memory.until:
            return RUNNING
        if not self.is_at(points[memory.place]):
            return self.ask(node, points[memory.place])
        if memory.place == len(points) - 1 and not node.option("loop"):
            return SUCCESS
        memory.place, memory.until = (memory.place + 1) % len(points), self.tick + ticks(node.option("wait"))
        return RUNNING

    def wander(self, node, memory):
        if not memory.running or not memory.goal.any():
            memory.goal = self.draw(node, 0)
        if self.tick < memory.until:
            return RUNNING
        if not self.is_at(memory.goal) and not self.nav_says(NavStatus.UNREACHABLE, memory.goal):
            return self.ask(node, memory.goal)
        memory.count += 1
        memory.goal, memory.until = self.draw(node, memory.count), self.tick + ticks(node.option("wait"))
        return RUNNING

    def draw(self, node, count):
        bits = 0xCBF29CE484222325
        for byte in struct.pack("<3Q", self.scene.handle, self.tick, count):
            bits = (bits ^ byte) * 0x100000001B3 % 2**64
        angle, reach = bits % 65536 / 65536 * math.tau, (bits >> 16) % 65536 / 65536 * node.option("radius")
        across, along = reach * math.cos(angle), reach * math.sin(angle)
        return self.home + point((across, along, 0) if self.scene.flat else (across, 0, along))
