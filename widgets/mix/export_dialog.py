"""Exporting the mix as a scene: what will reach the game, and how well, before anything is written."""

import os
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QWidget

from engine.audio.mix.export.findings import Fit, listed
from engine.editor.mix.model import MixModel
from engine.editor.mix.scenes.model import SceneExport
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.view.colours import Role
from widgets import theme
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.parts import STRETCH, ShrinkingLabel, button, column, describe, follow, label, row

AS_GAME_HELP = "Hear only what an export gives the game. The run takes it as an edit, and no file changes."

_LOOKS: dict[Fit, tuple[str, Role]] = {
    Fit.LEFT_OUT: ("close-circle", "error"),
    Fit.APPROXIMATE: ("approximately-equal-box", "warning"),
    Fit.WITH_CODE: ("code-braces-box", "success"),
    Fit.EXACT: ("check-circle", "success"),
}


class _Line(NamedTuple):
    verdict: str
    text: str
    glyph: str
    role: Role


_COLUMNS: tuple[Column[_Line], ...] = (
    Column("Fit", lambda line: line.verdict, icon=lambda line: theme.icon(line.glyph, line.role), width=130),
    Column("What", lambda line: line.text),
)


class ExportDialog(QDialog):
    """It is not modal, so the stage can be played and the mix mended while it is open."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent.window())
        self._session, self._model, self._mixing = (
            session,
            session.model(SceneExport),
            session.model(MixModel),
        )
        self.setWindowTitle("Export the mix as a scene")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._model.outdate()
        self.scene, self.summary = ShrinkingLabel(bold=True), label("", "dim", wrap=True)
        self.choose = button("Choose…", self._ask_for_scene)
        self.lines = RowsView("What reaches the game", RowsModel(self._lines, _COLUMNS), wrap=True)
        self.with_stage = QCheckBox("Include the stage's sources and zones")
        self.discard = QCheckBox("Discard edits made by hand")
        for box in (self.with_stage, self.discard):
            box.clicked.connect(self._set_options)
        self.as_game = QCheckBox("Hear the desk as the game will play it")
        describe(self.as_game, "As the game will play it", AS_GAME_HELP)
        self.as_game.clicked.connect(lambda: self._mixing.toggle_as_game())
        self.write = button("Export", self._write, primary=True)
        self.write.setDefault(True)
        self.setLayout(
            column(
                row(label("Scene", "dim"), self.scene, self.choose),
                row(self.with_stage, STRETCH, self.discard),
                self.lines,
                self.summary,
                row(self.as_game, STRETCH, button("Close", self.reject), self.write),
                margin=2 * theme.GAP,
            )
        )
        self.resize(760, 500)
        follow(self, self._model.changed, self._refresh)
        self._refresh()

    def _lines(self) -> list[_Line]:
        problems = [
            _Line("Cannot export", f"{each.message} {each.fix}", "alert-octagon", "error")
            if each.severity is Severity.ERROR
            else _Line(
                "Kept" if each.code == "hand-edit" else "Warning",
                f"{self._place(each.file)}:{each.line}: {each.message} {each.fix}",
                "alert",
                "warning",
            )
            for each in self._model.problems
        ]
        return problems + [
            _Line(each.fit.value, f"{each.message} {each.fix}", *_LOOKS[each.fit])
            for each in self._model.findings
        ]

    def _place(self, path: Path | str) -> str:
        return Path(os.path.relpath(path, self._session.project.folder)).as_posix()

    def _refresh(self) -> None:
        model, plan, scene = self._model, self._model.plan, self._model.scene
        self.scene.setText(self._place(scene) if scene else "")
        self.lines.source.refresh()
        self.with_stage.setChecked(model.with_stage)
        self.discard.setChecked(model.discard_edits)
        self.discard.setVisible(model.has_hand_edits)
        self.as_game.setChecked(self._mixing.as_game)
        self.choose.setEnabled(scene is not None)
        self.write.setEnabled(plan is not None)
        files = listed([self._place(path) for path in plan.files]) if plan and plan.files else ""
        doing = f"Export writes {files}." if files else "The scene is up to date." * bool(plan)
        idle = "There is no mix yet. Move a fader on the desk, and there is one to export."
        self.summary.setText(f"For {self._session.project.settings.release}. {doing}" if scene else idle)

    def _set_options(self) -> None:
        self._model.set_options(
            with_stage=self.with_stage.isChecked(), discard_edits=self.discard.isChecked()
        )

    def _ask_for_scene(self) -> None:
        """A scene that is there is updated and not replaced, so there is nothing to confirm."""
        if offered := self._model.scene:
            kinds, option = f"Scene (*{offered.suffix})", QFileDialog.Option.DontConfirmOverwrite
            if name := QFileDialog.getSaveFileName(
                self, "Scene to write or update", str(offered), kinds, "", option
            )[0]:
                self._model.choose_scene(Path(name if Path(name).suffix else name + offered.suffix))

    def _write(self) -> None:
        if self._model.write():
            self.accept()
