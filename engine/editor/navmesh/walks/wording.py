"""What the window says of a walk check."""

from pathlib import PurePath
from typing import TYPE_CHECKING

from engine.editor.navmesh.walks.check import WalkCheck
from engine.editor.navmesh.wording import Answer, count
from engine.view.colours import Role

if TYPE_CHECKING:
    from engine.nav.walks.check import Trap

_TITLES = {
    "wedge": "Wedges",
    "creep": "Creeps",
    "pace": "Paces",
    "turn-back": "Turns back",
    "overshoot": "Overshoots",
    "cross-wall": "Crosses a wall",
    "sink": "Sinks",
    "strand": "Loses its way",
}
_PURPOSE = "After each bake of a navmesh, agents walk many journeys on it, to find where they will stick."


def title_of(trap: "Trap") -> str:
    return _TITLES[trap.kind]


def role_of(trap: "Trap") -> Role:
    return "failure" if trap.stopped else "warning"


def headline(check: WalkCheck) -> Answer:
    if (report := check.report) is None:
        return Answer("Walking…" if check.is_walking else "Not checked", "dim", _PURPOSE)
    tried = count(len(report.journeys), "journey")
    if not report.journeys:
        found = Answer("Nothing to walk", "dim", "No path joins any two points.")
    elif not report.traps:
        found = Answer(f"No fault in {tried}", "success", "Every agent arrived.")
    else:
        title = f"{count(len(report.traps), 'place')} where agents go wrong"
        message = f"Of {tried}, {report.troubled:,} met a fault and {report.stopped:,} never arrived."
        found = Answer(title, role_of(report.traps[0]), message)
    if check.is_current:
        return found
    return Answer(
        "Out of date: walking again…" if check.is_walking else "Out of date", "dim", f"It was: {found.title}."
    )


def coverage(check: WalkCheck) -> str:
    """What was walked, and what was not."""
    report, question = check.report, check.answered
    if not (report and question and report.journeys):
        return ""
    own, given = sum(bool(each.name) for each in report.journeys), question.given
    speeds = sorted({each.agent.speed for each in report.journeys})
    pace = " to ".join(f"{speed:.3g}" for speed in dict.fromkeys((speeds[0], speeds[-1])))
    stage = f" and {own:,} from {PurePath(question.stage.file).name}" if question.stage else ""
    profile = f"`{question.profile}`" if question.profile else "the default agent"
    who = f", on the mesh of {profile} alone" if check.has_other_profiles else ""
    walked = f"{len(report.journeys) - own:,} drawn{stage}, at {pace} m/s{who}."
    left_out = "Each walks alone, and only where a path leads."
    start = "Obstacles and links are as at the start." if question.stage and not given else ""
    return " ".join(filter(None, (walked, given.note if given else "", left_out, start)))
