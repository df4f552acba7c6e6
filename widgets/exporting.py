"""Asking where an export goes, and writing pictures."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImageWriter, QPixmap
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.ogt.outputs import OutputKind, write_output
from engine.ogt.problems import Refused

PNG = OutputKind("a PNG picture", rb"\x89PNG")
SVG = OutputKind("an exported SVG picture", rb"<\?xml.*Generated with Qt")

_MAGIC_BYTES = 2
_Button = QMessageBox.StandardButton


def ask_where_to_export(
    parent: QWidget, title: str, offered: Path, formats: Mapping[str, str]
) -> Path | None:
    """`formats` names each suffix. A name typed without one gets it before the question to replace."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
    option = QFileDialog.Option.DontConfirmOverwrite
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(offered), ";;".join(filters), "", option)
    if not name:
        return None
    path = Path(name if Path(name).suffix.lower() in formats else name + filters.get(chosen, offered.suffix))
    return path if not path.exists() or _may_replace(parent, title, path) else None


def _may_replace(parent: QWidget, title: str, path: Path) -> bool:
    text = f"{path.name} is already there. Replace it?"
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, _Button.Yes | _Button.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(_Button.Cancel)
    return box.exec() == _Button.Yes


def save_picture(picture: QPixmap, path: Path) -> None:
    """In the format that the suffix names. Raises `Refused`."""
    buffer = QBuffer()
    if not QImageWriter(buffer, path.suffix.lower().lstrip(".").encode()).write(picture.toImage()):
        raise Refused.file(path, "unknown-format", "The picture was not saved.", "End its name in .png.")
    content = bytes(buffer.data().data())
    write_output(path, content, OutputKind("a picture of that format", re.escape(content[:_MAGIC_BYTES])))
