"""The inspector's one page for whatever is selected on the stage."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtWidgets import QTabBar, QWidget

from engine.ai.components import AI_AGENT, PERCEPTION
from engine.audio.components import AUDIO_SOURCE, CHAT_PARTICIPANT, FOOTSTEPS, REVERB_ZONE, VOICE_CHAT
from engine.editor.navmesh.filters import entity_filters
from engine.editor.navmesh.profiles import Profiles
from engine.editor.navmesh.wording import lacking
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, OBSTACLE, SelectedItems, StageItem
from engine.editor.stage.obstacle_shapes import obstacle_shape
from engine.editor.viewport.ground import GroundModel
from engine.nav.components import CROWD, NAV_AGENT, NAV_FILTER
from engine.nav.shapes import Box
from engine.ogt.schema import Kind, Schema
from engine.project.session import Session
from engine.sim.script.steps import step
from engine.sim.stage import schemas
from engine.sim.stage.records import ENGINE_RECORDS
from engine.world.components import TRANSFORM
from widgets import theme
from widgets.mix.source_view import SourceView
from widgets.navmesh.form_parts import add_filter, add_shape
from widgets.parts import STRETCH, button, configured, describe, extension_badge
from widgets.popups import choices_button
from widgets.simulate.live import keep_fresh
from widgets.stage import new_field
from widgets.stage.live_fields import LiveFields
from widgets.stage.records_form import RecordsForm

_OPEN_FOR_ACTORS = {PERCEPTION.name, NAV_FILTER.name}
_OPEN = {schema.name for schema in (AUDIO_SOURCE, FOOTSTEPS, REVERB_ZONE)}
_CROWD = 50
"""With so many selected, the page skips some steps of a drag."""
_LIVE = "inspector.live"


def item_page(session: Session, subject: object) -> QWidget | None:
    if not isinstance(subject, SelectedItems):
        return None
    stage, name = session.model(SimulationModel).stage, subject.items[-1].name
    if stage is None or stage is session.model(StageEditor).stage:
        return ItemPage(session, subject.items)
    components = stage.entities[stage.indices[name]].components if name in stage.indices else ()
    schemas = [stage.records.components[each] for each in components]  # of a recording or a game
    schemas += [stage.records.resources[each] for each in stage.resources]
    return LiveFields(session, name, schemas, title=name)


class ItemPage(RecordsForm):
    """An edit goes to all of the items, and a value on which they differ shows as mixed."""

    def __init__(self, session: Session, items: tuple[StageItem, ...]) -> None:
        super().__init__(session)
        self.items = items
        if len(items) < _CROWD:
            self.watch(self.editor.changed, session.model(GroundModel).loaded_changed)
        else:
            keep_fresh(self, session, self.refresh, self.editor.changed)
            self.refresh()

    @property
    def _present(self) -> tuple[StageItem, ...]:
        return tuple(item for item in self.items if self.editor.entry(item) or self.editor.entity(item))

    @property
    def _is_live(self) -> bool:
        return len(self.items) == 1 and self.session.preferences.get(_LIVE, False)

    def shape(self) -> Hashable:
        items, stage = self._present, self.editor.stage
        if [item.kind for item in items] == [OBSTACLE]:
            return items, obstacle_shape(self.editor, items[0]).layout
        if not items or any(item.kind != ENTITY for item in items):
            return items
        indices = [index for item in items if (index := self.editor.index_of(item)) is not None]
        behaviours = {stage.behaviour_of(index) for index in indices} if stage else set()
        read = frozenset(name for each in behaviours if each for name in each.operands)
        components = self.components.shared_by(items)
        guessed = [bool(self.fields.guesses(items, schema)) for schema in components]
        has_model = self.components.is_written(items, "model")
        areas = entity_filters(self.session, items).titles.items() if NAV_FILTER in components else ()
        navigation = self.session.model(Profiles).choice(items) is None, *areas
        records = *components, *self.components.resources, self.fields.vary_schema(items)
        amendable = tuple(map(self.editor.can_amend, items[:1]))
        return items, self._is_live, amendable, has_model, read, navigation, *records, *guessed

    def build(self) -> None:
        items = self._present
        if not items:
            self.add_note("This is no longer on the stage.")
            return
        self._add_head(items)
        if all(item.kind == ENTITY for item in items):
            self._add_entities(items)
        elif [item.kind for item in items] == [OBSTACLE]:
            self._add_obstacle(items[0])
        elif all(item.kind != ENTITY for item in items):
            self.add_all(self.fields.box(items))
        else:
            self.add_note("Entities and boxes share no fields. Move them together in the 3D view.")

    def _add_obstacle(self, item: StageItem) -> None:
        def release_note() -> str:
            is_plain = isinstance(shape := editor.read(), Box) and not shape.yaw
            return "" if is_plain else lacking(self.session.project.settings, "obstacles but unturned boxes")

        editor = obstacle_shape(self.editor, item)
        add_shape(self, editor)
        self.add_note(release_note, "warning")
        self.add_all(each for each in self.fields.box([item]) if each.field.kind is Kind.BOOL)
        toggle = partial(self.session.model(RecordedInputs).perform, step("obstacle", item.name, "toggle"))
        self.add_row("", button("Open or close it now", toggle))

    def _add_head(self, items: tuple[StageItem, ...]) -> None:
        foreign = list(filter(self.editor.scene_of, items))
        if len(foreign) == len(items):
            self.add_heading(self.editor.title(*items))
        else:
            duplicate = self.tool("content-copy", "Duplicate", partial(self.editor.duplicate, *items))
            delete = self.tool("trash-can-outline", "Delete", partial(self.editor.delete, *items))
            if len(items) > 1:
                self.add_heading(self.editor.title(*items), duplicate, delete)
            else:
                name = configured(self.control(self.fields.name(items[0])), font=theme.font(bold=True))
                self.add_row("", name, duplicate, delete)
        if foreign:
            advice = (
                "What you change here holds for this stage."
                if self.editor.entry(foreign[0])
                else "Change it there."
            )
            self.add_note(f"{foreign[0].name} comes from {self.editor.scene_of(foreign[0])}. {advice}")
            if self.editor.can_amend(foreign[0]):
                amend = self.guarded(lambda: self.editor.amend(foreign[0]))
                self.add_row("", button("Change it on this stage only", amend, "pencil-outline"), STRETCH)

    def _add_entities(self, items: tuple[StageItem, ...]) -> None:
        components = self.components.shared_by(items)
        names = {schema.name for schema in components}
        is_actor = not names.isdisjoint((AI_AGENT.name, NAV_AGENT.name))  # its sound is the lesser part
        if len(self.items) == 1:
            self._add_tabs()
            if AUDIO_SOURCE.name in names:
                with self.section("What is heard", folded=is_actor):
                    self.source = SourceView(self.session, items[0])
                    self.add_row("", self.source)
        if self._is_live:
            self.live = LiveFields(self.session, items[0].name, components)
            self.add_row("", self.live)
            return
        self.add_all(self.fields.files(items))
        if NAV_AGENT in components and (profile := self.session.model(Profiles).choice(items)):
            self.add(profile)
        self._add_missing_fields(items)
        self.add_all(self.fields.place(items))
        for schema in components:
            if schema is not TRANSFORM:
                self._add_component(items, schema, _OPEN_FOR_ACTORS if is_actor else _OPEN)
        if CHAT_PARTICIPANT in components:
            with self.section(VOICE_CHAT.name, extension_badge()):
                self.add_all(self.fields.resource(VOICE_CHAT))
        if self.components.is_written(items, "model"):
            with self.section("Animation", folded=True):
                self.add_all(self.fields.block(items, schemas.MODEL, ("model",)))
        with self.section("Varied by seeds", folded=True):
            self.add_all(self.fields.block(items, self.fields.vary_schema(items), ("vary",)))
        self.add_row("", choices_button("Add a component", self._additions), STRETCH)

    def _add_tabs(self) -> None:
        self.tabs = configured(QTabBar(), drawBase=False, accessibleName="Values to show")
        self.tabs.addTab("At the start")
        self.tabs.addTab("At this tick")
        self.tabs.setCurrentIndex(self._is_live)
        self.tabs.currentChanged.connect(
            self.guarded(lambda at: self.session.preferences.set(_LIVE, bool(at)))
        )
        self.add_row("", self.tabs)

    def _add_missing_fields(self, items: tuple[StageItem, ...]) -> None:
        if len(items) == 1 and (
            paths := ", ".join(need.path for need in self.components.missing_fields(items[0]))
        ):
            self.add_note(f"Its behaviour reads what it does not have: {paths}.", "warning")
            self.add_row("", button("Add them", partial(self.components.add_missing_fields, items), "plus"))

    def _add_component(self, items: tuple[StageItem, ...], schema: Schema, unfolded: set[str]) -> None:
        name, is_later = schema.name, schema in (CROWD, NAV_FILTER)
        absence = lacking(self.session.project.settings, name) if is_later else ""
        badges = [extension_badge()] if schema.extension or absence else []
        remove = self.tool("close", f"Remove {name}", partial(self.components.remove, items, name))
        with self.section(name, *badges, remove, folded=name in ENGINE_RECORDS - unfolded) as section:
            if schema is NAV_FILTER:
                add_filter(self, entity_filters(self.session, items))
            else:
                self.add_fields(schema, self.fields.block(items, schema, (name,)), items)
        describe(section.head, name, schema.help)
        self.on_refresh(lambda: remove.setVisible(self.components.is_written(items, name)))

    def _additions(self) -> dict[str, Callable[[], object]]:
        items = self._present
        return {
            **{name: partial(self.components.add, items, name) for name in self.components.addable(items)},
            new_field.TITLE: partial(new_field.NewFieldDialog, self, self.components, items),
        }
