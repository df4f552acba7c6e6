"""Find any action or file by typing part of its name."""

from functools import partial

from PySide6.QtCore import QPoint

from app.workspace import Host, WindowAction
from widgets import theme
from widgets.forms.search import Choice, SearchPopup, by_title

_WIDTH, _ROWS, _DROP = 560, 14, 56


def show_palette(host: Host) -> None:
    session, window = host.session, host.window()
    actions = [_choice(host, action) for action in host.all_actions() if action.enabled(session)]
    name_of, page = session.project.assets.name_of, theme.icon("file-outline", "dim")
    files = [
        Choice(
            name_of(path).removeprefix("../"), partial(session.open, path), session.project.kind(path), page
        )
        for path in session.project.files()
    ]
    popup = SearchPopup(
        window, "Type a command or a file", by_title(actions + files), width=_WIDTH, rows=_ROWS
    )
    popup.open_at(window.mapToGlobal(QPoint((window.width() - _WIDTH) // 2, _DROP)))


def _choice(host: Host, action: WindowAction) -> Choice:
    def run() -> None:
        with host.session.complaining():
            action.run(host)

    title = f"{action.menu.rpartition('/')[2]}: {action.title}".removeprefix(": ")
    icon = theme.icon(action.icon) if action.icon else theme.icon("circle-small", "faint")
    return Choice(title, run, action.shortcut.partition("; ")[0], icon)
