"""How the graphs were left looking, kept for the next time that the project is opened."""

from dataclasses import dataclass, field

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
