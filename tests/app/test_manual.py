"""The manual's links lead somewhere, and its examples work. The API and stages test their own."""

import json
import re
import shlex
from pathlib import Path

import pytest

from app.cli import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def examples(language, start):
    return [
        pytest.param(text, id=page.stem)
        for page in PAGES
        for found, text in FENCE.findall(page.read_text(encoding="utf-8"))
        if found == language and re.match(start, text)
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


@pytest.mark.parametrize("example", examples("sh", "playbench "))
def test_commands_succeed_in_the_demo(example, demo, monkeypatch, playbench):
    monkeypatch.chdir(demo)
    for line in example.splitlines():
        assert playbench(*shlex.split(line, comments=True)[1:]).code == 0, line


@pytest.mark.parametrize("example", examples("text", "type (?!stage)"))
def test_files_lack_nothing_but_the_assets_that_they_name(example, tmp_path, playbench):
    path = tmp_path / "example.ogt"
    path.write_text(example, encoding="utf-8")
    problems = json.loads(playbench("check", path, "--json").out)["problems"]
    assert [problem for problem in problems if problem["code"] != "missing-file"] == []


def test_the_start_script_opens_no_window_for_any_command():
    passed_on = re.search(r"^ *(check \|.*)\)$", (ROOT / "scripts/run").read_text(), re.MULTILINE)
    assert set(COMMANDS) <= set(passed_on[1].split(" | "))
