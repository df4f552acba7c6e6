"""Jumps and drops that would join the mesh's islands, for the designer to accept."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from psygnal import Signal

from engine.editor.navmesh.markup import MarkupEditor
from engine.editor.navmesh.wording import count
from engine.editor.viewport.ground import GroundModel
from engine.progress import Progress
from engine.project.jobs import GROUND_KERNELS
from engine.project.session import Session

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.walks.link_suggestions import Suggestion


class LinkSuggestions:
    """It looks only while its panel is open."""

    changed = Signal()
    chosen_changed = Signal()

    def __init__(self, session: Session) -> None:
        self.all: list[Suggestion] = []
        self.chosen: list[Suggestion] = []
        self._jobs, self._ground = session.jobs, session.model(GroundModel)
        self._editor = session.model(MarkupEditor)
        self._is_wanted = False
        self._asked: Bake | None = None
        self._answered: Bake | None = None
        self._ground.changed.connect(self._look)

    @property
    def is_current(self) -> bool:
        return self._answered is self._asked

    @property
    def summary(self) -> str:
        if self._asked is None:
            return (
                "Once a navmesh file is baked, jumps and drops that would join its islands are listed here."
            )
        if not self.is_current:
            return "Looking for jumps and drops…"
        if self.all:
            return f"{count(len(self.all), 'link')} would join islands."
        from engine.nav.walks.link_suggestions import DEEPEST_DROP, LONGEST_JUMP

        return f"No jump of up to {LONGEST_JUMP:g} m or drop of up to {DEEPEST_DROP:g} m joins more islands."

    def set_wanted(self, is_wanted: bool) -> None:
        self._is_wanted = is_wanted
        self._look()

    def choose(self, chosen: "Sequence[Suggestion]") -> None:
        self.chosen = list(chosen)
        self.chosen_changed.emit()

    def accept(self, accepted: "Sequence[Suggestion]") -> None:
        """As one undo step."""
        self._editor.add_links([each.link for each in accepted])
        self._take(self._answered, [each for each in self.all if each not in accepted])

    def _look(self) -> None:
        bake = self._ground.bake if self._is_wanted and self._ground.chosen.file else None
        if bake is self._asked:
            return
        self._asked = bake
        if bake:
            work, done = partial(_suggest, bake), partial(self._take, bake)
            self._jobs.start(self, "", work, done, needs_kernels=GROUND_KERNELS)
            self.changed.emit()
        else:
            self._jobs.cancel(self)
            self._take(None, [])

    def _take(self, bake: "Bake | None", found: "list[Suggestion]") -> None:
        self._answered, self.all, self.chosen = bake, found, []
        self.changed.emit()


def _suggest(bake: "Bake", progress: Progress) -> "list[Suggestion]":
    from engine.nav.walks.link_suggestions import suggest_links

    return suggest_links(bake, progress)
