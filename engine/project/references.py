"""The places where one file names another."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from engine.level.gltf.container import Gltf
from engine.level.tilemaps.load import load_tilemap
from engine.ogt import edits
from engine.ogt.assets import OWN_FOLDER, Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import quote, spell_name
from engine.ogt.tokens import Token, TokenKind
from engine.project.listing import is_shown, kind_on_disk
from engine.sim.script.steps import Step, parse_step
from engine.sim.script.verbs import Mistake, Takes

_TITLES = frozenset({"name", "entity", "id"})
"""Their values are free text, even where that happens to be a file's name."""
_BEFORE_A_SOUND = ("play", "playing")


class Reference(NamedTuple):
    entry: Entry
    index_of_value: int
    target: Path
    spell: Callable[[Path, Path], str]
    """The value's text, given where the file that holds it and the target are."""


def references(document: Document, assets: Assets) -> list[Reference]:
    """Every value that names a file which exists."""
    if document.is_declaration:
        return list(_declared(document, assets))
    names = list(_names(document))
    found = [reference for name in names if (reference := _by_path(name, assets))]
    if document.type == "stage":  # a sound that a stage has named once may be called by its stem
        stems = {each.target.stem: each.target for each in found if _is_sound(each.target, assets)}
        found += [
            Reference(name.entry, name.place, stems[name.text], partial(_spell_stem, name))
            for name in names
            if name.is_sound and name.text in stems
        ]
    return found


def retargeted(document: Document, assets: Assets, moves: Mapping[Path, Path]) -> list[edits.Edit]:
    """The edits that keep a document's references right once some files, itself perhaps, have moved."""
    holder = Path(document.file)
    changes = []
    for entry, index, target, spell in references(document, assets):
        wanted = spell(moves.get(holder, holder), moves.get(target, target))
        if wanted != spell(holder, target):
            changes.append(edits.set_value(entry, index, wanted))
    return changes


def linked_files(path: Path, assets: Assets) -> set[Path]:
    """What a glTF or a map of another program links to. Playbench cannot rewrite these links."""
    try:
        if kind_on_disk(path) == "tiles":
            return set(load_tilemap(path, assets, Report()).files) - {path}
        return set(Gltf(path).files) - {path} if path.suffix.lower() in (".gltf", ".glb") else set()
    except Refused:  # checking the file says why
        return set()


def companions(path: Path, assets: Assets) -> list[Path]:
    """Where the files that belong to one by their names would be: its import settings, and its layout."""
    return [path.with_name(f"{path.name}.ogt"), layout_path(path, assets)]


def layout_path(behaviour: Path, assets: Assets) -> Path:
    home = next((top for top in (assets.root, *assets.root.parents) if behaviour.is_relative_to(top)), None)
    name = behaviour.relative_to(home) if home else Path(behaviour.name)
    name = name.with_suffix(".ogt") if name.suffix.lower() == ".ts" else name
    return assets.project / OWN_FOLDER / "layouts" / name


def _declared(document: Document, assets: Assets) -> Iterator[Reference]:
    def spell_id(holder: Path, target: Path) -> str:
        return quote(assets.name_of(target))

    def spell_raw(holder: Path, target: Path) -> str:
        return quote(Path(os.path.relpath(target, assets.modules.root_for(holder))).as_posix())

    for entry, index in document.declared_names():
        if target := assets.find(entry, Report(), index=index):
            yield Reference(
                entry, index, target, spell_raw if document.names_raw_file(entry, index) else spell_id
            )


class _Name(NamedTuple):
    entry: Entry
    place: int
    text: str
    is_sound: bool
    spell: Callable[[str], str]


def _names(document: Document) -> Iterator[_Name]:
    for entry in document.root.walk():
        for place, value in enumerate(entry.values if entry.key not in _TITLES else ()):
            if value.name is None:
                continue
            if document.type == "stage" and entry.key == "at":
                yield from _names_in_step(entry, place, value.text)
            else:
                before = entry.values[place - 1].name if place else entry.key
                spell = quote if value.kind is TokenKind.STRING else spell_name
                yield _Name(entry, place, value.text, before in _BEFORE_A_SOUND, spell)


def _names_in_step(entry: Entry, place: int, text: str) -> Iterator[_Name]:
    try:
        step = parse_step(text)
        parameters = step.verb.parameters
    except Mistake:  # checking the stage says why
        return
    for at, (parameter, argument) in enumerate(zip(parameters, step.arguments, strict=False)):
        if parameter.takes is Takes.SOUND:
            yield _Name(entry, place, argument, True, partial(_spell_step, step, at))


def _spell_step(step: Step, at: int, name: str) -> str:
    return quote(str(step._replace(arguments=(*step.arguments[:at], name, *step.arguments[at + 1 :]))))


def _by_path(name: _Name, assets: Assets) -> Reference | None:
    entry = name.entry
    may_be_beside = entry.key == "mix" or entry.document.type == "terrain"
    if not ("/" in name.text or may_be_beside or is_shown(Path(name.text))):
        return None
    beside = Path(entry.file).parent if may_be_beside else None
    value = Token(TokenKind.STRING, quote(name.text), entry.column)
    target = assets.find(replace(entry, values=(value,)), Report(), beside)
    if target is None:
        return None

    def spell(holder: Path, moved: Path) -> str:
        if beside and moved.is_relative_to(holder.parent):
            return name.spell(str(PurePosixPath(*moved.relative_to(holder.parent).parts)))
        return name.spell(assets.name_of(moved))

    return Reference(entry, name.place, target, spell)


def _is_sound(path: Path, assets: Assets) -> bool:
    path = assets.imported_by(path, Report()) or path if path.suffix.lower() == ".ts" else path
    return (assets.unsaved[path].type if path in assets.unsaved else kind_on_disk(path)) in ("sound", "sfx")


def _spell_stem(name: _Name, holder: Path, target: Path) -> str:
    return name.spell(target.stem)
