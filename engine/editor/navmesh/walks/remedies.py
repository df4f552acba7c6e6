"""The remedies that the walk check tried, and writing one into the files."""

from typing import TYPE_CHECKING, NamedTuple

from engine.editor.navmesh.walks.check import GivenWalks, WalkCheck
from engine.editor.navmesh.wording import Answer
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import StageItem
from engine.editor.viewport.ground import GroundModel
from engine.nav.components import CROWD, NAV_AGENT
from engine.ogt import edits
from engine.ogt.spelling import block, spell_point
from engine.project.open_file import OpenFile
from engine.project.session import Session

if TYPE_CHECKING:
    from engine.nav.walks.remedies import Change, Remedy

_MOST_OFFERED = 2
_SAME_JOURNEYS = "They are the ones that the remedy was tried on: draw others to be sure."


class Offer(NamedTuple):
    answer: Answer
    remedy: "Remedy | None" = None
    """With one, it is a button."""


class RemedyEditor:
    def __init__(self, session: Session) -> None:
        self._project, self._check = session.project, session.model(WalkCheck)
        self._ground, self._editor = session.model(GroundModel), session.model(StageEditor)

    @property
    def offers(self) -> list[Offer]:
        """For the chosen place, or else the best on the whole. Those that can be written here come first."""
        check = self._check
        if not (check.is_current and check.report and check.report.traps):
            return []
        if (found := check.remedies) is None:
            doing = "Each change is baked and walked before it is offered."
            return [Offer(Answer("Trying remedies…", "dim", doing))] if check.is_trying else []
        writable = found._replace(helpful=[it for it in found.helpful if not self._hindrance(it.change)])
        if trap := check.chosen:
            best = list(filter(None, [writable.for_trap(trap) or found.for_trap(trap)]))
        else:
            ranked = writable.helpful or found.helpful
            simpler = (each for each in ranked if each.change.size < ranked[0].change.size)
            best = [*ranked[:1], *simpler][:_MOST_OFFERED]
        nothing = (
            f"None of the {found.tried} changes that were tried helps without doing more harm elsewhere."
        )
        return [*map(self._offer, best)] or [Offer(Answer("No remedy was found", "dim", nothing))]

    def apply(self, remedy: "Remedy") -> None:
        """As one undo step. The check that follows walks the same journeys, so its counts can be compared."""
        change, file = remedy.change, self._ground.chosen.file
        if remedy.before is not self._check.report or not self._check.is_current or self._hindrance(change):
            return
        walkers = self._walkers()
        with self._project.step(_title(change)):
            for schema in (NAV_AGENT, CROWD):
                values = {name: value for name, value in change.agent.items() if name in schema.by_name}
                if values and (items := [it for it, parts in walkers.items() if schema.name in parts]):
                    self._editor.set_fields(items, schema, values)
            if file:
                _change_navmesh(file, change)
        self._check.walk(GivenWalks(remedy.after.course, remedy.after.journeys, False, _SAME_JOURNEYS))

    def _offer(self, remedy: "Remedy") -> Offer:
        from engine.nav.walks.remedies import journeys_meeting

        before, after, trap = remedy.before, remedy.after, self._check.chosen
        counts = {
            "Journeys that never arrive": (before.stopped, after.stopped),
            "Journeys with any fault": (before.troubled, after.troubled),
        }
        if trap:
            counts["At or near this place"] = journeys_meeting(trap, before), journeys_meeting(trap, after)
        message = "\n".join(f"{what}: {old:,} → {new:,}" for what, (old, new) in counts.items())
        hindrance = self._hindrance(remedy.change)
        is_shared = self._check.has_other_profiles and (remedy.change.navmesh or remedy.change.boxes)
        caveat = "It changes the other agents' meshes too, which were not walked." if is_shared else ""
        return Offer(
            Answer(_title(remedy.change), "text", message, hindrance or caveat), None if hindrance else remedy
        )

    def _hindrance(self, change: "Change") -> str:
        """Why a change cannot be written, if it cannot."""
        if (change.navmesh or change.boxes) and self._ground.chosen.file is None:
            return "This ground has no navmesh file to write that in."
        if change.agent and not (walkers := self._walkers()):
            return "No stage has an agent on this mesh, so set that in the game."
        if change.agent and (foreign := next((it for it in walkers if not self._editor.entry(it)), None)):
            return f"{foreign.name} comes from {self._editor.scene_of(foreign)}, so set that there."
        return ""

    def _walkers(self) -> dict[StageItem, set[str]]:
        """The entities whose settings were walked with, and the components of each."""
        from engine.sim.stage_walks import slides_on_mesh

        stage = self._ground.chosen.stage
        pairs = zip(self._editor.entities, stage.entities, strict=True) if stage else ()
        return {
            item: set(entity.components)
            for item, entity in pairs
            if self._ground.walks_here(entity) and slides_on_mesh(entity)
        }


def _title(change: "Change") -> str:
    return str(change).replace("`", "")


def _change_navmesh(file: OpenFile, change: "Change") -> None:
    def line(key: str, *numbers: float) -> str:
        return " ".join([key, *spell_point(*numbers, decimals=6)])

    for key, value in change.navmesh.items():
        file.edit("", edits.put(file.document.root, key, spell_point(value)))
    if boxes := [block("box", line("center", *it.center), line("size", *it.size)) for it in change.boxes]:
        file.edit("", edits.insert(file.document.root, "\n".join(boxes)))
