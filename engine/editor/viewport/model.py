"""The session's one 3D view."""

from engine.arrays import Array
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.options import ViewOptions
from engine.project.session import Session
from engine.view.camera import Mode, Viewpoint
from engine.view.geometry import Box
from engine.view.view import OPEN_GROUND, View


class ViewModel(View):
    """It shows the workspace's layers, and frames each level as it loads, or shows it as it was left."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._ground = session, session.model(GroundModel)
        self._ground.moved.connect(self._frame_level)
        self._framed: Box | None = None
        self._level = ""
        self._viewpoints: dict[str, Viewpoint] = {}
        """Where the user left the camera in each level."""
        self._viewpoints |= session.view_state.keep("cameras", dict[str, Viewpoint], self._note_camera) or {}

    def start(self) -> "ViewModel":
        """Make the layers. They may ask the session for this model, so its constructor cannot."""
        if self._show_layers not in self._session.layers_changed:
            self._session.layers_changed.connect(self._show_layers)
            self._show_layers()
            self._frame_level()
        return self

    def outline(self) -> Array:
        """A level's own shape frames more tightly than the box around it."""
        level = self._ground.loaded.level
        return level.outline if level.pieces else super().outline()

    def frame_if_bare(self) -> None:
        """With no level and no stage to hold the camera, it follows whatever else is drawn."""
        loaded = self._ground.loaded
        if not (loaded.level.pieces or loaded.grid or self._ground.chosen.stage):
            self._frame_level()

    def _show_layers(self) -> None:
        layers = [self._session.model(kind) for kind in self._session.layers]
        options = self._session.model(ViewOptions)
        options.keep(self, [self.xray])
        for layer in layers:
            options.keep(layer, [*layer.toggles, *layer.choices])
        self.show(layers)
        self.frame_if_bare()

    def _frame_level(self) -> None:
        ground, bounds = self._ground, self.bounds() or OPEN_GROUND
        self.camera.set_flat(ground.flat)
        level = str(ground.chosen.path or (ground.chosen.stage and ground.chosen.stage.file) or "")
        if bounds != self._framed or (level != self._level and not self.camera.is_placed):
            self._note_camera()
            self.cut, self._framed = None, bounds
            self._level = level
            self.camera.set_mode(Mode.TOP if ground.loaded.grid else Mode.ORBIT)
            self.camera.frame(self.outline())
            if self._level in self._viewpoints:
                self.camera.return_to(self._viewpoints[self._level])

    def _note_camera(self) -> dict[str, Viewpoint]:
        if self._level and self.camera.is_placed:
            self._viewpoints[self._level] = self.camera.viewpoint
        return self._viewpoints
