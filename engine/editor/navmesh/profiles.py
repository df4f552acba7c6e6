"""A navmesh file's agent profiles: comparing, adding, renaming and removing them, and choosing one."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from engine.ai.editing.names import free_name
from engine.editor.bindings import Binding, bind_block, bind_text, together
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import StageItem, entities_in
from engine.editor.viewport.ground import GroundModel
from engine.nav.settings import AGENT, CELLS, MAX_PROFILES, BakeSettings
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Report
from engine.ogt.schema import Field, Kind
from engine.ogt.spelling import block, spell_name, spell_point
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.view.colours import Role

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake

DEFAULT = "(default)"
"""No profile can have this name."""

_NAME = re.compile(r"[A-Za-z0-9_-]+")
_ROLES: tuple[Role, ...] = ("purple", "orange", "green", "pink", "yellow", "teal", "red")
_CHOICE = Field("agent", Kind.TEXT, DEFAULT, "The navmesh's profile that it walks on.")


class ProfileRow(NamedTuple):
    name: str
    role: Role
    settings: BakeSettings
    bake: "Bake | None"

    @property
    def title(self) -> str:
        return self.name or DEFAULT

    @property
    def floor(self) -> str:
        return f"{_floor_area(self.bake):,.0f} m²" if self.bake else ""

    @property
    def islands(self) -> str:
        return f"{self.bake.mesh.polygons['island'].max(initial=-1) + 1:,}" if self.bake else ""


class Profiles:
    def __init__(self, session: Session) -> None:
        self._project, self._ground = session.project, session.model(GroundModel)
        self._editor = session.model(StageEditor)

    @property
    def rows(self) -> list[ProfileRow]:
        """The default comes first."""
        navmesh, bakes = self._ground.loaded.navmesh, self._ground.bakes
        return [
            ProfileRow(each.name, _ROLES[at % len(_ROLES)], each.settings, bakes.get(each.name))
            for at, each in enumerate(navmesh.profiles if navmesh else ())
        ]

    @property
    def shown_role(self) -> Role:
        return next((row.role for row in self.rows if row.name == self._ground.profile), _ROLES[0])

    def bindings(self, file: OpenFile) -> list[Binding]:
        """The body of the profile that is shown."""
        if name := self._ground.profile:
            return bind_block(file, AGENT, find=partial(_find, name))
        if any(entry.values for entry in file.document.root.all("agent")):
            return bind_block(file, AGENT, find=partial(_find, ""))
        return bind_block(file, AGENT, ["agent"])

    def set_settings(self, settings: Mapping[str, float]) -> None:
        """Of the profile that is shown, or of the cells, as one undo step."""
        if file := self._ground.chosen.file:
            with self._project.step(f"Change {' and '.join(settings)}"):
                for binding in (*self.bindings(file), *bind_block(file, CELLS)):
                    if binding.field.name in settings:
                        binding.write(settings[binding.field.name], None)

    def name(self) -> Binding:
        help_text = "What a stage's entities choose it by. Those that do follow a new name."
        return bind_text("name", help_text, lambda: self._ground.profile, self.rename, placeholder=DEFAULT)

    def add(self) -> None:
        """It starts twice as wide as the one that is shown, and is shown in its place."""
        file, settings = self._ground.chosen.file, self._ground.settings
        if file is None or settings is None:
            return
        root = file.document.root
        if len(agents := root.all("agent")) >= MAX_PROFILES:
            message = f"A navmesh holds at most {MAX_PROFILES} agents."
            raise Refused.file(file.path, "too-large", message, "Remove one first.")
        name = free_name("large", set(map(_name_of, agents)))
        body = {field: getattr(settings, field) for field in AGENT.by_name}
        lines = [_line(*each) for each in (body | {"radius": min(2 * settings.radius, 10)}).items()]
        # With no unnamed block, the new one would become the default.
        blocks = [*([] if agents else [block("agent", *map(_line, body, body.values()))])]
        text = "\n".join([*blocks, block(f"agent {name}", *lines)])
        file.edit(f"Add agent {name}", edits.insert(root, text, agents[-1].index + 1 if agents else 0))
        self._ground.show_profile(name)

    def rename(self, name: str) -> None:
        file, old = self._ground.chosen.file, self._ground.profile
        if file is None or name == old or (entry := _find(old, file.document)) is None:
            return
        if not _NAME.fullmatch(name) or _find(name, file.document):
            fix = "Use letters, digits, `_` and `-`, and a name that no other has."
            raise Refused.file(file.path, "bad-agent", "That cannot name this agent.", fix)
        with self._project.step(f"Rename agent {old or name}"):
            file.edit("", edits.set_values(entry, [spell_name(name)]))
            first, renamed = file.document.root.all("agent")[0], _find(name, file.document)
            if not old and renamed and renamed is not first:  # with a name, only the first is the default
                moved = edits.insert(file.document.root, edits.source(renamed), first.index)
                file.edit("", moved, edits.remove(renamed))
            self._change_choices(file, old, lambda line: edits.set_values(line, [spell_name(name)]))
        self._ground.show_profile(name)

    def remove(self) -> None:
        """The entities that chose it go back to the default."""
        file, name = self._ground.chosen.file, self._ground.profile
        if file and (entry := _find(name, file.document)):
            with self._project.step(f"Remove agent {name}".strip()):
                file.edit("", edits.remove(entry))
                self._change_choices(file, name, edits.remove)

    def choice(self, items: Sequence[StageItem]) -> Binding | None:
        """Which profile some entities walk on. None while there is nothing to choose."""

        def read(item: StageItem) -> str:
            line = entry.first("agent") if (entry := self._editor.entry(item)) else None
            return _name_of(line) if line else DEFAULT

        def write(item: StageItem, name: str, gesture: Hashable) -> None:
            def change(entry: Entry) -> edits.Edit:
                if line := entry.first("agent"):
                    return (
                        edits.remove(line) if name == DEFAULT else edits.set_values(line, [spell_name(name)])
                    )
                return () if name == DEFAULT else edits.insert(entry, f"agent {spell_name(name)}", 0)

            self._editor.edit("Change agent", [item], change, gesture)
            self._ground.show_profile(name)

        def offers() -> list[str]:
            return [DEFAULT, *(row.name for row in self.rows if row.name)]

        if len(self.rows) < 2 and all(read(item) == DEFAULT for item in items):
            return None
        each = ([Binding(_CHOICE, partial(read, it), partial(write, it), offers=offers)] for it in items)
        return together(each)[0]

    def _change_choices(self, file: OpenFile, name: str, change: Callable[[Entry], edits.Edit]) -> None:
        for stage in self._stages_on(file) if name else ():
            lines = (line for entity in entities_in(stage.document.root) for line in entity.all("agent"))
            if changes := [change(line) for line in lines if _name_of(line) == name]:
                stage.edit("", *changes)

    def _stages_on(self, file: OpenFile) -> Iterator[OpenFile]:
        assets = self._project.assets
        for path in self._project.files("stage"):
            with suppress(Refused):  # it is listed under Problems
                line = assets.document(path).root.first("navmesh")
                if line and assets.locate(line, Report()) == file.path:
                    yield self._project.open(path)


def _name_of(agent: Entry) -> str:
    return agent.values[0].text if agent.values else ""


def _find(name: str, document: Document) -> Entry | None:
    return next((entry for entry in document.root.all("agent") if _name_of(entry) == name), None)


def _line(key: str, value: float) -> str:
    return " ".join([key, *spell_point(value)])


@lru_cache(maxsize=MAX_PROFILES)
def _floor_area(bake: "Bake") -> float:
    from engine.nav.mesh.surface import area

    return area(bake.mesh)
