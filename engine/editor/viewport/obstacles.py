"""Which obstacles and links a run has closed. The run writes it and the ground reads it."""

from collections.abc import Mapping

from psygnal import Signal

from engine.project.session import Session


class ObstacleStates:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.closed: dict[str, bool] = {}
        """By name, at the tick under the cursor. Empty while nothing runs."""
        self.links: Mapping[int, bool] = {}
        """By id, whether each is open."""

    def show(self, closed: dict[str, bool], links: Mapping[int, bool]) -> None:
        if (closed, links) != (self.closed, self.links):
            self.closed, self.links = closed, links
            self.changed.emit()
