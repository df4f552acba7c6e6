"""What a stage says of profiles, areas and links, held against its baked navmesh and its release."""

from collections.abc import Mapping

from engine.nav.bake.baker import Bake
from engine.nav.components import CROWD, NAV_AGENT, NAV_FILTER, area_filter
from engine.nav.markup import NO_MARKUP, Markup
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.project_file import project_settings
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import bind
from engine.sim.stage.blocks import reporting
from engine.sim.stage.description import Stage
from engine.sim.stage.references import look_up


def check_navigation(stage: Stage, profiles: Mapping[str, Bake], assets: Assets, report: Report) -> None:
    markup = next(iter(profiles.values())).markup if profiles else NO_MARKUP
    for entity in stage.entities:
        if entity.profile is not None:
            with reporting(entity.entry.first("agent") or entity.entry, "unknown-agent", report):
                look_up(entity.profile, profiles, "an `agent` of the stage's navmesh")
    lines = [(due.step, due.entry) for due in stage.steps]
    lines += [(line.step, line.entry) for rule in stage.rules for line in rule.lines]
    for step, entry in lines:
        if step.action == "link":
            with reporting(entry, "unknown-link", report):
                link_index(markup, bind(stage, step).values[0])
    _check_components(stage, markup, assets, report)


def link_index(markup: Markup, link_id: int) -> int:
    """Raises `Mistake`."""
    for index, link in enumerate(markup.links):
        if link.id == link_id:
            return index
    raise Mistake(f"The stage's navmesh has no link {link_id}.", "Give the `id` of one of its `link` lines.")


def _check_components(stage: Stage, markup: Markup, assets: Assets, report: Report) -> None:
    """Each fault is told once, at the first entity that has it."""
    faults, areas = {}, {0, *(area.id for area in markup.areas)}
    users = [
        (each, name)
        for each in stage.entities
        for name in (CROWD.name, NAV_FILTER.name)
        if name in each.components
    ]
    project = project_settings(assets) if users else None
    for entity, name in reversed(users):
        at = entity.entry.first(name) or entity.entry
        if project and project.engine and not project.generation.is_late:
            message = f"Origin {project.engine} has no {name}. Playbench runs it as a later release would."
            faults["other-release", message, "Name a later `engine` in project.ogt, or remove it."] = at
        if NAV_AGENT.name not in entity.components:
            message = f"With no NavAgent, this entity's {name} does nothing."
            faults["missing-component", message, "Add `NavAgent` to the entity."] = at
        if name == NAV_FILTER.name and (
            lacking := set(area_filter(entity.components[name]).excluded) - areas
        ):
            message = f"This excludes area {min(lacking)}, which the stage's ground does not have."
            faults["unknown-area", message, "Give the `id` of one of the navmesh's `area` lines."] = at
    for fault, at in faults.items():
        report.warning(at, *fault)
