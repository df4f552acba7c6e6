"""One document in another syntax, with a warning for each thing that is left behind."""

from collections.abc import Collection
from pathlib import Path

from engine.ogt import edits
from engine.ogt.assets import ASSETS_FOLDER
from engine.ogt.content import BASE_MODULE, IMPORT_KINDS
from engine.ogt.document import Document, Entry
from engine.ogt.parser import loads
from engine.ogt.problems import Located, Report
from engine.ogt.spelling import quote
from engine.ogt.tokens import excerpt
from engine.ogt.typescript import COMPUTED
from engine.ogt.typescript.declaration import Declaration
from engine.ogt.typescript.kinds.behaviour import LATE_WORDS, text_name
from engine.ogt.typescript.values import Ref
from engine.ogt.typescript.writing import FileLifter, declaration_text
from engine.project.conversion.plan import Plan

NOT_CARRIED = "not-carried"

_IMPLIED_TARGETS = (("chase", "target"), ("flee", "target"))


def not_carried(
    report: Report, at: Located, what: str, fix: str = "Add it by hand if the game needs it."
) -> None:
    report.warning(at, NOT_CARRIED, f"Not carried: {what}.", fix)


class _NamingLifter(FileLifter):
    """Turns paths into ids, and notes the raw files that then need declaring."""

    def __init__(self, document: Document, plan: Plan, game_records: Collection[str]) -> None:
        super().__init__(document, game_records)
        self.plan = plan

    def ref(self, name: str) -> Ref:
        plan = self.plan
        path = plan.inside(plan.assets.root, name)
        if path and path.suffix.lower() in IMPORT_KINDS:
            return super().ref(plan.assets.name_of(plan.import_for(path)))
        if path and path in plan.moves:
            return super().ref(plan.assets.name_of(plan.moves[path]))
        return super().ref(f"{BASE_MODULE}/{name.removesuffix('.ogt')}")

    def raw_path(self, name: str) -> str:
        assets = self.plan.assets
        beside = self.plan.inside(Path(self.document.file).parent, name)
        is_beside = beside and (beside.is_file() or "/" not in name)
        path = beside if is_beside else self.plan.inside(assets.root, name)
        return path.relative_to(assets.project).as_posix() if path else f"{ASSETS_FOLDER}/{name}"


def as_declaration(document: Document, plan: Plan, game_records: Collection[str], report: Report) -> str:
    lifter = _NamingLifter(document, plan, game_records)
    text = declaration_text(document, lifter)
    for entry in lifter.left_over(document.root):
        not_carried(
            report, entry, f"{excerpt(' '.join([entry.key, *entry.spellings]))} has no place in a declaration"
        )
    return text


def as_text(declaration: Declaration, plan: Plan, report: Report) -> Document:
    """Its view, less what only a view may hold, with paths for ids."""
    view, source = loads(declaration.view), declaration.source
    twins = dict(zip(declaration.root.walk(), view.root.walk(), strict=True))
    for problem in declaration.problems:
        if problem.code == COMPUTED:
            not_carried(report, problem, problem.message.rpartition(", and Playbench")[0])
    for member, start in dict.fromkeys((name, value.start) for name, value in declaration.viewer.unshown):
        not_carried(report, source.place(start), f"{excerpt(member)} has no known form in text")
    changes, gone = list[edits.Edit](), set[Entry]()
    for entry, twin in twins.items():
        row = declaration.rows[entry.line]
        if entry.parent in gone:
            gone.add(entry)
        elif row.is_foreign or (row.key == COMPUTED and row.name is not None):
            gone.add(entry)
            is_source = (declaration.type, row.key) == ("import", "source")
            changes.append(edits.replace(twin, "\n".join(f"# {line}" for line in _remarks(entry, is_source))))
            if row.is_foreign and not is_source:
                not_carried(report, entry, f"`{row.key}` has no form in text")
        elif entry.key == entry.reported_name and (entry.key, *entry.spellings) in _IMPLIED_TARGETS:
            changes.append(edits.set_values(twin, []))
        elif name := _own_name(entry, declaration):
            changes.append(
                edits.set_comment_beside(twin, f"{name}. {entry.comment_beside}".removesuffix(". "))
            )
            not_carried(
                report,
                entry,
                f"the name {excerpt(name)}, as text names a node by its words",
                "It is kept as a comment.",
            )
    for entry, index in declaration.declared_names():
        if entry not in gone:
            changes.append(edits.set_value(twins[entry], index, quote(_path_for(entry, index, plan))))
    return edits.apply(view, *changes)


def _remarks(entry: Entry, is_implied: bool) -> list[str]:
    """What stays of an entry that goes."""
    left_out = [] if is_implied else [f"Left out: {entry.key}, from line {entry.place.line}."]
    return [*entry.comment_above.splitlines(), *entry.comment_beside.splitlines(), *left_out]


def _own_name(entry: Entry, declaration: Declaration) -> str | None:
    """A node's declared name, unless its words or its label in text say as much."""
    node = declaration.rows[entry.line].value.members
    if entry.reported_name is None or "name" not in node:
        return None
    implied, first = text_name(entry, node["kind"].data), entry.reported_name.partition(" ")[0]
    name = (
        entry.reported_name.replace(first, entry.key, 1)
        if first == LATE_WORDS.get(entry.key)
        else entry.reported_name
    )
    is_use = entry.key == first == "use"
    return None if is_use or name in (implied.text, implied.label, node["kind"].data) else entry.reported_name


def _path_for(entry: Entry, index: int, plan: Plan) -> str:
    assets, name = plan.assets, entry.values[index].text
    if entry.document.names_raw_file(entry, index):
        raw = plan.inside(assets.modules.root_for(Path(entry.file)), name)
        return assets.name_of(plan.raw_place(raw)) if raw else name
    path = assets.modules.path_of(name)
    moved = path and (plan.raw_files.get(path) or plan.moves.get(path))
    return assets.name_of(moved) if moved else f"{name.removeprefix(f'{BASE_MODULE}/')}.ogt"
