"""Stages and subtrees name a behaviour's keys, routes, states and nodes, and must follow their renaming."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.editing import names
from engine.ai.editing.change import refusal
from engine.ai.reader import read_behaviour
from engine.editor.stage.bound_lines import Argument, BoundLine, bound_lines
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Report
from engine.project.project import Project
from engine.sim.stage.description import Stage
from engine.sim.stage.reader import FILE_TYPE, read_stage
from engine.sim.stage.references import NODE, STATE, Reference, behaviours_of, keys_of

_MOST_LISTED = 5


class Renaming:
    """Made before anything is edited. Raises `Refused`, with a list, if a line could not follow."""

    def __init__(
        self, project: Project, behaviour: Behaviour, declaration: Entry, name: str, edit: edits.Edit
    ) -> None:
        self._assets = project.assets
        self._sort = declaration.key
        self._old = declaration.name or ""
        self._new = name
        self._word = re.compile(rf"(?<!\w){re.escape(self._old)}(?!\w)")
        self._stuck: list[str] = []
        self._shared: list[str] = []
        self.other_edits: dict[Path, edits.Edit] = {}
        is_shared = self._sort != "state" and bool(self._old)
        family = self._family(project, behaviour) if is_shared else [behaviour]
        self._files = {file for each in family for file in each.documents}
        self._follow_in_subtrees(family, behaviour)
        self._new_names = self._node_names(family, {Path(behaviour.file): edit, **self.other_edits})
        for path in project.files(FILE_TYPE) if self._old else ():
            self._follow_in_stage(path)
        if self._stuck:
            message = (
                f"Nothing was renamed, because `{self._old}` could not be changed in {_listed(self._stuck)}."
            )
            raise refusal(declaration, message, "Mend the errors there and in the behaviour, then rename it.")

    @property
    def notice(self) -> str:
        """About the lines that keep the old name on purpose."""
        kept = f"`{self._old}` stays in {_listed(self._shared)}, where `self` may run another behaviour."
        return kept if self._shared else ""

    def _family(self, project: Project, behaviour: Behaviour) -> list[Behaviour]:
        """The behaviours that share the name with this one, through the subtrees that mention it."""
        others = [each for each in self._behaviours_with_uses(project) if each.file != behaviour.file]
        family, reached = [behaviour], self._mentioning(behaviour)
        while joined := [each for each in others if reached & self._mentioning(each)]:
            family += joined
            others = [each for each in others if each not in joined]
            reached = reached.union(*map(self._mentioning, joined))
        return family

    def _behaviours_with_uses(self, project: Project) -> Iterator[Behaviour]:
        for path in project.files(grammar.FILE_TYPE):
            document = self._document(path)
            if document and any(entry.key == grammar.USE.keyword for entry in document.root.walk()):
                yield read_behaviour(document, Report(), self._assets)

    def _mentioning(self, behaviour: Behaviour) -> set[str]:
        return {
            file
            for file, document in behaviour.documents.items()
            if any(names.uses(document, self._sort, self._old))
        }

    def _follow_in_subtrees(self, family: list[Behaviour], own: Behaviour) -> None:
        documents = {file: document for each in family for file, document in each.documents.items()}
        for file, document in documents.items() if self._sort != "state" else ():
            if file == own.file:
                continue
            if clash := next(names.uses(document, self._sort, self._new), None):
                message = (
                    f"{_where(clash.entry)} has a {self._sort} called `{self._new}`, and they would be one."
                )
                raise refusal(clash.entry, message, "Choose another name.")
            if edit := names.respell(document, self._sort, self._old, self._new):
                self.other_edits[Path(file)] = edit

    def _node_names(
        self, family: list[Behaviour], changes: dict[Path, edits.Edit]
    ) -> dict[tuple[str, str], str]:
        """A node's name holds the key or route that it is about."""
        documents = {Path(file): document for each in family for file, document in each.documents.items()}
        edited = {path: edits.apply(documents[path], edit) for path, edit in changes.items()}
        assets = replace(self._assets, unsaved={**self._assets.unsaved, **edited})
        found = dict[tuple[str, str], str]()
        for each in family:
            renamed = read_behaviour(edited.get(Path(each.file), each.document), Report(), assets)
            found |= {
                ("node", old.dump_name): new.dump_name
                for old, new in zip(each.nodes, renamed.nodes, strict=False)
            }
        return found | {(self._sort, self._old): self._new}

    def _document(self, path: Path) -> Document | None:
        try:
            return self._assets.document(path)
        except Refused:
            return None  # it runs nothing, and the project's problems say why

    def _follow_in_stage(self, path: Path) -> None:
        document = self._document(path)
        if document is None or self._old not in document.text:
            return
        stage = read_stage(document, self._assets, Report())
        if not any(str(entity.behaviour) in self._files for entity in stage.entities):
            return
        lines = list(bound_lines(stage, document.root))
        understood = {line.line for line in lines}
        is_loaded = all(
            e.behaviour in stage.behaviours for e in stage.entities if str(e.behaviour) in self._files
        )
        for entry in (
            *document.root.all("at", "expect"),
            *(line for rule in document.root.all("on") for line in rule.children),
        ):
            if not is_loaded and entry not in understood and self._word.search(" ".join(entry.spellings)):
                self._stuck.append(_where(entry))
        if edit := [splice for line in lines for splice in line.reworded(dict(self._new_texts(stage, line)))]:
            self.other_edits[path] = edit

    def _new_texts(self, stage: Stage, line: BoundLine) -> Iterator[tuple[int, str]]:
        for at, argument in enumerate(line.arguments):
            if not (use := _use(line, argument)):
                continue
            agent, sort, old = use
            new = self._new_names.get((sort, old), old)
            owners = {each.file for each in behaviours_of(stage, agent.entity) if old in _names(each, sort)}
            if new != old and owners & self._files:
                if owners <= self._files:
                    yield at, _with_key(agent, new) if sort == "key" else new
                else:  # in a rule, `self` may be any agent, and the others keep the name
                    self._shared.append(_where(line.line))


def _where(entry: Entry) -> str:
    return f"{Path(entry.file).name} line {entry.place.line}"


def _listed(places: list[str]) -> str:
    more = f" and {len(places) - _MOST_LISTED} more" if len(places) > _MOST_LISTED else ""
    return ", ".join(places[:_MOST_LISTED]) + more


def _use(line: BoundLine, argument: Argument) -> tuple[Reference, str, str] | None:
    """Whose key, state or node an argument names, which of those it is, and the name."""
    subject, value = line.arguments[0].value, argument.value
    if isinstance(value, Reference):
        is_key = not value.record and value.field not in (STATE, NODE)
        return (value, "key", value.field.name) if is_key and value.field else None
    if isinstance(subject, Reference) and argument is line.arguments[-1]:
        if subject.field is STATE:
            return subject, "state", value
        if subject.field is NODE or line.verb == "running":
            return subject, "node", value
    return None


def _names(behaviour: Behaviour, sort: str) -> list[str]:
    if sort == "key":
        return list(keys_of([behaviour]))
    return [s.name for s in behaviour.states] if sort == "state" else [n.dump_name for n in behaviour.nodes]


def _with_key(reference: Reference, name: str) -> str:
    parts = reference.text.split(".")
    parts[-1 if reference.lane is None else -2] = name
    return ".".join(parts)
