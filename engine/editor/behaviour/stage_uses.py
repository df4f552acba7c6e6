"""Stages name a behaviour's keys, states and nodes, and must follow their renaming."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from engine.ai.behaviour import Behaviour
from engine.ai.reader import read_behaviour
from engine.editor.stage.bound_lines import Argument, BoundLine, bound_lines
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Refused, Report
from engine.project.project import Project
from engine.sim.stage.description import Stage
from engine.sim.stage.reader import FILE_TYPE, read_stage
from engine.sim.stage.references import NODE, STATE, Reference, behaviours_of, keys_of


class Renaming:
    def __init__(self, behaviour: Behaviour, declaration: Entry, name: str, edit: edits.Edit) -> None:
        self._file, self._old_name = declaration.file, declaration.name or ""
        renamed = read_behaviour(edits.apply(behaviour.document, edit), Report())
        nodes = zip(behaviour.nodes, renamed.nodes, strict=False)
        self._new_names = {("node", old.dump_name): new.dump_name for old, new in nodes}
        self._new_names[declaration.key, self._old_name] = name

    def stage_edits(self, project: Project) -> dict[Path, edits.Edit]:
        """Ask before the behaviour's file is edited, while the stages still make sense."""
        assets, found = project.assets, dict[Path, edits.Edit]()
        for path in project.files(FILE_TYPE):
            with suppress(Refused):
                document = assets.document(path)
                if self._old_name in document.text and (
                    edit := self._edit(read_stage(document, assets, Report()))
                ):
                    found[path] = edit
        return found

    def _edit(self, stage: Stage) -> edits.Edit:
        lines = bound_lines(stage, stage.document.root)
        return [splice for line in lines for splice in line.reworded(dict(self._new_texts(stage, line)))]

    def _new_texts(self, stage: Stage, line: BoundLine) -> Iterator[tuple[int, str]]:
        for at, argument in enumerate(line.arguments):
            if not (use := _use(line, argument)):
                continue
            agent, sort, old = use
            # In a rule, `self` may be any agent, and the others keep the name.
            owners = [m.document.file for m in behaviours_of(stage, agent.entity) if old in _names(m, sort)]
            if owners == [self._file] and (new := self._new_names.get((sort, old), old)) != old:
                yield at, _with_key(agent, new) if sort == "key" else new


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
