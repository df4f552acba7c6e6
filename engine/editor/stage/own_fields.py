"""The game's own fields on a stage: which are missing, and adding them."""

from engine.ai.reader import read_behaviour
from engine.editor.stage.items import top_lines
from engine.editor.stage.required_fields import RequiredField, blocks_for, required_by
from engine.editor.stage.stage_edits import add, find_line
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.edits import Edit
from engine.ogt.problems import Refused, Report
from engine.project.game_fields.records import declared_records
from engine.sim.script.verbs import Mistake
from engine.sim.stage.description import Records
from engine.sim.stage.records import ENGINE_RECORDS, FIELD_NAME, RECORD_NAME, record_name


def find_record(document: Document, name: str, entity: Entry | None = None) -> Entry | None:
    """An entity's component, or with no entity a resource."""
    if entity:
        return find_line(entity, [name])
    resources = top_lines(document, "resource")
    return next((each for each in resources if record_name(each.name or "") == name), None)


def supply(document: Document, entity: Entry | None, need: RequiredField) -> Edit:
    """Add a field to the entity's component or to a resource, unless it is there."""
    owner = None if need.is_resource else entity
    if record := find_record(document, need.record, owner):
        return () if record.first(need.field) else edits.insert(record, need.line)
    [text] = blocks_for([need], resources=need.is_resource)
    return edits.insert(owner, text) if owner else add(document, text)


def missing(entity: Entry, assets: Assets) -> list[RequiredField]:
    """What an entity's behaviour reads, and neither the stage nor the game's defaults give it."""
    line, document, found = entity.first("behaviour"), entity.document, []
    try:
        path = assets.locate(line, Report()) if line else None
        needs = required_by(read_behaviour(assets.document(path), Report(), assets), assets) if path else []
    except Refused:  # it is listed under Problems
        return []
    declared = declared_records(assets)
    for need in needs:
        component, resource = find_record(document, need.record, entity), find_record(document, need.record)
        record, schema = component or resource, {**declared.components, **declared.resources}.get(need.record)
        is_declared = schema and need.field in schema.by_name and (record or need.is_resource)
        if not (is_declared or (record and record.first(need.field))):
            found.append(need._replace(is_resource=record is resource) if record else need)
    return found


def check_names(need: RequiredField, records: Records) -> None:
    if not (RECORD_NAME.fullmatch(need.record) and FIELD_NAME.fullmatch(need.field)):
        raise Mistake("Each name must be one word.", "Use letters, digits and _, as the game's code does.")
    if need.record in ENGINE_RECORDS or need.record in (
        records.components if need.is_resource else records.resources
    ):
        raise Mistake(f"The name {need.record} is taken.", "Choose another.")
