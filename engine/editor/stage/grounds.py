"""Choosing a stage's ground, scene and mix. A ground that lies on the other plane takes the stage with it."""

from collections.abc import Callable

from engine.editor.bindings import Binding, bind_text
from engine.editor.stage import stage_edits
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.fields import NONE
from engine.editor.stage.planes import with_profile
from engine.level.tilemaps.load import load_tilemap
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.spelling import quote
from engine.project.session import Session
from engine.sim.stage.ground_reader import GROUND_KEYS

MAP_KINDS = ("tilemap", "tiles")

_IS_FLAT = {"tilemap": True, "navmesh": False, "floor": False}


class StageFiles:
    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(StageEditor)

    def bindings(self) -> list[Binding]:
        def bind(
            name: str, help_text: str, keys: tuple[str, ...], offers: Callable[[], dict[str, str]]
        ) -> Binding:
            def read() -> str:
                return (line.name or line.key) if (line := self._line(keys)) else NONE

            def write(choice: str) -> None:
                with self._session.project.step(f"Change the {name}"):
                    self._set_line(keys, offers().get(choice, ""))

            return bind_text(name, help_text, read, write, lambda: [NONE, *offers()], is_open=False)

        return [
            bind("ground", "What agents walk on.", GROUND_KEYS, self._grounds),
            bind("scene", "A scene of the game's, whose entities it loads.", ("scene",), self._scenes),
            bind("mix", "Its buses, effects and game states.", ("mix",), self._mixes),
        ]

    def _grounds(self) -> dict[str, str]:
        navmeshes = {name: f"navmesh {quote(name)}" for name in self._editor.asset_names("navmesh")}
        maps = {name: f"tilemap {quote(name)}" for name in self._editor.asset_names(*MAP_KINDS)}
        return navmeshes | maps | {"floor": "floor", "grid": "grid"}

    def _scenes(self) -> dict[str, str]:
        return {name: f"scene {quote(name)}" for name in self._editor.asset_names("scene")}

    def _mixes(self) -> dict[str, str]:
        return {path.name: f"mix {quote(path.name)}" for path in self._session.project.files("mix")}

    def _line(self, keys: tuple[str, ...]) -> Entry | None:
        return next(iter(self._editor.file.document.root.all(*keys)), None) if self._editor.file else None

    def _set_line(self, keys: tuple[str, ...], text: str) -> None:
        file, old, was_flat = self._editor.file, self._line(keys), self._editor.flat
        if file is None or not (old or text):
            return
        file.edit("", edits.replace(old, text) if old else stage_edits.add(file.document, text))
        line = self._line(keys)
        if line and (flat := _IS_FLAT.get(line.key, was_flat)) != was_flat:
            assets = self._session.project.assets
            path = assets.locate(line, Report()) if flat else None
            grid = load_tilemap(path, assets, Report()).grid() if path else None
            file.replace("", with_profile(file.document, flat, grid))
            self._session.notify(
                f"A {line.key} lies on {'XY' if flat else 'XZ'}, so the stage is now {2 if flat else 3}D, "
                "and what stands on it was moved there. Check the points of steps and routes."
            )
