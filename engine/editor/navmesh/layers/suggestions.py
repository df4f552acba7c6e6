"""The suggested links, dashed until they are accepted."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.editor.navmesh.suggestions import LinkSuggestions
from engine.editor.viewport.markup import LINK_ROLE, link_course, link_figure
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.view import figures
from engine.view.action import Action
from engine.view.drawing import Depth, Drawing, Lines, Note
from engine.view.geometry import Box
from engine.view.layer import Layer, Pick
from engine.view.pointer import Pointer

_PIXELS, _CONTEXT_METRES = 7, 3.0


class SuggestionLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model, self._view = session.model(LinkSuggestions), session.model(ViewModel)
        self._model.changed.connect(self.redraw)
        self._model.chosen_changed.connect(self._show_chosen)

    def draw(self) -> Iterator[Drawing]:
        if suggested := [link_figure(each.link) for each in self._model.all]:
            yield Lines(np.concatenate(suggested), LINK_ROLE, 2, dashed=True, depth=Depth.ON_TOP)
            yield Note("Dashed: suggested links", LINK_ROLE)
        if chosen := [link_figure(each.link) for each in self._model.chosen]:
            yield Lines(np.concatenate(chosen), "text", 3, depth=Depth.ON_TOP, cut=False)

    def _under(self, pointer: Pointer) -> list[int]:
        courses = (figures.polyline(link_course(each.link)) for each in self._model.all)
        return [at for at, course in enumerate(courses) if pointer.pixels_from(course) <= _PIXELS][:1]

    def pick(self, pointer: Pointer) -> Pick | None:
        for at in self._under(pointer):
            return Pick(0, partial(self._model.choose, [self._model.all[at]]), self._model.all[at].message)
        return None

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        for at in self._under(pointer):
            yield Action("Add this suggested link", partial(self._model.accept, [self._model.all[at]]))

    def deselect(self) -> None:
        self._model.choose([])

    def _show_chosen(self) -> None:
        if courses := [link_course(each.link) for each in self._model.chosen]:
            self._view.camera.fly_to(Box.around(np.concatenate(courses), _CONTEXT_METRES))
        self.redraw()
