"""Every colour, size, font and icon of the window. Widgets ask by role, when they paint."""

import json
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from psygnal import SignalInstance
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QIcon,
    QIconEngine,
    QPainter,
    QPalette,
    QPixmap,
    QPixmapCache,
)
from PySide6.QtWidgets import QApplication

import resources
from engine.view.colours import Role
from engine.view.drawing import SERIES

GAP = 8
RADIUS = 4
ROW_HEIGHT = 24
ICON_SIZE = 16
TEXT_PIXELS = 13
SMALL_TEXT_PIXELS = 11
TITLE_PIXELS = 15

NAMES = ("dark", "light")

_ROLES: dict[Role, tuple[str, str]] = {  # dark, light
    "window": ("#1b1d23", "#e4e7ec"),
    "panel": ("#23262e", "#f6f7f9"),
    "raised": ("#2d313b", "#ffffff"),
    "hover": ("#373c49", "#e6eaf1"),
    "sunken": ("#191b20", "#eaedf2"),  # behind graphs, plots and text
    "line": ("#3a3f4b", "#c9ced8"),
    "text": ("#dfe3ea", "#20242c"),
    "dim": ("#8d95a5", "#5f6878"),
    "faint": ("#5b6272", "#a2a9b6"),
    "accent": ("#5aa9ff", "#1770d6"),
    "on_accent": ("#0f1a27", "#ffffff"),
    "selected": ("#2c4461", "#cfe3fb"),
    "running": ("#f2b84b", "#b87800"),
    "success": ("#4fc98a", "#178a50"),
    "failure": ("#f0666b", "#cf3038"),
    "warning": ("#f2b84b", "#b87800"),
    "error": ("#f0666b", "#cf3038"),
    "blue": ("#5aa9ff", "#1770d6"),
    "teal": ("#45c8c8", "#0c8a8f"),
    "green": ("#4fc98a", "#178a50"),
    "yellow": ("#e8d35a", "#9a8400"),
    "orange": ("#f59a52", "#cc6210"),
    "red": ("#f0666b", "#cf3038"),
    "pink": ("#ee85c0", "#bf3c8a"),
    "purple": ("#ab8df5", "#7048d0"),
    "grey": ("#8d95a5", "#6d7686"),
    "white": ("#ffffff", "#ffffff"),
    "black": ("#000000", "#000000"),
    "sky": ("#262a34", "#eef2f8"),  # the 3D view's background, from the top
    "horizon": ("#17191e", "#d3d9e3"),  # to the bottom
    "level": ("#858b98", "#d0d3da"),
    "level_edge": ("#2a2d35", "#737b8a"),
    "navmesh": ("#3fa9f5", "#1e8fe6"),
    "axis_x": ("#f0666b", "#cf3038"),
    "axis_y": ("#7ed060", "#3d9420"),
    "axis_z": ("#5aa9ff", "#1770d6"),
}

changed = SignalInstance(())
"""The theme was switched. Widgets repaint by themselves; only those that keep colours need this."""

_current = NAMES[0]


def name() -> str:
    return _current


def colour(role: Role, alpha: float = 1.0) -> QColor:
    chosen = QColor(_ROLES[role][NAMES.index(_current)])
    chosen.setAlphaF(alpha)
    return chosen


def blend(under: Role, over: Role, share: float) -> QColor:
    """An opaque colour, `share` of the way from one role to another."""
    return QColor(_blend(_current, under, over, share))


@lru_cache(maxsize=1024)
def _blend(theme: str, under: Role, over: Role, share: float) -> QColor:
    ends = [(c.redF(), c.greenF(), c.blueF()) for c in (colour(under), colour(over))]
    return QColor.fromRgbF(*(a + (b - a) * share for a, b in zip(*ends, strict=True)))


def hue(index: int) -> Role:
    """The role for one of a series, such as a state or an island."""
    return SERIES[index % len(SERIES)]


@cache
def font(pixels: int = TEXT_PIXELS, *, bold: bool = False, mono: bool = False) -> QFont:
    """Shared, so copy it before changing it."""
    chosen = QFontDatabase.systemFont(
        QFontDatabase.SystemFont.FixedFont if mono else QFontDatabase.SystemFont.GeneralFont
    )
    chosen.setFamilies(["DejaVu Sans Mono" if mono else "Inter", chosen.family()])
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen


@cache
def icon(glyph: str, role: Role = "text") -> QIcon:
    """A Material Design icon, such as `play` or `mdi6.play`, that follows the theme."""
    return QIcon(_ThemedIcon(glyph, role))


def apply(theme: str) -> None:
    """Dress the whole application."""
    global _current
    _current = theme if theme in NAMES else NAMES[0]
    QApplication.setStyle("Fusion")
    QApplication.setFont(font())
    QApplication.setPalette(_palette())
    sheet = Template((resources.FOLDER / "style.qss").read_text(encoding="utf-8"))
    values: dict[str, str] = {role: colour(role).name() for role in _ROLES}
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setStyleSheet(sheet.substitute(values, radius=RADIUS, folder=resources.FOLDER.as_posix()))
    changed.emit()


def _palette() -> QPalette:
    part = QPalette.ColorRole
    parts: dict[Role, tuple[QPalette.ColorRole, ...]] = {
        "panel": (part.Window, part.Base),
        "raised": (part.Button, part.AlternateBase, part.ToolTipBase, part.Light, part.Midlight),
        "line": (part.Mid, part.Dark),
        "text": (part.WindowText, part.Text, part.ButtonText, part.ToolTipText, part.HighlightedText),
        "dim": (part.PlaceholderText,),
        "selected": (part.Highlight,),
        "accent": (part.Link, part.Accent),
    }
    palette = QPalette()
    for role, users in parts.items():
        for user in users:
            palette.setColor(user, colour(role))
    for user in parts["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, user, colour("faint"))
    return palette


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    """Its family, and each glyph's code. QtAwesome ships the font, but is slow to import."""
    fonts = Path(str(distribution("qtawesome").locate_file("qtawesome/fonts")))
    loaded = QFontDatabase.addApplicationFont(str(next(fonts.glob("materialdesignicons6-*.ttf"))))
    codes = json.loads(next(fonts.glob("materialdesignicons6-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(loaded)[0], codes


def lettering(glyph: str, pixels: int) -> tuple[QFont, str]:
    """The font and the character that draw an icon."""
    family, codes = _icon_font()
    glyphs = QFont(family)
    glyphs.setPixelSize(pixels)
    glyphs.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    glyphs.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return glyphs, chr(int(codes[glyph.removeprefix("mdi6.")], 16))


class _ThemedIcon(QIconEngine):
    def __init__(self, glyph: str, role: Role) -> None:
        super().__init__()
        self._glyph, self._role = glyph, role

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._glyph, self._role)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        role = "faint" if mode is QIcon.Mode.Disabled else self._role
        glyphs, character = lettering(self._glyph, max(min(rect.width(), rect.height()), 1))
        painter.save()
        painter.setFont(glyphs)
        painter.setPen(colour(role))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, character)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        key, pixmap = f"{self._glyph} {self._role} {name()} {mode} {size.toTuple()}", QPixmap()
        if not QPixmapCache.find(key, pixmap):
            pixmap = QPixmap(size.expandedTo(QSize(1, 1)))
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                self.paint(painter, QRect(QPoint(), size), mode, state)
            QPixmapCache.insert(key, pixmap)
        return pixmap
