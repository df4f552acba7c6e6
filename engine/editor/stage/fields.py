"""What the inspector edits of the selected items, however many there are, and of the stage's resources."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from engine.editor.bindings import Binding, bind_text, title_of, together
from engine.editor.stage.components import Components
from engine.editor.stage.editor import SOUND_KINDS, StageEditor
from engine.editor.stage.facing import heading_of, turn_to
from engine.editor.stage.items import StageItem
from engine.editor.stage.own_fields import find_record
from engine.editor.stage.poses import BOXES
from engine.editor.stage.required_fields import is_guess
from engine.editor.stage.stage_edits import Setting, find_line, with_settings
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import quote
from engine.project.session import Session
from engine.sim.stage import schemas
from engine.sim.stage.blocks import only
from engine.sim.stage.records import ENGINE_RECORDS
from engine.world.components import TRANSFORM

NONE = "none"

_FILES = {"behaviour": ("behaviour",), "sound": SOUND_KINDS, "model": ("mesh",)}
_HEADING = Field("heading", Kind.F32, 0.0, "Which way it faces.", low=-180, high=180, unit="°")
_SET_BY_THE_STAGE = ("behaviour", "sound", "nav")


class StageFields:
    def __init__(self, session: Session) -> None:
        self._editor, self._components = session.model(StageEditor), session.model(Components)

    def name(self, item: StageItem) -> Binding:
        title, rename = partial(self._editor.title, item), partial(self._editor.rename, item)
        return bind_text("name", "Whatever names it follows a new name.", title, rename)

    def files(self, items: Sequence[StageItem]) -> list[Binding]:
        def read(item: StageItem, key: str) -> str:
            entity = self._editor.entity(item)
            line = find_line(self._editor.entry(item) or (entity.entry if entity else None), [key])
            return (line and line.name) or NONE

        def write(key: str, name: str, gesture: Hashable) -> None:
            self._components.set_file(items, key, None if name == NONE else name)

        def offers(key: str) -> list[str]:
            return [NONE, *self._editor.asset_names(*_FILES[key])]

        def bind(item: StageItem, key: str) -> Binding:
            field = Field(key, Kind.TEXT, NONE)
            return Binding(field, partial(read, item, key), partial(write, key), offers=partial(offers, key))

        merged = together([bind(item, key) for key in _FILES] for item in items)
        return [replace(each, write=partial(write, each.field.name), is_set=None) for each in merged]

    def place(self, items: Sequence[StageItem]) -> list[Binding]:
        flat, keys = self._editor.flat, (TRANSFORM.name, "quaternion")

        def heading(item: StageItem) -> float:
            return heading_of(self._editor.values(item, TRANSFORM)["quaternion"], flat)

        def spell(degrees: float) -> list[str]:
            return TRANSFORM.by_name["quaternion"].spell(tuple(round(x, 4) for x in turn_to(degrees, flat)))

        position = self._bind_field(items, TRANSFORM, (TRANSFORM.name,), TRANSFORM.by_name["position"])
        return [position, self._bind(items, _HEADING, keys, heading, spell)]

    def box(self, items: Sequence[StageItem]) -> list[Binding]:
        """What obstacles and walls have in common, if both are selected."""
        schema = min((BOXES[item.kind] for item in items), key=lambda each: len(each.fields))
        return self.block(items, schema, ())

    def block(self, items: Sequence[StageItem], schema: Schema, keys: tuple[str, ...]) -> list[Binding]:
        hidden = _SET_BY_THE_STAGE if schema.name in ENGINE_RECORDS else ()
        shown = (field for field in schema.fields if not field.output and field.name not in hidden)
        return [self._bind_field(items, schema, keys, field) for field in shown]

    def resource(self, schema: Schema) -> list[Binding]:
        """The stage gets the resource with its first edit."""

        def bind(field: Field) -> Binding:
            def line() -> Entry | None:
                return find_line(self._resource(schema), [field.name])

            def write(value: Any, gesture: Hashable) -> None:
                self.set_resource(schema, {field.name: value}, gesture)

            read = partial(_read, schema, field)
            return self._offering(Binding(field, lambda: read(line()), write, is_set=lambda: bool(line())))

        return [bind(field) for field in schema.fields if not field.output]

    def resource_values(self, schema: Schema) -> dict[str, Any]:
        return schema.values(self._resource(schema))

    def set_resource(self, schema: Schema, values: dict[str, Any], gesture: Hashable = None) -> None:
        gesture = gesture or object()
        if not self._resource(schema):
            self._components.add_resource(schema.name, gesture)
        if (file := self._editor.file) and (block := self._resource(schema)):
            settings = (
                Setting(block, (name,), _spell(schema.by_name[name], values[name])) for name in values
            )
            file.replace(f"Change {schema.name}", with_settings(file.document, settings), gesture)

    def guesses(self, items: Sequence[StageItem], schema: Schema) -> set[str]:
        """The fields of a component, or with no items of a resource, that still hold a guessed value."""
        blocks = [find_line(self._editor.entry(item), [schema.name]) for item in items]
        lines = (line for block in blocks or [self._resource(schema)] if block for line in block.children)
        return {line.key for line in lines if is_guess(line)}

    def _resource(self, schema: Schema) -> Entry | None:
        return find_record(self._editor.file.document, schema.name) if self._editor.file else None

    def _bind_field(
        self, items: Sequence[StageItem], schema: Schema, heads: tuple[str, ...], field: Field
    ) -> Binding:
        keys = (*heads, field.name)

        def read(item: StageItem) -> Any:
            if (entry := self._editor.entry(item)) or field.kind is Kind.ENTITY:
                return _read(schema, field, find_line(entry, keys))
            return self._editor.values(item, schema)[field.name]

        binding = self._offering(self._bind(items, field, keys, read, partial(_spell, field)))
        if field is schemas.AUTOPLAY:
            return replace(binding, offers=partial(self._clips, items[0]), is_open=True)
        return binding

    def _bind(
        self,
        items: Sequence[StageItem],
        field: Field,
        keys: tuple[str, ...],
        read: Callable[[StageItem], Any],
        spell: Callable[[Any], Sequence[str]],
    ) -> Binding:
        """The items' new values are gathered first, so that they cost one edit however many there are."""
        gathered: dict[StageItem, Any] = {}

        def gather(item: StageItem, value: Any, gesture: Hashable) -> None:
            gathered[item] = value

        def write(value: Any, gesture: Hashable) -> None:
            merged.write(value, gesture)
            label = f"Change {title_of(field.name).lower()} of {self._editor.title(*items)}"
            self._editor.put(label, ((item, keys, spell(gathered[item])) for item in items), gesture)

        [merged] = together([Binding(field, partial(read, item), partial(gather, item))] for item in items)
        return replace(merged, write=write, is_set=partial(self._components.is_written, items, *keys))

    def _offering(self, binding: Binding) -> Binding:
        """A field that holds an entity is picked by name."""

        def names() -> list[str]:
            return (
                [NONE, *(name for name in reversed(stage.indices) if name)]
                if (stage := self._editor.stage)
                else []
            )

        return replace(binding, offers=names) if binding.field.kind is Kind.ENTITY else binding

    def _clips(self, item: StageItem) -> list[str]:
        vocabulary = self._editor.vocabulary()
        return vocabulary.clips(item.name) if vocabulary else []


def _read(schema: Schema, field: Field, line: Entry | None) -> Any:
    if field.kind is Kind.ENTITY:
        return (line and line.name) or NONE
    return (schema.read(only(line, [line]), Report()) if line else {}).get(field.name, field.default)


def _spell(field: Field, value: Any) -> list[str]:
    if field.kind is Kind.ENTITY:
        return ["0" if value == NONE else quote(value)]
    return field.spell(value)
