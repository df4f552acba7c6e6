"""Where each of a project's files goes, and so what other files must call it."""

import os
import re
from pathlib import Path

from engine.ogt.assets import ASSETS_FOLDER, Assets
from engine.ogt.content import BASE_MODULE, CONTENT_FOLDER, declared_kind_of, is_skipped
from engine.ogt.problems import Refused
from engine.ogt.typescript.kinds.table import KINDS
from engine.project.file_types import OWN_TYPES
from engine.project.listing import is_ogt, type_line

SET_ASIDE = "sources"
"""The cook reads nothing here unless it is named, so it is the place for what cannot be converted."""

_REFUSED_IN_AN_ID = re.compile(r"[#*]|\.(?=[dD]$)")  # the last would make it a `.d.ts`


class Plan:
    """Every path is one in the old project's folder, as if that were rearranged in place."""

    def __init__(self, assets: Assets, files: list[Path], to_typescript: bool) -> None:
        self.assets = assets
        self.moves: dict[Path, Path] = {}
        self.imports: dict[Path, Path] = {}
        """Towards TypeScript: the declaration that each raw file gets."""
        self.raw_files: dict[Path, Path] = {}
        """Towards text: the raw file that each import stands for."""
        self._taken = {str(path).casefold() for path in files}
        if to_typescript and not assets.is_typescript:
            for path in filter(is_ogt, files):
                self._place_text(path)
        elif not to_typescript:
            for path in files:
                self._place_declaration(path)

    def _claim(self, wanted: Path, hint: str = "") -> Path:
        """Ids that differ only in case are refused, so such paths count as one."""
        stems = [wanted.stem, *[f"{wanted.stem}-{hint}"] * bool(hint)]
        number = 1
        while str(path := wanted.with_stem(stems.pop(0))).casefold() in self._taken:
            number += 1
            stems.append(f"{wanted.stem}-{number}")
        self._taken.add(str(path).casefold())
        return path

    def _declaration_for(self, path: Path) -> Path:
        inside = (
            path.relative_to(self.assets.root) if path.is_relative_to(self.assets.root) else Path(path.name)
        )
        folders = [f"{folder}-assets" if is_skipped(folder) else folder for folder in inside.parent.parts]
        name = _REFUSED_IN_AN_ID.sub("-", "/".join([*folders, inside.stem])) + ".ts"
        return self._claim(self.assets.project / CONTENT_FOLDER / name, path.suffix[1:].lower())

    def _place_text(self, path: Path) -> None:
        assets, kind = self.assets, type_line(path)
        if not path.is_relative_to(assets.root) or kind == "project":
            return
        inside = path.relative_to(assets.root)
        if kind in OWN_TYPES:
            self.moves[path] = (
                self._claim(assets.own_folder / inside) if assets.root != assets.project else path
            )
        elif kind in KINDS and kind != "import":
            self.moves[path] = self._declaration_for(path)

    def set_aside(self, path: Path) -> Path:
        home = self.assets.root if path.is_relative_to(self.assets.root) else self.assets.project
        return self._claim(self.assets.project / SET_ASIDE / path.relative_to(home))

    def import_for(self, raw: Path) -> Path:
        if raw not in self.imports:
            self.imports[raw] = self._declaration_for(raw)
        return self.imports[raw]

    def _place_declaration(self, path: Path) -> None:
        assets = self.assets
        id, kind = assets.modules.id_of(path), declared_kind_of(path) if path.suffix.lower() == ".ts" else ""
        if id is None:
            return
        if kind == "import" and (raw := self._source_of(path)):
            self.raw_files[path] = self.raw_place(raw)
            self.moves[path] = self._claim(Path(f"{self.raw_files[path]}.ogt"))
        elif kind in KINDS and kind != "import":
            self.moves[path] = self._claim(assets.root / f"{id.removeprefix(f'{BASE_MODULE}/')}.ogt")

    def _source_of(self, path: Path) -> Path | None:
        try:
            source = self.assets.document(path).root.first("source")
        except Refused:  # converting it says why
            return None
        return self.inside(self.assets.modules.root_for(path), source.name or "") if source else None

    def raw_place(self, raw: Path) -> Path:
        """Text can name only what is under `assets/`."""
        assets = self.assets
        if not raw.is_relative_to(assets.root) and raw not in self.moves:
            parts = [part for part in raw.relative_to(assets.project).parts if part != ASSETS_FOLDER]
            self.moves[raw] = self._claim(assets.root.joinpath(*parts))
        return self.moves.get(raw, raw)

    def inside(self, folder: Path, name: str) -> Path | None:
        """The file that a path names, whether or not it is there, unless it leads out of the project."""
        path = Path(os.path.normpath(folder / name))
        return (
            path if name.isprintable() and path.suffix and path.is_relative_to(self.assets.project) else None
        )
