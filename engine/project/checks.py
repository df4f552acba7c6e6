"""Finding the problems of any file, without loading a kernel."""

from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.problems import Problem, Refused, Report
from engine.ogt.project_file import read_project
from engine.project.listing import is_ogt


class Checker:
    def __init__(self, assets: Assets) -> None:
        self._assets = assets

    def check(self, path: Path) -> list[Problem]:
        report = Report()
        try:
            if is_ogt(path):
                document = self._assets.document(path)
                report += document.problems
                if document.type == "project":
                    read_project(document, report)
        except Refused as refusal:
            report += refusal.problems
        return list(dict.fromkeys(report))
