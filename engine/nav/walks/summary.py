"""A walk check as plain data for JSON."""

from collections.abc import Sequence
from typing import Any

from engine.nav.walks.check import Trap, WalkReport
from engine.nav.walks.link_suggestions import Suggestion
from engine.nav.walks.remedies import Remedies, Remedy


def summarise_walks(report: WalkReport, remedies: Remedies | None) -> dict[str, Any]:
    return _counts(report) | {
        "ms": report.milliseconds,
        "traps": [_trap(trap, remedies.fix(trap) if remedies else "") for trap in report.traps],
        "remedies": [_remedy(remedy) for remedy in remedies.helpful] if remedies else [],
    }


def summarise_suggestions(suggestions: Sequence[Suggestion]) -> list[dict[str, Any]]:
    return [
        {name: getattr(each.link, name) for name in ("id", "start", "end", "bidirectional")}
        | {"message": each.message, "text": each.text}
        for each in suggestions
    ]


def _counts(report: WalkReport) -> dict[str, Any]:
    tried = len(report.journeys)
    return {"tried": tried, "arrived": tried - report.stopped, "troubled": report.troubled}


def _trap(trap: Trap, fix: str) -> dict[str, Any]:
    start, goal, agent, name = trap.journey
    return {
        "kind": trap.kind,
        "point": trap.point,
        "count": len(trap.journeys),
        "stopped": trap.stopped,
        "message": trap.message,
        "fix": fix,
        "journey": {
            "start": start,
            "goal": goal,
            "speed": agent.speed,
            "name": name,
            "tick": trap.fault.tick + 1,
        },
    }


def _remedy(remedy: Remedy) -> dict[str, Any]:
    change = remedy.change
    boxes = [{"center": box.center, "size": box.size} for box in change.boxes]
    edits = {"navmesh": change.navmesh, "agent": change.agent, "boxes": boxes}
    return {"message": str(remedy), **edits, **_counts(remedy.after)}
