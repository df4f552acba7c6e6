"""The lines of `vary` blocks that name a field, such as `Perception.sight 2`."""

from engine.ogt.problems import Report
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import find_number
from engine.sim.stage.blocks import reporting
from engine.sim.stage.description import Spread, Stage
from engine.sim.stage.references import entity_id
from engine.sim.stage.schemas import SPREAD


def read_spreads(stage: Stage, report: Report) -> tuple[Spread, ...]:
    """An entity's block names the fields of its components, and the stage's own those of resources."""
    lines = [(line, line.key) for block in stage.document.root.all("vary") for line in block.children]
    for index, entity in enumerate(stage.entities):
        if block := entity.entry.first("vary"):
            owner = entity_id(stage, index)
            lines += [(line, f"{owner}.{line.key}") for line in block.children if "." in line.key]
    for block in stage.document.root.all("vary"):
        if block.values:
            fix = "Put a line such as `Tuning.speed 0.5` in its block."
            report.error(block.value_place(), "bad-value", "`vary` takes only a block.", fix)
    spreads: dict[object, Spread] = {}
    for line, path in lines:
        with reporting(line, "bad-value", report):
            reference = find_number(stage, path, to_write=True)
            if (field := reference._replace(text="")) in spreads:
                raise Mistake(f"`{line.key}` is varied twice.", "Remove one of the lines.")
            spreads[field] = Spread(path, SPREAD.checked(SPREAD.parse(line.values)))
    return tuple(spreads.values())
