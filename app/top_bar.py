"""The strip under the menus: workspaces, and what each of them keeps in view."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QToolButton

from app.workspace import Host, Workspace
from engine.view.ids import WorkspaceId
from widgets import theme
from widgets.attach.button import AttachButton
from widgets.parts import STRETCH, describe, icon_button, row


class TopBar(QFrame):
    def __init__(self, host: Host, workspaces: Sequence[Workspace]) -> None:
        super().__init__()
        self.setObjectName("topBar")
        self.tabs: dict[WorkspaceId, QToolButton] = {}
        for number, workspace in enumerate(workspaces, 1):
            tab = icon_button(workspace.icon, workspace.title, partial(host.show_workspace, workspace.id))
            describe(tab, workspace.title, f"Ctrl+{number}")
            tab.setObjectName("workspaceTab")
            tab.setText(workspace.title)
            tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            self.tabs[workspace.id] = tab
        layout = row(*self.tabs.values(), gap=2)
        for workspace in workspaces:
            if workspace.top_bar:
                layout.addLayout(row(STRETCH, workspace.top_bar(host.session)), 1)
        layout.addWidget(AttachButton(host.session))
        layout.setContentsMargins(theme.GAP, 2, theme.GAP, theme.GAP - 2)
        self.setLayout(layout)
