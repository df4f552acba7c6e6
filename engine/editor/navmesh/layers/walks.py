"""The places where agents go wrong, and the replay of one."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from engine.editor.navmesh.walks.check import WalkCheck
from engine.editor.navmesh.walks.replay import Replay
from engine.editor.navmesh.walks.wording import headline, role_of, title_of
from engine.editor.viewport.layers.mesh import SLOPE_BIAS
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.view import figures, shapes
from engine.view.drawing import Depth, Drawing, Label, Lines, Note, Points, Rings, Shades, Shapes
from engine.view.geometry import Box
from engine.view.layer import Layer, Pick, Toggle
from engine.view.pointer import Pointer

if TYPE_CHECKING:
    from engine.nav.walks.check import Trap

_RING_METRES, _CONTEXT_METRES = 0.4, 3.5


class TrapLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._check, self._view = session, session.model(WalkCheck), session.model(ViewModel)
        self.shown = Toggle("Where agents go wrong", tip="As the walk check found")
        self.toggles = (self.shown,)
        self._check.changed.connect(self.redraw)
        self._check.chosen_changed.connect(self._show_chosen)

    @property
    def _traps(self) -> "Sequence[Trap]":
        return self._check.report.traps if self._check.report and self.shown.on else ()

    def draw(self) -> Iterator[Drawing]:
        check, traps = self._check, self._traps
        if not traps:
            return
        points, stops = [it.point for it in traps], np.array([it.stopped > 0 for it in traps], int)
        dots = Shades(("warning", "failure") if check.is_current else ("dim", "dim"), stops)
        yield Rings(points, dots, _RING_METRES, 2.5, depth=Depth.GHOSTED, bias=SLOPE_BIAS)
        yield Points(points, dots, 7, depth=Depth.GHOSTED, bias=SLOPE_BIAS)
        if not check.is_current:
            yield Note("The walk check is out of date", "dim")
            return
        worst_of_kind = {title_of(trap): trap for trap in traps[::-1]}
        for trap in [check.chosen] if check.chosen else traps[::-1]:
            is_worst = trap is check.chosen or trap is worst_of_kind[title_of(trap)]
            if is_worst or trap.stopped:
                yield Label(trap.point, title_of(trap), role_of(trap), gives_way=not is_worst)
        yield Note(headline(check).title, role_of(traps[0]))

    def focus(self) -> Box | None:
        return Box.around(self._check.chosen.point) if self._check.chosen else None

    def pick(self, pointer: Pointer) -> Pick | None:
        def choose() -> None:
            self._session.show_panel("walks")
            self._check.choose(trap)

        if near := pointer.nearest([each.point for each in self._traps], radius=_RING_METRES):
            trap = self._traps[near[0]]
            return Pick(0, choose, trap.message)
        return None

    def deselect(self) -> None:
        self._check.choose(None)

    def _show_chosen(self) -> None:
        if trap := self._check.chosen:
            self._session.selection.inspect(None)  # or a gizmo would stand over the replay
            self._view.camera.fly_to(Box.around(trap.point, _CONTEXT_METRES))
            self._view.reveal(trap.point)


class ReplayLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._check, self._replay = session.model(WalkCheck), session.model(Replay)
        self._replay.changed.connect(self.redraw)

    def set_shown(self, shown: bool) -> None:
        self._replay.seek(self._replay.tick)

    def draw(self) -> Iterator[Drawing]:
        track, trap, report = self._replay.track, self._check.chosen, self._check.report
        if track is None or trap is None or report is None:
            return
        now, goal = track[self._replay.tick], trap.journey.goal
        body = shapes.capsule(trap.journey.agent.radius, report.course.bake.settings.height)
        yield Lines(figures.polyline(track["position"]), "white", 2.5, depth=Depth.GHOSTED, bias=SLOPE_BIAS)
        yield Shapes(body, [now["position"]], "orange", opacity=0.55, cut=False)
        yield Lines([(now["position"], now["waypoint"])], "orange", 2, dashed=True, depth=Depth.ON_TOP)
        yield Points([now["waypoint"], goal], "orange", 9, depth=Depth.ON_TOP)
        yield Label(goal, "Its goal", "orange")
        yield Note("The way that it really goes", "white")
        yield Note("The corner that it heads for", "orange")
