"""How the graphs were left looking, kept for the next time that the project is opened."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.project.session import Session


@dataclass
class GraphViews:
    shows_heat: bool = False
    follows: bool = False
    cameras: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    """By `BehaviourModel.page`: the point at the top left, and the zoom. A page with none fits the panel."""
    folds: dict[str, list[tuple[int, ...]]] = field(default_factory=dict)
    """By file, the addresses of the collapsed nodes."""
    opened: dict[str, str] = field(default_factory=dict)
    """By file, the name of the state whose tree is shown."""


class ViewMemory:
    def __init__(self, session: Session) -> None:
        self.state: GraphViews = (
            session.view_state.keep("graphs", GraphViews, lambda: self.state) or GraphViews()
        )
        self._project = session.project
        session.project.moved.connect(self._follow_move, priority=1)

    def _follow_move(self, old: Path, new: Path) -> None:
        was, now = map(self._project.assets.name_of, (old, new))
        by_page: tuple[dict[str, Any], ...] = self.state.cameras, self.state.folds, self.state.opened
        for kept in by_page:
            for page in [page for page in kept if page.partition("|")[0] == was]:
                kept[now + page.removeprefix(was)] = kept.pop(page)
