"""Keeps the journal of unsaved edits up to date."""

from engine.project.recovery import Recovery
from engine.project.session import Session
from engine.project.user_data import empty_old_trash

AUTOSAVE_SECONDS = 0.25
"""The most editing that a crash can lose."""
VIEW_STATE_SECONDS = 5.0


class Autosave:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.recovery = Recovery(session.project)
        empty_old_trash(session.project.folder)
        self._waited = self._view_waited = 0.0
        session.housekeeping.connect(self._beat)
        session.closing.connect(self.recovery.close)

    def _beat(self, seconds: float) -> None:
        self._waited += seconds
        if self._waited >= AUTOSAVE_SECONDS:
            self._waited = 0
            with self._session.complaining():
                self.recovery.keep()
            self._session.preferences.flush()
        self._view_waited += seconds
        if self._view_waited >= VIEW_STATE_SECONDS:
            self._view_waited = 0
            self._session.view_state.flush()
