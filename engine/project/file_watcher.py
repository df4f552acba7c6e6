"""Takes in what other programs do to a project's files."""

from engine.project.session import Session

SURVEY = "survey"
"""The key of the one job that never stops coming."""
SURVEY_SECONDS = 1.0
"""The disk is polled, which also works on network drives and after an editor replaces a file."""


class FileWatcher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._waited = 0.0
        session.frame.connect(self._beat)

    def _beat(self, seconds: float) -> None:
        self._waited += seconds
        if self._waited >= SURVEY_SECONDS and not self._session.jobs.is_busy(SURVEY):
            self._waited = 0
            self.survey()

    def survey(self) -> None:
        project = self._session.project
        self._session.jobs.start(
            SURVEY, "", lambda _: project.survey_disk(), project.follow_disk, needs_kernels=False
        )
