"""Lists and labels that suit a narrow panel."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QListWidget, QTreeWidget

from widgets import theme
from widgets.parts import describe


def flat_list(name: str, view: QTreeWidget, columns: int) -> QTreeWidget:
    """Set a tree up as rows of columns, of which the first takes the spare width."""
    view.setAccessibleName(name)
    view.setColumnCount(columns)
    view.setHeaderHidden(True)
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setIconSize(QSize(theme.ICON_SIZE, theme.ICON_SIZE))
    view.header().setStretchLastSection(False)
    view.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return view


def message_list(name: str, help_text: str = "") -> QListWidget:
    """Sentences that wrap, each with an icon."""
    view = QListWidget()
    view.setWordWrap(True)
    view.setIconSize(QSize(theme.ICON_SIZE, theme.ICON_SIZE))
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setMinimumHeight(theme.ROW_HEIGHT)
    describe(view, name, help_text)
    return view
