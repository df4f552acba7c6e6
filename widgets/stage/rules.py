"""The stage's rules beside its timed steps."""

from PySide6.QtWidgets import QSplitter

from engine.project.session import Session
from widgets.stage.lines import RulesForm, StepsForm


class RulesPanel(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False)
        self.rules, self.steps = RulesForm(session), StepsForm(session)
        for form in (self.rules, self.steps):
            self.addWidget(form.scrolling())
        self.setSizes([1000, 1000])
