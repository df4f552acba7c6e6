"""The navmesh's links: open, closed, or joining nothing."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from engine.arrays import Array
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.layers.mesh import MESH_BIAS
from engine.editor.viewport.markup import LINK_ROLE, idle_links, link_course, link_figure, link_name
from engine.editor.viewport.obstacles import ObstacleStates
from engine.project.session import Session
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines
from engine.view.layer import Layer, Toggle


class LinkLayer(Layer):
    scenery = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ground, self._states = session.model(GroundModel), session.model(ObstacleStates)
        self.shown = Toggle("Links")
        self.toggles = (self.shown,)
        for signal in (self._ground.changed, self._ground.loaded_changed, self._states.changed):
            signal.connect(self.redraw)

    def draw(self) -> Iterator[Drawing]:
        ground, figures = self._ground, defaultdict[Role, list[Array]](list)
        links = ground.markup.links if self.shown.on else ()
        idle, toggled = idle_links(ground.bake) if links else {}, self._states.links
        for link in links:
            is_open = toggled.get(link.id, link.open) if ground.chosen.stage else link.open
            role: Role = "warning" if link.id in idle else LINK_ROLE if is_open else "dim"
            figures[role].append(link_figure(link))
            if role != LINK_ROLE:
                text = (
                    f"⚠ {link_name(link)} joins nothing"
                    if link.id in idle
                    else f"{link_name(link)} is closed"
                )
                yield Label(link_course(link)[8], text, role, gives_way=True)
        for role, parts in figures.items():
            yield Lines(np.concatenate(parts), role, 2.2, depth=Depth.GHOSTED, bias=MESH_BIAS)
