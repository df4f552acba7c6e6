"""The text arguments of a step or a condition, checked against a stage and turned into values."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, Generic, NamedTuple, Protocol, cast

from engine.ai.grammar import ACTION
from engine.ai.terms import BUILT_IN_KEYS
from engine.audio.mix.actions import parse_action
from engine.ogt.schema import BadValue, Field, Kind
from engine.ogt.tokens import excerpt
from engine.sim.script.actions import ActionName
from engine.sim.script.verbs import POINT_LANES, Mistake, Name, Parameter, Takes, Verb, numbers_in
from engine.sim.stage.conditions import COMPARE, FormName, Quantity
from engine.sim.stage.description import Measure, Stage
from engine.sim.stage.references import NODE, STATE, Reference, behaviours_of, find_entity, look_up, resolve
from engine.sim.stage.schemas import MAX_CLIP_NAME, MAX_COORDINATE

NUMBER_KINDS = (Kind.F32, Kind.F64, Kind.I32, Kind.U32)

_BOOLEANS: dict[str, Any] = {"true": True, "false": False}
_ANY_NUMBER = Field("value", Kind.F64, 0.0)
_EQUALITIES = (None, "is", "not")


class Bound(NamedTuple, Generic[Name]):
    """A verb with a value for each parameter. An entity is a `Reference` and a point is a tuple."""

    name: Name
    values: tuple[Any, ...]

    def is_about(self, entity: int) -> bool:
        return any(isinstance(value, Reference) and value.entity == entity for value in self.values)


class Unbound(Protocol[Name]):
    """A step or a condition."""

    @property
    def verb(self) -> Verb[Name]: ...
    @property
    def arguments(self) -> tuple[str, ...]: ...


def bind(stage: Stage, phrase: Unbound[Name], *, in_rule: bool = False) -> Bound[Name]:
    """Raises `Mistake` for whatever can be told without running."""
    verb, binder = phrase.verb, _Binder(stage, in_rule)
    try:
        pairs = zip(verb.parameters, verb.match(phrase.arguments), strict=True)
        values = tuple(binder.value(parameter, text) for parameter, text in pairs)
        if check := _CHECKS.get(cast(ActionName | FormName, verb.name)):
            check(stage, *values)
    except BadValue as error:
        raise Mistake(str(error), "Change the value.") from None
    return Bound(verb.name, values)


def held_by(reference: Reference) -> Field:
    """The field that describes a reference's value: a lane is a number in its vector's range."""
    if reference.field is None:
        raise Mistake(f"{excerpt(reference.text)} is not a field.", "Name one, as in `hero.Hero.hp`.")
    return reference.field if reference.lane is None else replace(reference.field, kind=Kind.F32, default=0.0)


def find_number(stage: Stage, path: str, *, to_write: bool = False) -> Reference:
    """A path that holds one number. With `to_write`, it must be a field that a stage's file can set."""
    reference = resolve(stage, path)
    field = held_by(reference)
    if field.kind.lanes > 1:
        raise Mistake(f"{excerpt(path)} is not one number.", f"Name a part of it, such as `{path}.x`.")
    if field.kind not in NUMBER_KINDS:
        raise Mistake(f"{excerpt(path)} is not a number.", "Name a field that holds one.")
    if to_write and reference.record is None:
        raise Mistake(
            f"{excerpt(path)} is a key of a behaviour.", "Name a field of a component or a resource."
        )
    if to_write:
        _check_writable(stage, reference, None)
    return reference


def unit_of(stage: Stage, measure: Measure) -> str:
    if measure.quantity is Quantity.LAST:
        return held_by(resolve(stage, measure.condition.arguments[0])).unit
    return "" if measure.quantity is Quantity.COUNT else "s"


class _Binder:
    def __init__(self, stage: Stage, in_rule: bool) -> None:
        self.stage = stage
        self.in_rule = in_rule
        self.subject = _ANY_NUMBER
        """The field named earlier in the phrase, which says what its value may be."""

    def value(self, parameter: Parameter, text: str | None) -> Any:
        if text is None:
            return parameter.default
        match parameter.takes:
            case Takes.ENTITY:
                return self.entity(text)
            case Takes.FIELD | Takes.RECORD:
                return self.reference(text, parameter.takes is Takes.FIELD)
            case Takes.VALUE | Takes.OPERAND:
                return self.operand(text, parameter.takes is Takes.VALUE)
            case Takes.POINT | Takes.PLACE:
                return (
                    self.entity(text) if parameter.takes is Takes.PLACE and "," not in text else _point(text)
                )
            case Takes.NUMBER | Takes.WHOLE:
                return _number(parameter, text)
            case Takes.CHOICE:
                return look_up(
                    text, {choice: choice for choice in parameter.choices}, f"a known {parameter.name}"
                )
            case Takes.SOUND:
                return self.sound(text)
            case Takes.OBSTACLE:
                slots = {obstacle.name: slot for slot, obstacle in enumerate(self.stage.obstacles)}
                return look_up(text, slots, "an obstacle of the stage")
        return text

    def entity(self, text: str) -> Reference:
        return Reference(text, find_entity(self.stage, text, in_rule=self.in_rule))

    def reference(self, text: str, needs_field: bool) -> Reference:
        reference = resolve(self.stage, text, in_rule=self.in_rule)
        if needs_field:
            self.subject = held_by(reference)
        return reference

    def sound(self, text: str) -> Path | str | None:
        """An event's name, or a file."""
        by_stem = {PurePosixPath(name).stem: path for name, path in self.stage.sounds.items()}
        known: dict[str, Path | str | None] = {**by_stem, **self.stage.sounds}
        known.update((name, name) for name in self.stage.events)
        return look_up(
            text, known, "a sound that the stage names" + ", nor an event" * bool(self.stage.events)
        )

    def operand(self, text: str, is_assigned: bool) -> Any:
        subject, numbers = self.subject, numbers_in(text)
        if subject.kind is Kind.TEXT:
            return text
        if numbers or text in _BOOLEANS or text in subject.choices:
            literal: Any = numbers[0] if len(numbers) == 1 else numbers or _BOOLEANS.get(text, text)
            if is_assigned:
                return subject.checked(literal)
            return (
                literal if isinstance(literal, float) and subject.kind.lanes == 1 else subject.coerce(literal)
            )
        if subject.kind is Kind.ENTITY and "." not in text.removesuffix(".1"):
            return self.entity(text)
        if "." not in text:
            subject.coerce(text)  # refuses, and says what the field takes
        other = resolve(self.stage, text, in_rule=self.in_rule)
        if held_by(other).kind.lanes != subject.kind.lanes or held_by(other).kind is Kind.TEXT:
            raise Mistake(f"{excerpt(text)} does not hold {subject.kind.wanted}.", "Name a field that does.")
        return other


def _point(text: str) -> tuple[float, ...]:
    numbers = numbers_in(text)
    if not 1 < len(numbers) <= POINT_LANES or max(map(abs, numbers)) > MAX_COORDINATE:
        fix = f"Write x,y,z, each within {MAX_COORDINATE:,.0f} m."
        raise Mistake(f"{excerpt(text)} is not a point.", fix)
    return numbers


def _number(parameter: Parameter, text: str) -> float:
    is_whole, numbers = parameter.takes is Takes.WHOLE, numbers_in(text)
    if len(numbers) == 1 and (text.isdigit() or not is_whole):
        number = int(text) if is_whole else numbers[0]
        if parameter.low <= number <= parameter.high:
            return number
    fix = f"Give {parameter.takes.value} from {parameter.low:,} to {parameter.high:,}."
    raise Mistake(f"{excerpt(text)} will not do as the {parameter.name}.", fix)


def _check_writable(stage: Stage, target: Reference, value: Any) -> None:
    field = held_by(target)
    if field.output or (target.record is None and field.name in BUILT_IN_KEYS):
        raise Mistake(f"The engine writes `{field.name}`.", "Set one of the fields that it depends on.")


def _check_sum(stage: Stage, target: Reference, amount: Any) -> None:
    _check_writable(stage, target, amount)
    if held_by(target).kind in (Kind.BOOL, Kind.ENUM, Kind.ENTITY, Kind.QUAT):
        raise Mistake(f"{excerpt(target.text)} is not a quantity.", "Use `set`.")


def _check_comparison(stage: Stage, subject: Reference, operator: str | None, value: Any) -> None:
    field = held_by(subject)
    if value is None and (operator or field.kind is Kind.TEXT):
        raise Mistake("There is nothing to compare with.", "For example: `guard.state is alert`.")
    if operator not in _EQUALITIES and (field.kind is Kind.TEXT or field.kind.lanes > 1):
        raise Mistake(
            f"{excerpt(subject.text)} is not one number.", "Use `is` or `not`, or a lane such as `.y`."
        )
    if field is STATE:
        states = (state.name for mind in behaviours_of(stage, subject.entity) for state in mind.states)
        look_up(value, dict.fromkeys(states), "a state of that agent")
    if field is NODE:
        _check_node(stage, subject, value)


def _check_node(stage: Stage, agent: Reference, name: str) -> None:
    nodes = (node.dump_name for mind in behaviours_of(stage, agent.entity) for node in mind.nodes)
    look_up(name, dict.fromkeys(nodes), "a node of that agent")


def _check_command(stage: Stage, name: str, agent: Reference | None) -> None:
    look_up(name, dict.fromkeys(commands_of(stage)), "a command that the stage's behaviours raise")


def commands_of(stage: Stage) -> list[str]:
    nodes = (node for behaviour in stage.behaviours.values() for node in behaviour.every_node)
    return list(dict.fromkeys(node.name for node in nodes if node.entry.key == "command"))


def actions_of(stage: Stage) -> list[str]:
    nodes = (node for behaviour in stage.behaviours.values() for node in behaviour.nodes)
    return list(dict.fromkeys(node.name for node in nodes if node.kind is ACTION))


def _check_finish(stage: Stage, agent: Reference, result: str, name: str | None) -> None:
    if name is not None:
        look_up(name, dict.fromkeys(actions_of(stage)), "an action of the stage's behaviours")


def _check_mix_action(stage: Stage, verb: str, *words: str | None) -> None:
    parse_action(stage.mix, verb, [word for word in words if word is not None])


def _check_clip(stage: Stage, entity: Reference, name: str, playback: str) -> None:
    if len(name.encode()) > MAX_CLIP_NAME:
        raise Mistake(f"A clip's name may be {MAX_CLIP_NAME} bytes long at most.", "Give a part of it.")


_CHECKS: Mapping[ActionName | FormName, Callable[..., None]] = {
    "set": _check_writable,
    "add": _check_sum,
    "subtract": _check_sum,
    "game_state": lambda stage, name: _check_mix_action(stage, "state", name),
    "clip": _check_clip,
    "finish": _check_finish,
    "mix": _check_mix_action,
    COMPARE: _check_comparison,
    "running": _check_node,
    "command": _check_command,
}
