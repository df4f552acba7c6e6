"""Kills the window while it edits and saves, and counts damaged files. Needs a display."""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from engine.ogt.spelling import new_file
from engine.project.project import Project
from engine.project.recovery import Recovery
from engine.project.starters import new_project

SAVED, NEVER_SAVED = "saved.ogt", "never-saved.ogt"
LINES = 2_000


def version(number: int) -> str:
    """Every line names its version, so a torn or mixed file cannot pass for one."""
    return new_file("strings", *[f"# version {number}"] * LINES)


def is_whole(text: str) -> bool:
    named = re.search(r"# version (\d+)", text)
    return bool(named and text == version(int(named[1])))


def edit_until_killed(folder: Path) -> None:
    from PySide6.QtCore import QTimer

    from app.launch import Launcher, make_application

    application = make_application()
    launcher = Launcher(application)
    project = launcher.open(folder, "behaviour").session.project
    saved, never_saved = project.open(folder / SAVED), project.open(folder / NEVER_SAVED)
    numbers = count(1)

    def edit() -> None:
        number = next(numbers)
        for file in (saved, never_saved):
            file.set_text("Edit", version(number))
        for _ in range(20):  # so that many kills land inside a save
            saved.save()
        if number == 2:
            print("editing", flush=True)

    timer = QTimer(interval=0)
    timer.timeout.connect(edit)
    timer.start()
    application.exec()


def main(kills: int = 100, victim: Annotated[Path | None, typer.Option(hidden=True)] = None) -> None:
    if victim:
        return edit_until_killed(victim)
    chance = random.Random(1)
    damaged = mid_save = offered = 0
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=f"{home}/config", XDG_STATE_HOME=f"{home}/state")
        folder = new_project(Path(home, "project"))
        for name in (SAVED, NEVER_SAVED):
            (folder / name).write_text(version(0))
        for _ in range(kills):
            command = [sys.executable, "-m", "benchmarks.kills", "--victim", str(folder)]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as window:
                assert window.stdout and window.stdout.readline()
                time.sleep(chance.uniform(0.4, 0.7))
                window.kill()
            damaged += not all(is_whole((folder / name).read_text()) for name in (SAVED, NEVER_SAVED))
            mid_save += any(folder.glob(".*.saving"))
            recovery = Recovery(Project(folder))
            offered += is_whole(recovery.lost_edits().get(folder / NEVER_SAVED, ""))
            recovery.discard()
    print(f"{kills} kills, {mid_save} inside a save: {damaged} damaged a file, {offered} offered edits back")
    raise typer.Exit(1 if damaged else 0)


if __name__ == "__main__":
    typer.run(main)
