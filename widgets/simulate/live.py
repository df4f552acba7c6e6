"""Keeping a panel in step with a running simulation at little cost."""

from collections.abc import Callable

from psygnal import SignalInstance
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from engine.project.session import Session
from widgets.parts import follow

_REST_SECONDS = 0.08


def keep_fresh(
    view: QWidget, session: Session, refresh: Callable[[], object], *signals: SignalInstance
) -> None:
    """Refresh a view after any of the signals: only while it is seen, and about twelve times a second."""
    is_stale, rested = True, _REST_SECONDS

    def note() -> None:
        nonlocal is_stale
        is_stale = True
        session.wake()

    def beat(seconds: float) -> None:
        nonlocal is_stale, rested
        rested += seconds
        if is_stale and rested >= _REST_SECONDS and view.isVisible():
            is_stale, rested = False, 0
            refresh()

    for signal in signals:
        follow(view, signal, note)
    follow(view, session.frame, beat)
    _WakeOnShow(view, session)


class _WakeOnShow(QObject):
    def __init__(self, view: QWidget, session: Session) -> None:
        super().__init__(view)
        self._session = session
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Show:
            self._session.wake()
        return False
