"""The inspector's page for the stage itself: its ground, its mix and its resources."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from engine.editor.stage import stage_edits
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.own_fields import find_record
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Schema
from engine.ogt.spelling import quote
from engine.project.session import Session
from engine.sim.stage.ground_reader import GROUND_KEYS
from engine.sim.stage.schemas import FLOOR, SETTINGS
from widgets import theme
from widgets.forms.forms import BlockForm, field_title
from widgets.parts import STRETCH, Section, column, holding, icon_button, label, row
from widgets.stage import new_field
from widgets.stage.pickers import Picker, choices_button
from widgets.stage.rebuilding import StageForm

_NONE = "none"


def stage_page(session: Session, subject: object) -> QWidget | None:
    if subject != session.model(StageEditor).chosen.path:
        return None
    page = StagePage(session)
    page.refresh()
    return page


class StagePage(StageForm):
    def _resources(self) -> list[Schema]:
        stage, file = self.stage_editor.chosen.stage, self.stage_editor.file
        known = stage.records.resources.values() if stage else ()
        return [schema for schema in known if file and find_record(file.document, schema.name)]

    def shape(self) -> Hashable:
        file = self.stage_editor.file
        return file, file and bool(file.document.root.first("floor")), *self._resources()

    def build(self) -> QWidget:
        if (file := self.stage_editor.file) is None:
            return QWidget()
        rows = QFormLayout(horizontalSpacing=theme.GAP, verticalSpacing=theme.GAP // 2)
        for title, keys, offers in (("Ground", GROUND_KEYS, self._grounds), ("Mix", ("mix",), self._mixes)):
            rows.addRow(field_title(title), self._line_picker(title, keys, offers))
        sections = (
            [Section("Floor", BlockForm(file, FLOOR, ["floor"]))] if file.document.root.first("floor") else []
        )
        self.forms = {
            s.name: BlockForm(file, s, find=partial(find_record, name=s.name)) for s in self._resources()
        }
        for name, form in self.forms.items():
            sections.append(
                Section(name, form, icon_button("close", f"Remove {name}", partial(self._remove, name)))
            )
        sections.append(Section("Settings", BlockForm(file, SETTINGS), folded=True))
        add = row(choices_button("Add a resource", self._additions), STRETCH)
        return holding(column(label(file.path.name, bold=True), rows, *sections, add, gap=theme.GAP // 2 + 2))

    def _grounds(self) -> dict[str, str]:
        navmeshes = {name: f"navmesh {quote(name)}" for name in self.stage_editor.asset_names("navmesh")}
        maps = {name: f"tilemap {quote(name)}" for name in self.stage_editor.asset_names("tilemap", "tiles")}
        return navmeshes | maps | {"floor": "floor", "grid": "grid"}

    def _mixes(self) -> dict[str, str]:
        return {path.name: f"mix {quote(path.name)}" for path in self.session.project.files("mix")}

    def _line_picker(self, title: str, keys: tuple[str, ...], offers: Callable[[], dict[str, str]]) -> Picker:
        """Chooses the one line of some keys from `offers`, which gives each choice's text."""

        def current() -> Entry | None:
            return (
                next(iter(self.stage_editor.file.document.root.all(*keys)), None)
                if self.stage_editor.file
                else None
            )

        def write(choice: str) -> None:
            if file := self.stage_editor.file:
                line, text = current(), offers().get(choice, "")
                change = edits.replace(line, text) if line else stage_edits.add(file.document, text)
                file.edit(f"Change the {title.lower()}", change)

        picker = Picker(title, lambda: [_NONE, *offers()], is_open=False)
        picker.picked.connect(write)
        self.refreshers.append(
            lambda: picker.show_value((line.name or line.key) if (line := current()) else _NONE)
        )
        return picker

    def _remove(self, name: str) -> None:
        if (file := self.stage_editor.file) and (block := find_record(file.document, name)):
            file.edit(f"Remove {name}", edits.remove(block))

    def _additions(self) -> dict[str, Callable[[], object]]:
        stage, present = self.stage_editor.chosen.stage, {schema.name for schema in self._resources()}
        names = sorted((stage.records.resources.keys() if stage else set()) - present)
        return {
            **{
                name: partial(self.stage_editor.add_line, f"Add {name}", f"resource {name}") for name in names
            },
            new_field.TITLE: partial(new_field.NewFieldDialog, self, self.stage_editor, None),
        }
