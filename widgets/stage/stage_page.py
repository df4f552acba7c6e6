"""The inspector's page for the stage itself: its ground, its mix and its resources."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.editor.bindings import bind_block
from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.grounds import StageFiles
from engine.project.session import Session
from engine.sim.stage.schemas import FLOOR, SETTINGS
from widgets.parts import STRETCH
from widgets.popups import choices_button
from widgets.stage import new_field
from widgets.stage.records_form import RecordsForm


def stage_page(session: Session, subject: object) -> QWidget | None:
    return StagePage(session) if subject == session.model(ChosenStage).path else None


class StagePage(RecordsForm):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.watch(self.editor.changed)

    def shape(self) -> Hashable:
        file, resources = self.editor.file, self.components.resources
        guessed = (bool(self.fields.guesses((), schema)) for schema in resources)
        return file, file and bool(file.document.root.first("floor")), *resources, *guessed

    def build(self) -> None:
        if (file := self.editor.file) is None:
            return
        self.add_heading(file.path.name)
        self.add_all(self.session.model(StageFiles).bindings())
        if file.document.root.first("floor"):
            with self.section("Floor"):
                self.add_all(bind_block(file, FLOOR, ["floor"]))
        for schema in self.components.resources:
            remove = partial(self.components.remove_resource, schema.name)
            with self.section(schema.name, self.tool("close", f"Remove {schema.name}", remove)):
                self.add_fields(schema, self.fields.resource(schema))
        with self.section("Settings", folded=True):
            self.add_all(bind_block(file, SETTINGS))
        self.add_row("", choices_button("Add a resource", self._additions), STRETCH)

    def _additions(self) -> dict[str, Callable[[], object]]:
        components = self.components
        return {
            **{name: partial(components.add_resource, name) for name in components.addable_resources},
            new_field.TITLE: partial(new_field.NewFieldDialog, self, components, ()),
        }
