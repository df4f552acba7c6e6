"""What can be tried here of other systems' paths, code pages, graphics and keyboards."""

import os
import subprocess
import sys
from pathlib import PureWindowsPath

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from engine.ogt.assets import Assets
from widgets.key_names import key_name


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="latin-1")


def test_a_name_that_the_code_page_lacks_is_printed_with_escapes(demo):
    (demo / "assets" / "敵.ogt").write_text("type behaviour\nversion 1\n---\ntree {\n  wiat 1\n}\n")
    done = python("main.py", "check", str(demo / "assets" / "敵.ogt"), PYTHONIOENCODING="cp1252")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "\\u6575.ogt:5" in done.stdout + done.stderr


@pytest.mark.parametrize(("path", "name"), [("C:/game/art/a.glb", "../art/a.glb"), ("D:/a.glb", "D:/a.glb")])
def test_a_file_on_another_drive_has_a_name(path, name):
    assets = Assets(PureWindowsPath("C:/game"), PureWindowsPath("C:/game/assets"))
    assert assets.name_of(PureWindowsPath(path)) == name


def test_the_default_surface_format_is_the_views(display):
    code = """
from app.launch import make_application
from PySide6.QtGui import QSurfaceFormat
make_application()
print(QSurfaceFormat.defaultFormat().version(), QSurfaceFormat.defaultFormat().profile().name)
"""
    assert python("-c", code).stdout == "(3, 3) CoreProfile\n"


@pytest.mark.skipif(sys.platform != "linux", reason="the scan codes are X11's")
@pytest.mark.parametrize(
    ("key", "scan_code", "modifier", "name"),
    [
        (ord("Ц"), 25, Qt.KeyboardModifier.NoModifier, "W"),
        (ord("В"), 40, Qt.KeyboardModifier.ControlModifier, "Ctrl+D"),
        (ord("Z"), 25, Qt.KeyboardModifier.NoModifier, "Z"),
        (Qt.Key.Key_Backspace, 22, Qt.KeyboardModifier.NoModifier, "Delete"),
    ],
)
def test_keys_have_their_names_in_any_layout(qapp, key, scan_code, modifier, name):
    assert key_name(QKeyEvent(QEvent.Type.KeyPress, key, modifier, scan_code, 0, 0)) == name
