"""What Origin's cook refuses in the folders of a TypeScript project, whatever the files hold."""

from pathlib import Path

from engine.ogt.assets import ASSETS_FOLDER, OWN_FOLDER, Assets
from engine.ogt.content import CONTENT_FOLDER, is_skipped
from engine.ogt.problems import Place, Report
from engine.project.file_types import OWN_TYPES
from engine.project.listing import is_ogt, type_line

CODE = "cook-refuses"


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


def check_links(assets: Assets, report: Report) -> None:
    """Other checks follow links, and so never meet them."""
    for path in assets.modules.files() if assets.is_typescript else ():
        if path.is_symlink():
            message = f"Origin's cook refuses a symbolic link in {CONTENT_FOLDER}/."
            report.error(Place(str(path)), CODE, message, "Put what it leads to in its place.")
