"""The `defineComponent` and `defineResource` calls of one TypeScript file, as schemas."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from engine.audio.components import ORIGIN_BUSES
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.schema import BadValue, Field, Kind, Schema
from engine.ogt.spelling import is_word
from engine.ogt.tokens import excerpt
from engine.ogt.typescript.constants import Constants
from engine.ogt.typescript.source import Source, Span
from engine.ogt.typescript.values import Computed, Value
from engine.sim.stage.records import ENGINE_RECORDS
from engine.world.records import PRESENT

DEFINERS = ("defineComponent", "defineResource")

_KINDS = {
    "f32": Kind.F32,
    "f64": Kind.F64,
    "u32": Kind.U32,
    "i32": Kind.I32,
    "bool": Kind.BOOL,
    "Vector2": Kind.VEC2,
    "Vector3": Kind.VEC3,
    "Quaternion": Kind.QUAT,
    "Color": Kind.VEC3,
    "AudioBus": Kind.ENUM,
    **dict.fromkeys(("u64", "Entity", "Asset", "Sound"), Kind.ENTITY),
    **dict.fromkeys(("str", "list", "Matrix4"), Kind.TEXT),  # behaviours cannot read these
}
_ZEROS: dict[Kind, Any] = {
    Kind.BOOL: False,
    Kind.TEXT: "",
    Kind.VEC2: (0, 0),
    Kind.VEC3: (0, 0, 0),
    Kind.QUAT: (0, 0, 0, 1),
}
_UNCONFIRMED_DEFAULTS = ("Color", "AudioBus")


class GameRecord(NamedTuple):
    schema: Schema
    is_resource: bool
    place: Place
    unknown_defaults: frozenset[str]
    """The fields whose defaults only running the game would tell. Their schemas say zero."""


def read_records(text: str, file: str, report: Report) -> list[GameRecord]:
    source = Source(text, file)
    if fault := source.first_fault:
        message = "This TypeScript does not parse, so some of the game's fields may be missed."
        report.warning(source.place(fault.start_byte), "game-syntax", message, "Correct its syntax.")
    return list(_records(Constants(source), report))


def _records(constants: Constants, report: Report) -> Iterator[GameRecord]:
    source = constants.source
    for constant, definition in constants.scope.constants.items():
        if not definition.type.endswith("_expression"):
            continue  # another name for a record is not another record
        place = source.place(definition.start_byte)
        try:
            callee, arguments = _call(constants.named(constant, Span.of(definition)))
        except (Refused, RecursionError):
            if any(definer in source[definition] for definer in DEFINERS):
                report.warning(place, "game-record", "This record is too intricate to read.", "Simplify it.")
            continue
        if callee not in DEFINERS:
            continue
        name = arguments[0].data if arguments else None
        if not isinstance(name, str) or not is_word(name):
            message = "Playbench cannot tell this record's name, so it is left out."
            report.warning(place, "game-record", message, 'Give it a plain string, such as "Tuning".')
        elif name in ENGINE_RECORDS:
            message = f"`{name}` is one of the engine's own records, so Origin refuses this one."
            report.warning(place, "game-record", message, "Rename it.")
        elif "." not in name:  # with a dot, neither a behaviour nor a stage could address it
            members = arguments[1].members if arguments[1:] else {}
            found = [pair for key, value in members.items() if (pair := _field(key, value, source, report))]
            schema = Schema(name, "Declared by the game.", tuple(field for field, _ in found))
            unknown = frozenset(field.name for field, is_known in found if not is_known)
            yield GameRecord(schema, callee == "defineResource", place, unknown)


def _call(value: Value) -> tuple[str, tuple[Value, ...]]:
    """The engine's name for what an expression calls, and its arguments."""
    call = value.data if isinstance(value.data, Computed) else Computed()
    return call.name.rpartition(".")[2], call.arguments or ()


def _field(name: str, value: Value, source: Source, report: Report) -> tuple[Field, bool] | None:
    """A field, and whether its default is known."""
    if not is_word(name) or "." in name or name == PRESENT:
        message = f"Playbench cannot hold a field called {excerpt(name)}, so it is left out."
        report.warning(source.place(value.span.start), "game-record", message, "Rename it to use it here.")
        return None
    type_name, arguments = _call(value)
    values = [argument.plain for argument in arguments]
    has_options = bool(values) and isinstance(values[-1], dict) and not values[-1].keys() & {"x", "r"}
    kind = _KINDS.get(type_name, Kind.F64)
    options = values.pop() if has_options else {}
    if all(isinstance(options.get(end), float) for end in ("min", "max")) and options["min"] > options["max"]:
        message = "`min` is above `max`, which Origin refuses."
        report.warning(source.place(value.span.start), "game-record", message, "Swap them.")
    field = _declared(name, kind, options)
    given = values[1:] if type_name == "str" else values if kind is not Kind.TEXT else []
    with suppress(BadValue):
        default = field.coerce(_default(kind, given))
        if type_name in _KINDS and (given or type_name not in _UNCONFIRMED_DEFAULTS):
            return replace(field, default=default), True
    return replace(field, help=f"{field.help} Its default is not known.".lstrip()), False


def _declared(name: str, kind: Kind, options: dict[str, Any]) -> Field:
    def option(key: str, wanted: type) -> Any:
        return options[key] if isinstance(options.get(key), wanted) else None

    low, high = option("min", float), option("max", float)
    if kind in (Kind.BOOL, Kind.TEXT) or (low is not None and high is not None and low > high):
        low = high = None
    help = option("doc", str) or option("label", str) or ""
    choices = ORIGIN_BUSES if kind is Kind.ENUM else ()
    zero = Field(name, kind, None, choices=choices).coerce(_ZEROS.get(kind, 0))
    return Field(name, kind, zero, help, low=low, high=high, unit=option("unit", str) or "", choices=choices)


def _default(kind: Kind, values: list[Any]) -> Any:
    if not values:
        return _ZEROS.get(kind, 0)
    if isinstance(values[0], dict):
        return [values[0].get(axis) for axis in ("rgb" if "r" in values[0] else "xyzw")[: kind.lanes]]
    return values if kind.lanes > 1 and len(values) > 1 else values[0]
