"""How the behaviour editor's cost grows from a tree of 500 nodes to one of 5,000.

    python -m benchmarks.graph

Each action goes through the real graph and text pane, and includes painting both. Times are CPU time. No peer
editor can be driven from a script, so the ratio is between the two sizes.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer
from PySide6.QtWidgets import QApplication

from engine.ai.editing import values
from engine.editor.behaviour import actions
from engine.ogt.spelling import block, new_file
from engine.project.preferences import Preferences
from engine.project.session import Session
from widgets import theme
from widgets.behaviour.camera import Camera
from widgets.behaviour.panel import GraphPanel
from widgets.parts import holding, row
from widgets.text.pane import TextPane

SIZES = (500, 5000)

_BRANCHES = 5


def tree(nodes: int, first: int = 0) -> str:
    """Every leaf differs, so that no cache of lines or of text widths flatters the result."""
    if nodes == 1:
        return block("chase", f"reach {first}") if first % 2 else f"check targetDistance below {first}"
    shares = [(nodes - 1 + branch) // _BRANCHES for branch in range(_BRANCHES)]
    children = (tree(share, first + 1 + sum(shares[:at])) for at, share in enumerate(shares) if share)
    return block(f"{'selector' if first % 2 else 'sequence'} branch{first}", *children)


class Editor:
    def __init__(self, folder: Path, nodes: int) -> None:
        path = folder / f"tree{nodes}.ogt"
        path.write_text(new_file("behaviour", block("tree", tree(nodes))), encoding="utf-8")
        self._session = Session(path, Preferences(folder / "preferences.json"))
        self._session.open(path)
        self._panel = GraphPanel(self._session)
        self._panel.setMinimumSize(1000, 700)
        self._window = holding(row(self._panel, TextPane(self._session)))
        self._window.show()
        self._model, self._canvas, self._pans = self._panel.model, self._panel.canvas, cycle((40j, -40j))
        checks = [card for card in self._model.diagram.cards if card.entry.key == "check"]
        self._line = checks[len(checks) // 2].line

    def round(self) -> dict[str, float]:
        model, canvas, undo = self._model, self._canvas, self._session.project.undo
        model.reveal(self._line)
        canvas.look_through(Camera().centred_on(model.diagram.by_line[self._line].box.centre, canvas.extent))
        QApplication.processEvents()
        times = {"pan": self._time(self._pan)}
        times["change a value"] = self._time(
            lambda: model.apply(values.set_values(model.selected[0], ["sees"]))
        )
        undo()
        times["add a node"] = self._time(lambda: actions.add(model, "wait 1"))
        times["undo"] = self._time(undo)
        canvas.look_through(Camera.fitting(model.diagram.bounds, canvas.extent))
        return times | {"pan, all in sight": self._time(self._pan)}

    def _pan(self) -> None:
        self._canvas.look_through(self._canvas.camera.panned(next(self._pans)))

    def _time(self, action: Callable[[], object]) -> float:
        start = time.process_time()
        action()
        QApplication.processEvents()
        return (time.process_time() - start) * 1000


def main(rounds: Annotated[int, typer.Option(min=1)] = 7) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    theme.apply("dark")
    with tempfile.TemporaryDirectory() as folder:
        editors = [Editor(Path(folder), nodes) for nodes in SIZES]
        results = [[editor.round() for editor in editors] for _ in range(rounds)]
    print(f"{'median ms':20}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
    for name in results[0][0]:
        small, large = (statistics.median(result[size][name] for result in results) for size in range(2))
        print(f"{name:20}{small:10.1f}{large:10.1f}{large / small:7.1f}×")
    application.closeAllWindows()


if __name__ == "__main__":
    typer.run(main)
