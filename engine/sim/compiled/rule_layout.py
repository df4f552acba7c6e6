"""A stage's rules as rows for the kernel that answers commands."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from engine.ai.grammar import ACTION
from engine.ai.records import NONE
from engine.ai.terms import Status
from engine.audio.components import AUDIO_SOURCE
from engine.audio.control.fixed_tables import rows_of
from engine.ogt.schema import Field, Kind
from engine.sim.compiled import rules as verbs
from engine.sim.compiled.condition_layout import Fields, Layout, Moving, TooRare, table_of
from engine.sim.compiled.operands import OPERAND
from engine.sim.compiled.rules import CURSOR, LINE, MOVE, RULE, SPAN, Ruling
from engine.sim.roles import SELF, TARGET
from engine.sim.script.actions import ActionName
from engine.sim.stage.binding import Bound, held_by
from engine.sim.stage.bound_rules import BoundRule
from engine.sim.stage.description import Values
from engine.sim.stage.references import Reference
from engine.sim.stage.schemas import PITCH_SPREAD
from engine.sim.systems import Systems
from engine.world.components import TRANSFORM
from engine.world.records import NOBODY

_CHANGES = {"set": verbs.SET, "add": verbs.ADD, "subtract": verbs.SUBTRACT}
_WORD = np.dtype("i8")


def lay_out_rules(
    systems: Systems, answering: Callable[[str, tuple[str, ...]], list[BoundRule]]
) -> tuple[Ruling, list[BoundRule]]:
    """With each row's rule. One has a row for each node that it answers, as keys differ by behaviour."""
    ai, layout = systems.ai, _RuleLayout(systems)
    spans, endings = np.zeros(len(ai.compiled.instructions), SPAN), np.zeros(len(ai.compiled.units) + 1, SPAN)
    for handle, unit in enumerate(ai.compiled.units, 1):
        layout.own_unit, ending = unit, list[tuple[BoundRule, int]]()
        for node in unit.behaviour.every_node:
            rules, is_action = answering(node.name, node.arguments), node.kind is ACTION
            spans[unit.row(node)] = layout.span((r, NONE) for r in rules if r.delay is None or not is_action)
            ending += [(rule, node.index) for rule in rules if rule.delay is not None and is_action]
        endings[handle] = layout.span(ending)
    conditions, places = layout.tables(), np.zeros(systems.world.capacity, np.int64)
    places[ai.agents] = range(len(ai.agents))
    ruling = Ruling(
        cursor=np.zeros(1, CURSOR),
        spans=spans,
        endings=endings,
        rules=table_of(RULE, layout.rules),
        lines=table_of(LINE, layout.lines),
        moves=np.array(layout.moves, MOVE),
        sources=rows_of(systems.audio.mix.schema(AUDIO_SOURCE), layout.sources),
        conditions=conditions,
        words=conditions.operands.view(_WORD),
        places=places,
        agents=ai.tables.agents,
        minds=ai.tables.minds,
        memories=ai.tables.memories,
        action_events=ai.tables.action_events,
        action_event_count=ai.tables.action_event_count,
        perceptions=ai.tables.perceptions,
        noises=ai.noises,
        audio=systems.audio.tables,
    )
    return ruling, layout.bound


class _RuleLayout(Layout):
    def __init__(self, systems: Systems) -> None:
        super().__init__(systems)
        self.bound: list[BoundRule] = []
        self.rules: list[Fields] = []
        self.lines: list[Fields] = []
        self.moves: list[tuple[int, ...]] = []
        self.sources: list[Values] = []

    def span(self, rules: Iterable[tuple[BoundRule, int]]) -> tuple[int, int]:
        """Add rules, each with the index of the node that it ends."""
        first = len(self.rules)
        for rule, action in rules:
            self.bound.append(rule)
            self.rules.append(self._rule(rule) | {"action": action, "delay": rule.delay or 0})
        return first, len(self.rules)

    def _rule(self, rule: BoundRule) -> Fields:
        row = {
            "first_condition": len(self.rows),
            "first_line": len(self.lines),
            "first_move": len(self.moves),
        }
        first_operand, effects = len(self.operands), [effect for effect, _ in rule.lines]
        for condition in rule.conditions:
            self.add(condition)
        try:
            for line, *operands in [self._line(effect, line.options) for effect, line in rule.lines]:
                self.lines.append(line | {"operand": len(self.operands)})
                self.operands += operands
        except TooRare:
            row["is_rare"] = True
        for index, operand in enumerate(self.operands[first_operand:], first_operand):
            self.moves += [(_word(index, k), *v) for k, v in operand.items() if isinstance(v, Moving)]
        return row | {
            "stop_condition": len(self.rows),
            "stop_line": len(self.lines),
            "stop_move": len(self.moves),
            "noises": sum(effect.name == "noise" for effect in effects),
            "tests_target": any(each.is_about(TARGET) for each in rule.conditions),
            "acts_on_target": any(each.is_about(TARGET) for each in effects),
        }

    def _line(self, effect: Bound[ActionName], options: Values) -> tuple[Fields, Fields, Fields]:
        """Its row, and its two operands."""
        match effect:
            case name, (field, value) if name in _CHANGES and _is_plain(field):
                row = {"verb": _CHANGES[name], **_range(held_by(field))}
                return row, self.operand(field), self.operand(value)
            case "finish", (agent, result, name) if agent.entity == SELF:
                actions = (node for node in self._unit(agent).behaviour.nodes if node.kind is ACTION)
                nodes = self._listing(node.index for node in actions if name in (None, node.name))
                status = Status.SUCCESS if result == "success" else Status.FAILURE
                return nodes | {"verb": verbs.FINISH, "number": status}, self._mind(agent), {}
            case "noise", (place, loudness):
                return self._at_place(place, verb=verbs.NOISE, number=loudness)
            case "play", (str(event), place):
                number = self._systems.audio.event_numbers[event]
                return self._at_place(place, verb=verbs.PLAY_EVENT, sound=number)
            case "play", (path, place):
                sound = self._systems.loaded.sounds.load(path)
                start = {"sound": sound, "playing": bool(sound), "retrigger": True}
                self.sources.append({"spatial": True, **options, **start})
                pitch = {"number": options.get("pitch", 1), "spread": options.get(PITCH_SPREAD.name, 0)}
                return self._at_place(place, verb=verbs.PLAY, sound=len(self.sources) - 1, **pitch)
        raise TooRare

    def _at_place(self, place: Any, **row: Any) -> tuple[Fields, Fields, Fields]:
        if isinstance(place, Reference):
            return row | {"entity": place.entity}, self.living(place), {}
        return row | {"entity": NOBODY, **dict(zip("xyz", place, strict=False))}, {}, {}


def _is_plain(field: Reference) -> bool:
    """Whether writing it is all that there is to do. Poses and a key's length would have to follow."""
    is_part_of_key = field.record is None and field.lane is not None
    return not (field.record is TRANSFORM or is_part_of_key or held_by(field).kind is Kind.ENTITY)


def _range(field: Field) -> Fields:
    if field.kind is Kind.BOOL:
        return {"writes": verbs.TRUTH}
    if field.kind is Kind.ENUM:
        return {"writes": verbs.CHOICE, "high": len(field.choices) - 1}
    if field.kind.is_whole:
        whole = np.iinfo(field.kind.storage)
        return {"writes": verbs.WHOLE, "low": field.clamp(whole.min), "high": field.clamp(whole.max)}
    largest = float(np.finfo(np.float32).max)
    return {"writes": verbs.FRACTION, "low": field.clamp(-largest), "high": field.clamp(largest)}


def _word(operand: int, name: str) -> int:
    assert OPERAND.fields
    return (operand * OPERAND.itemsize + OPERAND.fields[name][1]) // _WORD.itemsize
