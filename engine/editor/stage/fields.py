"""What the inspector edits of the selected items, however many there are, and of the stage's resources."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from engine.editor.bindings import Binding, bind_text, title_of, together
from engine.editor.stage.components import Components
from engine.editor.stage.editor import SOUND_KINDS, StageEditor
from engine.editor.stage.items import StageItem
from engine.editor.stage.own_fields import find_record
from engine.editor.stage.poses import BOXES, heading_of, turn_to
from engine.editor.stage.required_fields import is_guess
from engine.editor.stage.stage_edits import Setting, find_line, with_settings
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import quote
from engine.project.session import Session
from engine.sim.stage import schemas
from engine.sim.stage.binding import NUMBER_KINDS
from engine.sim.stage.records import ENGINE_RECORDS
from engine.sim.tuning.tunables import field_name
from engine.world.components import TRANSFORM

NONE = "none"

_FILES = {"behaviour": ("behaviour",), "sound": SOUND_KINDS, "model": ("mesh",)}
_HEADING = Field("heading", Kind.F32, 0.0, "Which way it faces.", low=-180, high=180, unit="°")
_TUNABLE = (*NUMBER_KINDS, Kind.VEC2, Kind.VEC3)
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
            inherited = entity.entry.first(key) if entity and self._editor.scene_of(item) else None
            line = find_line(self._editor.entry(item), [key]) or inherited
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
        position, turn = TRANSFORM.by_name["position"], TRANSFORM.by_name["quaternion"]
        flat, block = self._editor.flat, _Block(self._editor, items, TRANSFORM, (TRANSFORM.name,))
        heading = cache(lambda quaternion: heading_of(quaternion, flat))

        def spell(degrees: float) -> list[str]:
            return turn.spell(tuple(round(component, 4) for component in turn_to(degrees, flat)))

        return [block.bind(position), block.bind(turn, _HEADING, heading, spell)]

    def box(self, items: Sequence[StageItem]) -> list[Binding]:
        """What obstacles and walls have in common, whatever their shapes."""
        schema = min((BOXES[item.kind] for item in items), key=lambda each: len(each.fields))
        block = _Block(self._editor, items, schema, ())
        return [block.bind(field) for field in schema.fields if field.name not in ("yaw", "radius")]

    def block(self, items: Sequence[StageItem], schema: Schema, keys: tuple[str, ...]) -> list[Binding]:
        hidden = _SET_BY_THE_STAGE if schema.name in ENGINE_RECORDS else ()
        shown = (field for field in schema.fields if not field.output and field.name not in hidden)
        block = _Block(self._editor, items, schema, keys)
        return [self._offering(block.bind(field), items) for field in shown]

    def vary_schema(self, items: Sequence[StageItem]) -> Schema:
        """With a field for each number that one of them lets seeds vary."""
        blocks = filter(None, (find_line(self._editor.entry(item), ["vary"]) for item in items))
        keys = dict.fromkeys(line.key for block in blocks for line in block.children if "." in line.key)
        spreads = (replace(schemas.SPREAD, name=key) for key in keys)
        return replace(schemas.VARY, fields=(*schemas.VARY.fields, *spreads))

    def resource(self, schema: Schema) -> list[Binding]:
        """The stage gets the resource with its first edit."""

        def bind(field: Field) -> Binding:
            def written() -> dict[str, Any]:
                return _read(schema, self._resource(schema))

            return Binding(
                field,
                lambda: written().get(field.name, _default(field)),
                lambda value, gesture: self.set_resource(schema, {field.name: value}, gesture),
                is_set=lambda: field.name in written(),
                tunable=(lambda: [f"{schema.name}.{field.name}"]) if field.kind in _TUNABLE else None,
            )

        return [self._offering(bind(field)) for field in schema.fields if not field.output]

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

    def _offering(self, binding: Binding, items: Sequence[StageItem] = ()) -> Binding:
        """Entities and clips are picked by name."""

        def names() -> list[str]:
            return [NONE, *(item.name for item in self._editor.entities if item.name[0] != "#")]

        def clips() -> list[str]:
            completions = self._editor.completions()
            return completions.clips(items[0].name) if completions else []

        if binding.field is schemas.AUTOPLAY:
            return replace(binding, offers=clips, is_open=True)
        return replace(binding, offers=names) if binding.field.kind is Kind.ENTITY else binding


class _Block:
    """One block of several items. It is read once for each version of the text, and written in one edit."""

    def __init__(
        self, editor: StageEditor, items: Sequence[StageItem], schema: Schema, keys: tuple[str, ...]
    ) -> None:
        self._editor, self._items, self._schema, self._keys = editor, items, schema, keys
        self._version: object = None
        self._values: dict[StageItem, Mapping[str, Any]] = {}

    def _written(self) -> dict[StageItem, Mapping[str, Any]]:
        editor = self._editor
        if (version := (editor.file and editor.file.document, editor.stage)) != self._version:
            self._version, self._values = version, {item: self._read(item) for item in self._items}
        return self._values

    def _read(self, item: StageItem) -> Mapping[str, Any]:
        fields, inherited = self._schema.by_name, self._editor.from_scene(item, self._schema)
        values = {name: value for name, value in inherited.items() if fields[name].kind is not Kind.ENTITY}
        return values | _read(self._schema, find_line(self._editor.entry(item), self._keys))

    def bind(
        self,
        field: Field,
        shown_as: Field | None = None,
        show: Callable[[Any], Any] = lambda value: value,
        spell: Callable[[Any], Sequence[str]] | None = None,
    ) -> Binding:
        shown, default, gathered = shown_as or field, _default(field), dict[StageItem, Any]()

        def of(item: StageItem) -> Binding:
            return Binding(
                shown,
                lambda: show(self._values[item].get(field.name, default)),
                lambda value, _: gathered.update({item: value}),
            )

        def read() -> Any:
            self._written()
            return merged.read()

        def write(value: Any, gesture: Hashable) -> None:
            self._written()
            merged.write(value, gesture)
            label = f"Change {title_of(shown.name).lower()} of {self._editor.title(*self._items)}"
            keys, spelt = (*self._keys, field.name), spell or partial(_spell, field)
            self._editor.put(label, ((item, keys, spelt(new)) for item, new in gathered.items()), gesture)

        [merged] = together([of(item)] for item in self._items)
        is_tunable = shown.kind in _TUNABLE and not shown_as and self._keys == (self._schema.name,)
        return Binding(
            shown,
            read,
            write,
            is_set=lambda: any(field.name in each for each in self._written().values()),
            tunable=partial(self._names, field) if is_tunable and self._schema.name[0].isupper() else None,
        )

    def _names(self, field: Field) -> list[str]:
        stage, indices = self._editor.stage, map(self._editor.index_of, self._items)
        return [
            field_name(stage, i, self._schema.name, field.name) for i in indices if stage and i is not None
        ]


def _default(field: Field) -> Any:
    return NONE if field.kind is Kind.ENTITY else field.default


def _read(schema: Schema, block: Entry | None) -> dict[str, Any]:
    """The fields that a block sets. One that holds an entity reads as its name."""
    if block is None:
        return {}
    links = block.all(*(field.name for field in schema.fields if field.kind is Kind.ENTITY))
    return schema.read(block, Report()) | {line.key: line.name or NONE for line in links}


def _spell(field: Field, value: Any) -> list[str]:
    if field.kind is Kind.ENTITY:
        return ["0" if value == NONE else quote(value)]
    return field.spell(value)
