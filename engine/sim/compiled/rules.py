"""The kernel that finds the rules that are due between two ticks, and runs the common ones.

`Rules` defines what a rule does. One runs here whole or not at all: if it has a rare line, or would warn, it
is handed to Python.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.ai.records import AT_ONCE, BOOLEAN, IDLE, NONE, NUMBER, RUNNING, VALUE
from engine.arrays import Array, Row, Table, Vec3
from engine.audio.components import AUDIO_SOURCE
from engine.audio.control.tables import ControlTables
from engine.audio.control.takes import free_one_shot, play_event
from engine.audio.memory import copy_row
from engine.kernel import inlined, intrinsic, kernel, subkernel
from engine.scalars import i64
from engine.sim.compiled.conditions import Conditions, answer
from engine.sim.compiled.operands import UNSURE, YES, presence, read_as_written, write
from engine.sim.roles import SELF, TARGET
from engine.tables import Tables
from engine.vectors import ZERO, load, store
from engine.world.kernels import draw, index_of
from engine.world.records import NOBODY, record

SET, ADD, SUBTRACT, FINISH, NOISE, PLAY, PLAY_EVENT = range(7)
"""What a line does."""
FRACTION, WHOLE, CHOICE, TRUTH = range(4)
"""What it writes."""

_LOWEST_PITCH, _HIGHEST_PITCH = (AUDIO_SOURCE.by_name["pitch"].clamp(end) for end in (0.0, math.inf))
_key_at = intrinsic("view", VALUE)

SPAN = record(first="i4", stop="i4")

RULE = record(
    first_condition="i4",
    stop_condition="i4",
    first_line="i4",
    stop_line="i4",
    first_move="i4",
    stop_move="i4",
    action="i4",  # the index of the node that it ends, or NONE
    delay="i4",
    noises="i4",  # how many it makes
    tests_target="?",
    acts_on_target="?",
    is_rare="?",
)

LINE = record(
    low="f8",  # the range of what it writes
    high="f8",
    number="f8",  # a loudness, a pitch, or an action's result
    spread="f8",  # of the pitch
    x="f4",  # its place, if that is no entity
    y="f4",
    z="f4",
    entity="i4",  # or a role
    operand="i4",  # what it writes, or who it is at; then the value
    sound="i4",  # a row of `sources`, or an event's number
    item="i4",  # its stretch of the conditions' `items`: the nodes that it finishes
    item_count="i4",
    verb="i1",
    writes="i1",
)

MOVE = record(word="i8", base="i8", stride="i8", role="i8")
"""An address in an operand that depends on who plays a role."""

CURSOR = record(
    occasion="i8",  # counts through the last tick's commands, then its action events, then the agents
    stop="i8",  # the occasion to stop before
    done="i8",  # how many of that occasion's rules
    rule="i8",  # the one that Python is to try, and for whom
    agent="i8",
    is_under_way="?",
)
EVERY_OCCASION = 2**62


@dataclass(frozen=True, eq=False)
class Ruling(Tables):
    cursor: Table
    spans: Table
    """By the row of a command's or an action's node, the stretch of `rules` that answers it."""
    endings: Table
    """By a behaviour's handle, the stretch of `rules` that ends its actions."""
    rules: Table
    lines: Table
    moves: Table
    sources: Table
    conditions: Conditions
    words: Array
    """The operands again, for `moves` to write."""
    places: Array
    """By entity."""
    agents: Table
    minds: Table
    memories: Table
    action_events: Table
    action_event_count: Array
    perceptions: Table
    noises: Table
    audio: ControlTables


@kernel
def run_rules(ruling: Ruling) -> int:
    """Go on from the cursor, or else begin afresh. Returns 1 at a rule that Python is to try."""
    cursor, conditions = ruling.cursor[0], ruling.conditions
    if not cursor.is_under_way:
        cursor.occasion, cursor.stop, cursor.done, cursor.is_under_way = 0, EVERY_OCCASION, 0, True
    first_event = conditions.raised_count[0]
    first_agent = first_event + ruling.action_event_count[0]
    while cursor.occasion < min(cursor.stop, first_agent + len(ruling.agents)):
        if cursor.occasion < first_event:
            command = conditions.raised[cursor.occasion]
            agent, span = i64(command.entity), ruling.spans[command.row]
        elif cursor.occasion < first_agent:
            event = ruling.action_events[cursor.occasion - first_event]
            agent, span = i64(event.entity), ruling.spans[event.row]
            cursor.done = cursor.done if event.result == RUNNING else span.stop  # only a start is answered
        else:
            place = cursor.occasion - first_agent
            agent, span = ruling.agents[place].entity, ruling.endings[ruling.minds[place].behaviour]
        for at in range(span.first + cursor.done, span.stop):
            if _is_due(ruling, ruling.rules[at], agent) and not _settle(ruling, ruling.rules[at], agent):
                cursor.rule, cursor.agent, cursor.done = at, agent, at - span.first
                return 1
        cursor.occasion, cursor.done = cursor.occasion + 1, 0
    cursor.is_under_way = cursor.stop != EVERY_OCCASION
    return 0


@inlined
def _is_due(ruling: Ruling, rule: Row, agent: int) -> bool:
    """One that ends an action waits for it to have run for long enough, and for no other to have ended it."""
    if rule.action == NONE:
        return True
    memory = _memory(ruling, agent, i64(rule.action))
    is_open = memory.running and memory.cursor == IDLE and ruling.audio.entities[agent].alive
    return bool(is_open and ruling.audio.clock[0].tick >= memory.since + rule.delay)


@inlined
def _memory(ruling: Ruling, agent: int, node: int) -> Row:
    return ruling.memories[ruling.agents[ruling.places[agent]].first_memory + node]


@subkernel
def _settle(ruling: Ruling, rule: Row, agent: int) -> bool:
    """Run the rule, or find that it is not to run. False if it has done neither."""
    conditions, senses = ruling.conditions, ruling.perceptions[agent]
    target = index_of(ruling.audio.entities, senses.target) if senses.present else NOBODY
    if target == NOBODY and rule.tests_target:
        return True
    for move in ruling.moves[rule.first_move : rule.stop_move]:
        row = agent if move.role == SELF else target if move.role == TARGET else ruling.places[agent]
        ruling.words[move.word] = move.base + move.stride * row
    for at in range(rule.first_condition, rule.stop_condition):
        found = answer(conditions, conditions.rows[at])
        if found != YES:
            return found != UNSURE
    if rule.is_rare or (target == NOBODY and rule.acts_on_target) or not _can_run(ruling, rule, agent):
        return False
    for line in ruling.lines[rule.first_line : rule.stop_line]:
        if line.verb <= SUBTRACT:
            _change(ruling, line)
        elif line.verb == FINISH:
            for node in conditions.items[line.item : line.item + line.item_count]:
                if _memory(ruling, agent, node).running:
                    _memory(ruling, agent, node).cursor = int(line.number)
        else:
            entity = agent if line.entity == SELF else target if line.entity == TARGET else i64(line.entity)
            _sound(ruling, line, entity)
    return True


@inlined
def _can_run(ruling: Ruling, rule: Row, agent: int) -> bool:
    operands, room = ruling.conditions.operands, len(ruling.noises) - rule.noises
    for line in ruling.lines[rule.first_line : rule.stop_line]:
        if presence(operands[line.operand]) != YES or presence(operands[line.operand + 1]) != YES:
            return False
        is_running = False
        for node in ruling.conditions.items[line.item : line.item + line.item_count]:
            is_running |= _memory(ruling, agent, node).running
        if line.verb == FINISH and not is_running:
            return False
    return bool(rule.noises == 0 or (room >= 0 and ruling.noises[room].due == 0))  # they are packed


@inlined
def _change(ruling: Ruling, line: Row) -> None:
    operands = ruling.conditions.operands
    field, value = operands[line.operand], read_as_written(operands[line.operand + 1])
    if line.verb != SET:
        value = read_as_written(field) + (value if line.verb == ADD else -value)
    if line.writes == TRUTH:
        value = 1.0 if value != 0 else 0.0
    else:
        value = 0.0 if math.isnan(value) else value
        if line.writes != FRACTION:
            value = np.rint(value) if line.writes == WHOLE else np.trunc(value)
        value = line.low if value < line.low else line.high if value > line.high else value
    write(field, value)
    if field.type:
        key = _key_at(field.address)  # its number comes first
        key.type, key.writer = BOOLEAN if line.writes == TRUTH else NUMBER, NONE
        key.changed = ruling.audio.clock[0].tick
        store(key.point, ZERO)


@inlined
def _sound(ruling: Ruling, line: Row, entity: int) -> None:
    position = (line.x, line.y, line.z) if entity == NOBODY else load(ruling.audio.poses[entity].position)
    if line.verb == PLAY_EVENT:
        play_event(ruling.audio, i64(line.sound), entity, position)
    elif line.verb == PLAY:
        _play(ruling.audio, line, ruling.sources[line.sound], entity, position)
    else:
        free = 0
        while ruling.noises[free].due:
            free += 1
        noise = ruling.noises[free]
        noise.due, noise.loudness, noise.source = ruling.audio.clock[0].tick or AT_ONCE, line.number, entity
        store(noise.position, position)


@inlined
def _play(audio: ControlTables, line: Row, source: Row, entity: int, position: Vec3) -> None:
    own = free_one_shot(audio)
    copy_row(audio.own_sources[own], source)
    if line.spread:
        pitch = line.number * (1 + line.spread * (2 * draw(audio.clock[0]) - 1))
        audio.own_sources[own].pitch = min(max(pitch, _LOWEST_PITCH), _HIGHEST_PITCH)
    anchor = audio.anchors[own]
    anchor.stop_at, anchor.event, anchor.follows = 0, 0, entity
    store(anchor.position, position)
