"""Which obstacles a run has closed. The run writes it and the ground reads it, so neither needs the other."""

from psygnal import Signal

from engine.project.session import Session


class ObstacleStates:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.closed: dict[str, bool] = {}
        """By name, at the tick under the cursor. Empty while nothing runs."""

    def show(self, closed: dict[str, bool]) -> None:
        if closed != self.closed:
            self.closed = closed
            self.changed.emit()
