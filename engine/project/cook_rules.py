"""What Origin's cook refuses in the folders of a TypeScript project."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from engine.ogt import edits
from engine.ogt.assets import ASSETS_FOLDER, OWN_FOLDER, Assets
from engine.ogt.content import CONTENT_FOLDER, SKIPPED, is_skipped
from engine.ogt.document import Document, Entry
from engine.ogt.generation import PROJECT_SOURCE
from engine.ogt.parser import read_text
from engine.ogt.problems import Place, Refused, Report
from engine.project.file_types import OWN_TYPES
from engine.project.listing import is_ogt, type_line

CODE = "cook-refuses"
UNLISTED_RECORD = "unlisted-record"

_DECLARING = re.compile(r"^export default (\w+\.)?file[.\[]", re.MULTILINE)
_SCHEMA_FOLDER = "src/schema"


def is_cooked(path: Path, assets: Assets) -> bool:
    """Whether the cook looks at a file in `content/`, and so demands that it be a declaration."""
    module = assets.modules.holding(path) if assets.is_typescript else None
    inside = path.relative_to(assets.modules.roots[module]).parts if module else ()
    return len(inside) > 1 and not any(map(is_skipped, inside))


def check_place(path: Path, assets: Assets, report: Report) -> None:
    """Of one file. Its fault, if it has one, is where it stands and what it is called."""
    if not assets.is_typescript:
        return
    place, roots = Place(str(path)), assets.modules.roots.values()
    is_asset = any(path.is_relative_to(root / ASSETS_FOLDER) for root in roots)
    if is_ogt(path) and (is_asset or is_cooked(path, assets)):
        is_ours = type_line(path) in OWN_TYPES
        fix = f"Move it to {OWN_FOLDER}/." if is_ours else "Make it a declaration with `playbench convert`."
        report.error(place, CODE, "In a TypeScript project, Origin's cook refuses an `.ogt` file here.", fix)
    elif not is_cooked(path, assets):
        return
    elif (id := assets.modules.id_of(path)) is None:
        fix = f"Move it to lib/ if it is code, and else to {ASSETS_FOLDER}/ or sources/."
        report.error(place, CODE, f"Origin's cook refuses all but declarations in {CONTENT_FOLDER}/.", fix)
    elif "#" in id or "*" in id:
        report.error(place, CODE, "Origin's cook refuses `#` and `*` in an asset's name.", "Rename it.")
    elif twin := next((other for other in assets.ids_by_folded.get(id.casefold(), ()) if other != id), None):
        message = f"Origin's cook refuses this id, which differs from `{twin}` only in case."
        report.error(place, CODE, message, "Rename one of them.")


def check_is_cooked(code: Path, assets: Assets, report: Report) -> None:
    """Of a TypeScript file that is not among the declarations. One in `lib/` is there to be imported."""
    is_library = any(code.is_relative_to(root / "lib") for root in assets.modules.roots.values())
    try:
        text = read_text(code) if assets.is_typescript and not is_library else ""
    except Refused:  # reading the game's fields says why
        return
    if found := _DECLARING.search(text):
        place = Place(str(code), text.count("\n", 0, found.start()) + 1)
        message = "Origin's cook does not look here, so the game will not have this asset."
        fix = f"Move it under {CONTENT_FOLDER}/, and not into a folder called {', '.join(sorted(SKIPPED))}."
        report.warning(place, "not-cooked", message, fix)


def check_links(assets: Assets, report: Report) -> None:
    """Other checks follow links, and so never meet them."""
    for path in assets.modules.files() if assets.is_typescript else ():
        if path.is_symlink():
            message = f"Origin's cook refuses a symbolic link in {CONTENT_FOLDER}/."
            report.error(Place(str(path)), CODE, message, "Put what it leads to in its place.")


def check_listed_paths(project: Document, assets: Assets, report: Report) -> None:
    """The `schemas` and `modules` of a `project.ts`."""
    for module in project.root.all("module"):
        if (root := assets.modules.roots.get(module.name or "")) and not root.is_dir():
            message = "This module's folder is not there, so nothing of it is checked."
            report.warning(module, "missing-file", message, "Its `root` starts at the project's.")
    seen = set()
    for line in project.root.all("schema"):
        path = _schema_path(line, assets)
        if not any(path.is_relative_to(root / _SCHEMA_FOLDER) for root in assets.modules.roots.values()):
            report.error(line, CODE, f"A schema file must be under {_SCHEMA_FOLDER}/.", "Move it there.")
        elif path in seen:
            report.error(line, CODE, "This schema file is listed twice.", "Remove one.", *edits.remove(line))
        elif not os.path.lexists(path):
            report.error(line, "missing-file", "There is no such file.", "Paths start at the project's root.")
        seen.add(path)


def check_records_are_listed(
    scene: Document, assets: Assets, homes: Mapping[str, Path], report: Report
) -> None:
    """`homes` are the files that declare the game's records."""
    if not scene.game_records or not assets.is_typescript:
        return
    try:
        listed = {
            _schema_path(line, assets)
            for line in assets.document(assets.project / PROJECT_SOURCE).root.all("schema")
        }
    except Refused:  # checking the project says why
        return
    unlisted = {name for name in scene.game_records if "." not in name and homes.get(name) not in listed}
    for entry in scene.root.walk():
        if (name := entry.name if entry.key == "resource" else entry.key) in unlisted:
            unlisted.remove(name or "")
            message = f"No file that `schemas` lists declares `{name}`, so the cook refuses it here."
            fix = f"Declare it under {_SCHEMA_FOLDER}/ and list that file in {PROJECT_SOURCE}."
            report.warning(entry, UNLISTED_RECORD, message, fix)


def check_dependencies(document: Document, assets: Assets, report: Report) -> None:
    """The refs of a declaration in one of the modules that `project.ts` lists."""
    own = assets.modules.holding(Path(document.file))
    listed = assets.modules.dependencies.get(own or "")
    for entry, index in document.declared_names() if listed is not None else ():
        other = (entry.values[index].name or "").partition("/")[0]
        is_foreign = other in assets.modules.roots and not document.names_raw_file(entry, index)
        if is_foreign and other not in (own, *(listed or ())):
            message = f"This ref leads into the module `{other}`, which `{own}` does not depend on."
            fix = f"Add it to that module's `dependsOn` in {PROJECT_SOURCE}."
            report.warning(entry.value_place(index), "undeclared-dependency", message, fix)


def _schema_path(line: Entry, assets: Assets) -> Path:
    return Path(os.path.normpath(assets.project / (line.name or "")))
