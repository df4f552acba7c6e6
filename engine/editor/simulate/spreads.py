"""Letting seeds vary a number of the stage."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from engine.editor.bindings import Binding
from engine.editor.stage import stage_edits
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.ogt import edits
from engine.ogt.spelling import block
from engine.project.session import Session
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import find_number, held_by
from engine.sim.stage.references import LANES, Reference, entity_id
from engine.sim.stage.schemas import SPREAD
from engine.world.records import NOBODY

_LABEL = "Vary by seed"


def bind_spread(session: Session, paths: Sequence[str]) -> Binding:
    """For one field of some entities, or of a resource. 0 takes its line out. Raises `Mistake`."""
    editor = session.model(StageEditor)
    if not ((stage := editor.stage) and (file := editor.file)):
        raise Mistake("The stage is not read yet.")
    references = [find_number(stage, path, to_write=True) for path in paths]
    key = _key(references[0])
    items = [StageItem(ENTITY, entity_id(stage, each.entity)) for each in references if each.entity != NOBODY]

    def read() -> float:
        line = stage_edits.find_line(editor.entry(items[0]) if items else file.document.root, ("vary", key))
        return line.numbers[0] if line and line.numbers else 0.0

    def write(amount: float, gesture: Hashable) -> None:
        top, spellings = file.document.root, SPREAD.spell(amount)
        if not amount:
            lines = (
                stage_edits.find_line(each, ("vary", key)) for each in [*map(editor.entry, items)] or [top]
            )
            removals = (
                edits.remove(each.parent if len(each.parent.children) == 1 else each)
                for each in lines
                if each and each.parent
            )
            file.edit(_LABEL, *removals, gesture=gesture)
        elif items:
            editor.put(_LABEL, ((item, ("vary", key), spellings) for item in items), gesture)
        elif top.first("vary"):
            file.edit(_LABEL, edits.put(top, ("vary", key), spellings), gesture=gesture)
        else:
            editor.add_line(_LABEL, block("vary", " ".join([key, *spellings])), gesture)

    return Binding(replace(SPREAD, name="eachWay", unit=held_by(references[0]).unit), read, write)


def _key(reference: Reference) -> str:
    assert reference.record and reference.field
    lane = "" if reference.lane is None else f".{LANES[reference.lane]}"
    return f"{reference.record.name}.{reference.field.name}{lane}"
