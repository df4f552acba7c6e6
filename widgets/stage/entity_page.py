"""The inspector's pages for an entity and for an obstacle."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLayout, QLineEdit, QTabBar, QWidget

from engine.ai.components import PERCEPTION
from engine.audio.components import AUDIO_PLAYBACK
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.stage.editor import SOUND_KINDS, StageItem
from engine.editor.stage.facing import heading_of, turn_to
from engine.editor.stage.guesses import guess_fields
from engine.editor.stage.stage_edits import ENTITY, find_thing
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import quote
from engine.project.game_fields.records import declared_records
from engine.project.session import Session
from engine.sim.script.steps import step
from engine.sim.stage import schemas
from engine.sim.stage.entity_reader import component_blocks
from engine.sim.stage.records import ENGINE_RECORDS, record_name
from engine.world.components import TRANSFORM
from widgets import theme
from widgets.forms.forms import BlockForm, FieldForm, field_title
from widgets.parts import (
    STRETCH,
    Section,
    button,
    column,
    configured,
    describe,
    extension_badge,
    holding,
    icon_button,
    label,
    row,
)
from widgets.stage import new_field
from widgets.stage.live_fields import LiveFields
from widgets.stage.pickers import Picker, choices_button
from widgets.stage.rebuilding import StageForm

_NONE = "none"
_FILES = {"behaviour": ("behaviour",), "sound": SOUND_KINDS, "model": ("mesh",)}
_HEADING = Field("heading", Kind.F32, 0.0, "Which way it faces.", low=-180, high=180, unit="°")
_SET_BY_THE_STAGE = ("behaviour", "sound", "nav")


def thing_page(session: Session, subject: object) -> QWidget | None:
    if not isinstance(subject, StageItem):
        return None
    page = (EntityPage if subject.key == ENTITY else ObstaclePage)(session, subject)
    page.refresh()
    return page


class _ThingPage(StageForm):
    def __init__(self, session: Session, thing: StageItem) -> None:
        super().__init__(session)
        self.thing = thing

    @property
    def entry(self) -> Entry | None:
        return self.stage_editor.entry(self.thing)

    def shape(self) -> Hashable:
        return self.entry is not None

    def head(self) -> QLayout:
        name = self.name = configured(QLineEdit(self.thing.name), font=theme.font(bold=True))
        describe(name, "Name", "Whatever names it follows a new name.")
        name.editingFinished.connect(lambda: self.stage_editor.rename(self.thing, name.text().strip()))
        duplicate = icon_button("content-copy", "Duplicate", partial(self.stage_editor.duplicate, self.thing))
        delete = icon_button("trash-can-outline", "Delete", partial(self.stage_editor.delete, self.thing))
        return row(name, duplicate, delete, gap=2)

    def block_form(self, schema: Schema, *keys: str) -> BlockForm:
        assert self.stage_editor.file
        return BlockForm(
            self.stage_editor.file, schema, keys, lambda document: find_thing(document, *self.thing)
        )

    def edit(self, title: str, change: Callable[[Entry], edits.Edit]) -> None:
        if (entry := self.entry) and self.stage_editor.file:
            self.stage_editor.file.edit(title, change(entry))


class ObstaclePage(_ThingPage):
    def build(self) -> QWidget:
        if self.entry is None:
            return label("This obstacle is no longer on the stage.", "dim", wrap=True)
        toggle = button(
            "Open or close it now",
            partial(self.session.model(RecordedInputs).perform, step("obstacle", self.thing.name, "toggle")),
        )
        return holding(column(self.head(), self.block_form(schemas.OBSTACLE), toggle))


class EntityPage(_ThingPage):
    """Its fields as the stage starts them, or as they are at the tick under the cursor."""

    def __init__(self, session: Session, thing: StageItem) -> None:
        super().__init__(session, thing)
        self.forms: dict[str, FieldForm] = {}
        self._is_live = session.preferences.get("inspector.live", False)

    def _schemas(self) -> dict[str, Schema]:
        """The components that the entity has, by the key that its block has or would have."""
        stage, entry = self.stage_editor.chosen.stage, self.entry
        if not (stage and entry):
            return {}
        keys = {record_name(block.key): block.key for block in component_blocks(entry)}
        index = stage.indices.get(self.thing.name)
        names = dict.fromkeys([*keys, *(() if index is None else stage.entities[index].components)])
        known = stage.records.components
        return {keys.get(name, name): known[name] for name in names if name in known}

    def shape(self) -> Hashable:
        has_model = self.entry and bool(self.entry.first("model"))
        stage = self.stage_editor.chosen.stage
        index = stage.indices.get(self.thing.name) if stage else None
        behaviour = stage.behaviour_of(index) if stage and index is not None else None
        read = (*guess_fields(behaviour), *stage.records.resources.values()) if stage and behaviour else ()
        return self._is_live, has_model, read, tuple(self._schemas().items())

    def build(self) -> QWidget:
        if self.entry is None:
            return label("This entity is no longer on the stage.", "dim", wrap=True)
        self.view = configured(QTabBar(), drawBase=False, accessibleName="Values to show")
        self.view.addTab("At the start")
        self.view.addTab("At this tick")
        self.view.setCurrentIndex(self._is_live)
        self.view.currentChanged.connect(self._switch)
        self.live = (
            LiveFields(self.session, self.thing.name, self._schemas().values()) if self._is_live else None
        )
        return holding(column(self.head(), self.view, self.live or self._written()))

    def _switch(self, index: int) -> None:
        self._is_live = bool(index)
        self.session.preferences.set("inspector.live", self._is_live)
        self.refresh()

    def _written(self) -> QWidget:
        sections = [
            self._section(key, schema) for key, schema in self._schemas().items() if schema is not TRANSFORM
        ]
        if self.entry and self.entry.first("model"):
            sections.append(Section("Animation", self._animation(), folded=True))
        sections.append(Section("Varied by seeds", self.block_form(schemas.VARY, "vary"), folded=True))
        add = row(choices_button("Add a component", self._additions), STRETCH)
        return holding(
            column(self._files(), *self._needs(), self._place(), *sections, add, gap=theme.GAP // 2)
        )

    def _animation(self) -> QWidget:
        typed = tuple(field for field in schemas.MODEL.fields if field is not schemas.AUTOPLAY)
        form = self.block_form(replace(schemas.MODEL, fields=typed), "model")
        keys, picker = ("model", schemas.AUTOPLAY.name), Picker(schemas.AUTOPLAY.name, self._offer_clips)
        describe(picker, schemas.AUTOPLAY.name, schemas.AUTOPLAY.help)
        picker.picked.connect(
            lambda clip: self.edit("Change the clip", partial(edits.put, keys=keys, spellings=[quote(clip)]))
        )
        self.refreshers.append(partial(self._show_name, picker, *keys, unset=""))
        form.add_control(schemas.AUTOPLAY.name, picker)
        return form

    def _offer_clips(self) -> list[str]:
        vocabulary = self.stage_editor.vocabulary()
        return vocabulary.clips(self.thing.name) if vocabulary else []

    def _files(self) -> QLayout:
        rows = QFormLayout(horizontalSpacing=theme.GAP, verticalSpacing=theme.GAP // 2)
        for key, kinds in _FILES.items():
            picker = Picker(key, partial(self._offer_files, kinds), is_open=False)
            picker.picked.connect(partial(self._set_file, key))
            self.refreshers.append(partial(self._show_name, picker, key))
            rows.addRow(field_title(key), picker)
        return rows

    def _offer_files(self, kinds: tuple[str, ...]) -> list[str]:
        return [_NONE, *self.stage_editor.asset_names(*kinds)]

    def _show_name(self, picker: Picker, *keys: str, unset: str = _NONE) -> None:
        line = self.entry
        for key in keys:
            line = line and line.first(key)
        picker.show_value((line and line.name) or unset)

    def _set_file(self, key: str, name: str) -> None:
        self.stage_editor.set_file(self.thing, key, None if name == _NONE else name)

    def _needs(self) -> list[QWidget]:
        paths = ", ".join(need.path for need in self.stage_editor.unmet_needs(self.thing))
        if not paths:
            return []
        warning = label(f"Its behaviour reads what it does not have: {paths}.", "warning", wrap=True)
        return [warning, button("Add them", partial(self.stage_editor.supply_needs, self.thing), "plus")]

    def _place(self) -> QWidget:
        form = self.forms[TRANSFORM.name] = FieldForm([TRANSFORM.by_name["position"], _HEADING])
        flat = bool(self.stage_editor.chosen.stage and self.stage_editor.chosen.stage.flat)

        def show() -> None:
            values = TRANSFORM.values(self.entry and self.entry.first(TRANSFORM.name))
            form.show_values(values | {_HEADING.name: heading_of(values["quaternion"], flat)})

        def write(name: str, value: Any, gesture: Hashable) -> None:
            if name == _HEADING.name:
                name, value = "quaternion", tuple(round(lane, 4) for lane in turn_to(value, flat))
            if self.entry and self.stage_editor.file:
                change = edits.put(self.entry, [TRANSFORM.name, name], TRANSFORM.by_name[name].spell(value))
                self.stage_editor.file.edit(f"Move {self.thing.name}", change, gesture=gesture)

        form.edited.connect(write)
        self.refreshers.append(show)
        return form

    def _section(self, key: str, schema: Schema) -> Section:
        is_engines = schema.name in ENGINE_RECORDS
        hidden = {
            f.name
            for f in schema.fields
            if f.kind is Kind.ENTITY or (is_engines and f.name in _SET_BY_THE_STAGE)
        }
        shown = Schema(schema.name, schema.help, tuple(f for f in schema.fields if f.name not in hidden))
        form = self.forms[schema.name] = self.block_form(shown, key)
        remove = partial(self.edit, f"Remove {key}", lambda e: edits.remove(b) if (b := e.first(key)) else ())
        remover = icon_button("close", f"Remove {key}", remove)
        self.refreshers.append(lambda: remover.setVisible(bool(self.entry and self.entry.first(key))))
        beside = [*([extension_badge()] if schema.extension else []), remover]
        self._add_links(form, key, schema)
        section = Section(schema.name, form, *beside, folded=is_engines and schema is not PERCEPTION)
        describe(section.head, schema.name, schema.help)
        return section

    def _add_links(self, form: FieldForm, key: str, schema: Schema) -> None:
        """The fields that hold an entity."""
        for field in (field for field in schema.fields if field.kind is Kind.ENTITY and not field.output):
            picker = Picker(field.name, self._offer_entities, is_open=False)
            picker.picked.connect(partial(self._set_link, key, field.name))
            describe(picker, field.name, field.help)
            self.refreshers.append(partial(self._show_name, picker, key, field.name))
            form.add_control(field.name, picker)

    def _offer_entities(self) -> list[str]:
        stage = self.stage_editor.chosen.stage
        return [_NONE, *(each.name for each in (stage.entities if stage else ()) if each.name)]

    def _set_link(self, key: str, field: str, name: str) -> None:
        value = "0" if name == _NONE else quote(name)
        self.edit(f"Change {field}", partial(edits.put, keys=[key, field], spellings=[value]))

    def _additions(self) -> dict[str, Callable[[], object]]:
        stage, present = self.stage_editor.chosen.stage, {schema.name for schema in self._schemas().values()}
        known = {
            *(stage.records.components if stage else ()),
            *declared_records(self.session.project.assets).components,
        }
        names = sorted(known - present - {AUDIO_PLAYBACK.name})
        return {
            **{name: partial(self.edit, f"Add {name}", partial(edits.insert, text=name)) for name in names},
            new_field.TITLE: partial(new_field.NewFieldDialog, self, self.stage_editor, self.thing),
        }
