"""A key's name as layers know it, the same on every keyboard."""

import sys

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

_ROWS = {16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM"}
"""By the PC scan code of each row's first key."""
_SCAN_CODE_OFFSET = 0 if sys.platform == "win32" else 8
_PC_LETTERS = {
    first + place + _SCAN_CODE_OFFSET: letter
    for first, row in _ROWS.items()
    for place, letter in enumerate(row)
}
_MAC_LETTERS = dict(enumerate("ASDFHGZXCV BQWERYT")) | dict(
    zip((31, 32, 34, 35, 37, 38, 40, 45, 46), "OUIPLJKNM", strict=True)
)
_NOT_LATIN = range(0x250, Qt.Key.Key_Escape)
_NAMES = {"Del": "Delete", "Backspace": "Delete"}


def key_name(event: QKeyEvent) -> str:
    """Such as `W`, `Ctrl+D` or `Delete`. A letter of another script is named by its place on the keyboard."""
    if event.key() == Qt.Key.Key_Shift:
        return "Shift"
    combination = event.keyCombination()
    if event.key() in _NOT_LATIN:
        is_mac = sys.platform == "darwin"
        letter = (
            _MAC_LETTERS.get(event.nativeVirtualKey()) if is_mac else _PC_LETTERS.get(event.nativeScanCode())
        )
        combination = QKeyCombination(event.modifiers(), Qt.Key(ord(letter))) if letter else combination
    name = QKeySequence(combination).toString().removeprefix("Num+")
    return _NAMES.get(name, name)
