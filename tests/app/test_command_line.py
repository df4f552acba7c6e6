import json
import os
import subprocess
import sys
from pathlib import Path

from PIL import Image

MAIN = Path(__file__).parents[2] / "main.py"


def test_the_demo_is_clean_even_on_its_mesh(playbench, demo):
    code, printed, _ = playbench("check", demo, "--bake", "--json")
    assert (code, json.loads(printed)["problems"]) == (0, [])


def test_check_names_each_fault_and_only_bake_finds_a_route_off_the_mesh(playbench, demo):
    guard = demo / "assets/ai/guard.ogt"
    guard.write_text(guard.read_text().replace("point -9 0 -5", "point -90 0 -5"))
    assert json.loads(playbench("check", guard, "--json")[1])["problems"] == []
    code, printed, _ = playbench("check", guard, "--bake", "--json")
    assert (code, [(p["line"], p["severity"]) for p in json.loads(printed)["problems"]]) == (
        0,
        [(7, "warning")],
    )
    guard.write_text(guard.read_text().replace("wait 1", "wait 1s"))
    code, printed, _ = playbench("check", guard)
    assert (code, "guard.ogt:18:12: error" in printed) == (1, True)


def test_wrong_usage_exits_with_2(playbench):
    assert playbench("check", "no-such-file")[0] == 2


def test_check_loads_neither_qt_nor_numba(demo):
    command = [sys.executable, "-X", "importtime", MAIN, "check", demo]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "engine.ai.lint" in imported
    assert "llvmlite" not in imported
    assert "PySide6" not in imported


def test_doctor_passes_without_a_display():
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    printed = subprocess.run(
        [sys.executable, MAIN, "doctor", "--json"], capture_output=True, env=bare, check=True
    )
    report = json.loads(printed.stdout)
    assert report["gl"] is None
    assert len(report["checks"]) > 5
    assert all(check["ok"] for check in report["checks"])


def test_a_first_start_opens_a_copy_of_the_demo(display, tmp_path, private_home):
    picture = tmp_path / "window.png"
    subprocess.run([sys.executable, MAIN, "--ticks", "30", "--screenshot", picture], check=True)
    assert len(Image.open(picture).getcolors(1 << 24)) > 1000
    assert next(private_home.rglob("project.ogt")).parent.name == "The Keep"
