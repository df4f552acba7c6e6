"""Where a project's files are, and reading them as the editor has them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from engine.ogt.document import Document, Entry
from engine.ogt.generation import MARKER_FILE, is_project
from engine.ogt.generation import PROJECT_FILE as PROJECT_FILE
from engine.ogt.parser import load
from engine.ogt.problems import Report
from engine.ogt.schema import nearest_name
from engine.ogt.tokens import excerpt, has_control_characters

ASSETS_FOLDER = "assets"
CONTENT_FOLDER = "content"
OWN_FOLDER = "playbench"


@dataclass(frozen=True)
class Assets:
    """A project's folders. It never changes, so a background job may read through it."""

    project: Path
    root: Path
    """The folder that asset paths are relative to."""
    unsaved: Mapping[Path, Document] = field(default_factory=dict)
    """Documents that stand in for the files on disk."""
    switched_off: frozenset[tuple[Any, ...]] = frozenset()
    """The `NodeId`s of the behaviours' nodes that are left out for a trial."""

    @classmethod
    def around(cls, path: Path) -> "Assets":
        """The folders of the project that a file or folder is in, or that a loose file implies."""
        path = path.resolve()
        folders = [path, *path.parents] if path.is_dir() else list(path.parents)
        for folder in folders:
            if is_project(folder):
                return cls(folder, folder / ASSETS_FOLDER)
        for folder in folders:
            if folder.name == ASSETS_FOLDER:
                return cls(folder.parent, folder)
            if folder.name == OWN_FOLDER and (folder.parent / ASSETS_FOLDER).is_dir():
                return cls(folder.parent, folder.parent / ASSETS_FOLDER)
        if path.is_dir() and (path / ASSETS_FOLDER).is_dir():
            return cls(path, path / ASSETS_FOLDER)
        return cls(folders[0], folders[0])

    @cached_property
    def is_typescript(self) -> bool:
        return (self.project / MARKER_FILE).is_file()

    @property
    def own_folder(self) -> Path:
        """Where stages and mixes go, which Origin's cook never sees. Loose files keep them beside them."""
        return self.root if self.root == self.project else self.project / OWN_FOLDER

    def new_path(self, folder: str, stem: str) -> Path:
        """Where a new asset of the game's goes, in the project's own syntax. Loose files stay together."""
        if self.is_typescript:
            return self.project / CONTENT_FOLDER / folder / f"{stem}.ts"
        return (self.root if self.root == self.project else self.root / folder) / f"{stem}.ogt"

    def document(self, path: Path) -> Document:
        """An `.ogt` file with any unsaved edits. Raises `Refused` if it cannot be read."""
        return self.unsaved.get(path) or load(path)

    def name_of(self, path: Path) -> str:
        """A file's path as other files write it."""
        shared = next(folder for folder in (self.root, *self.root.parents) if path.is_relative_to(folder))
        climb = [".."] * len(self.root.relative_to(shared).parts)
        return str(PurePosixPath(*climb, *path.relative_to(shared).parts))

    def locate(self, entry: Entry, report: Report, beside: Path | None = None) -> Path | None:
        """The file that an entry names, under `beside` or else the assets; reports why if there is none."""
        name, place = entry.name, entry.value_place()
        if not name:
            report.error(place, "no-path", f"`{entry.key}` names no file.", "Give its path in quotes.")
            return None
        if PureWindowsPath(name).anchor or "://" in name or has_control_characters(name):
            fix = f"Copy the file into {self.root.name}/ and name it from there."
            report.error(place, "bad-path", f"{excerpt(name)} is not a path inside the project.", fix)
            return None
        try:
            for folder in filter(None, (beside, self.root)):
                path = (folder / name).resolve()
                if path in self.unsaved or path.is_file():
                    return path
            meant = nearest_name(path.name, (sibling.name for sibling in path.parent.iterdir()))
        except OSError:
            meant = None
        fix = f"Did you mean `{meant}`?" if meant else f"Paths start in {self.root.name}/ and use /."
        report.error(place, "missing-file", f"There is no file `{name}`.", fix)
        return None
