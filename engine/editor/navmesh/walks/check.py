"""The walk check of the mesh in view. It runs once edits have paused, and gives way to the next."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from psygnal import Signal

from engine.editor.bindings import Binding, bind_values
from engine.editor.stage.chosen import ChosenStage
from engine.editor.viewport.ground import GroundModel
from engine.nav.navmesh_file import NavmeshFile
from engine.ogt.schema import Field, Kind
from engine.progress import Progress
from engine.project.jobs import GROUND_KERNELS
from engine.project.session import Session
from engine.sim.stage.description import Stage

if TYPE_CHECKING:
    from engine.nav.bake.baker import Bake
    from engine.nav.walks.check import Trap, WalkReport
    from engine.nav.walks.journeys import Course, Journey
    from engine.nav.walks.remedies import Remedies

QUIET_SECONDS = 0.6
WALKING, TRYING = "walk check", "remedies"

_SETTINGS = (
    Field("journeys", Kind.U32, 200, "How many to draw between joined points.", low=1, high=100_000),
    Field("seed", Kind.U32, 0, "Another seed draws other journeys."),
    Field("speed", Kind.F32, 0.0, "For all of them; with 0, each agent's own.", low=0, high=100, unit="m/s"),
)


@dataclass(frozen=True, eq=False)
class GivenWalks:
    """Journeys that are not drawn: a stuck agent's, or those that a remedy was tried on."""

    course: "Course"
    """Its obstacles and links count, on the present bake."""
    journeys: "Sequence[Journey]"
    draws_more: bool
    note: str


class WalkQuestion(NamedTuple):
    """All that a result depends on."""

    bake: "Bake"
    stage: Stage | None
    profile: str
    given: GivenWalks | None
    journeys: int
    seed: int
    speed: float


class WalkCheck:
    changed = Signal()
    chosen_changed = Signal()

    def __init__(self, session: Session) -> None:
        self.report: WalkReport | None = None
        self.answered: WalkQuestion | None = None
        """What `report` is of."""
        self.remedies: Remedies | None = None
        self.chosen: Trap | None = None
        self.wants_remedies = False
        """They cost ten checks or more, so they are tried only while someone is looking."""
        self._jobs, self._ground = session.jobs, session.model(GroundModel)
        self._stage, self._wake = session.model(ChosenStage), session.wake
        self._settings: dict[str, Any] = {field.name: field.default for field in _SETTINGS}
        self._settings |= (
            session.view_state.keep("walk check", dict[str, float], lambda: self._settings) or {}
        )
        self._given: GivenWalks | None = None
        self._asked: WalkQuestion | None = None
        self._has_asked_remedies, self._quiet = False, 0.0
        self._state: object = None
        session.frame.connect(self._advance)
        session.project.file_changed.connect(lambda: self.walk(None))
        self._ground.moved.connect(self._forget)
        self._ground.changed.connect(session.wake)

    @property
    def is_current(self) -> bool:
        return self.answered is not None and self.answered == self._question

    @property
    def has_other_profiles(self) -> bool:
        return len(self._ground.bakes) > 1

    @property
    def is_walking(self) -> bool:
        """Or about to."""
        ground, question = self._ground, self._question
        if question is None:
            return ground.loaded.navmesh is not None and (ground.is_working or self._stage.is_busy)
        return question != self._asked or self._jobs.is_busy(WALKING)

    @property
    def is_trying(self) -> bool:
        return self._jobs.is_busy(TRYING) or (self.wants_remedies and not self._has_asked_remedies)

    @property
    def was_cancelled(self) -> bool:
        if not self.is_current:
            return self._question is not None and not self.is_walking
        return bool(self.report and self.report.traps) and self.remedies is None and not self.is_trying

    @property
    def _question(self) -> WalkQuestion | None:
        """None while the mesh or the stage is behind its file."""
        ground, (count, seed, speed) = self._ground, (self._settings[field.name] for field in _SETTINGS)
        if ground.bake is None or ground.is_working or ground.is_stale or self._stage.is_busy:
            return None
        stage = ground.chosen.stage
        return WalkQuestion(ground.bake, stage, ground.profile, self._given, int(count), int(seed), speed)

    def bindings(self) -> list[Binding]:
        def write(name: str, value: float, gesture: Hashable) -> None:
            self._settings[name] = value
            self.walk(None)

        return bind_values(_SETTINGS, lambda: self._settings, write)

    def choose(self, trap: "Trap | None") -> None:
        self.chosen = trap
        self.chosen_changed.emit()
        self.changed.emit()

    def walk(self, given: GivenWalks | None) -> None:
        """Stop what is running, and after a pause go on with these journeys, or with drawn ones."""
        self._given, self._quiet = given, 0.0
        self._give_way()
        self._wake()

    def want_remedies(self, wanted: bool) -> None:
        self.wants_remedies = wanted
        self._wake()

    def resume(self) -> None:
        """Take up what the user cancelled."""
        self._asked = self._asked if self.is_current else None
        self._has_asked_remedies = self.remedies is not None
        self._wake()

    def investigate(self, stuck: "WalkReport") -> None:
        """Add the journey of an agent that stuck in a run, with the obstacles and links as they were then."""
        bakes = self._ground.bakes.items()
        self._ground.show_profile(next((name for name, it in bakes if it is stuck.course.bake), ""))
        note = f"The first is {stuck.journeys[0].name}, and obstacles are as they were when it stuck."
        self.walk(GivenWalks(stuck.course, stuck.journeys, True, note))

    def _give_way(self) -> None:
        if self._jobs.is_busy(WALKING):
            self._jobs.cancel(WALKING)
            self._asked = None
        if self._jobs.is_busy(TRYING):
            self._jobs.cancel(TRYING)
            self._has_asked_remedies = False

    def _forget(self) -> None:
        self.walk(None)
        self.report = self.answered = self.remedies = self._asked = None
        self.choose(None)

    def _advance(self, seconds: float) -> None:
        self._quiet += seconds
        if not self._ground.chosen.at_workbench:
            self._give_way()
        elif self._quiet >= QUIET_SECONDS and (question := self._question):
            self._start_what_is_due(question)
        if (state := (self.is_current, self.is_walking, self.is_trying)) != self._state:
            self._state = state
            self.changed.emit()

    def _start_what_is_due(self, question: WalkQuestion) -> None:
        start, report = partial(self._jobs.start, needs_kernels=GROUND_KERNELS), self.report
        if question != self._asked:
            self._give_way()
            self._asked, work = question, partial(_walk, question, self._ground.loaded.navmesh)
            start(WALKING, "Walking journeys", work, partial(self._take, question))
        elif report and self.is_current and self.wants_remedies and not self._has_asked_remedies:
            self._has_asked_remedies = True
            start(TRYING, "Trying remedies", partial(_try_remedies, report), self._take_remedies)

    def _take(self, question: WalkQuestion, report: "WalkReport") -> None:
        self._jobs.cancel(TRYING)
        self.answered, self.report, self.remedies = question, report, None
        self._has_asked_remedies = not report.traps
        is_of_a_stuck_agent = question.given is not None and question.given.draws_more
        self.choose(next((it for it in report.traps if is_of_a_stuck_agent and 0 in it.journeys), None))

    def _take_remedies(self, remedies: "Remedies") -> None:
        self.remedies = remedies
        self.changed.emit()


def _walk(question: WalkQuestion, navmesh: NavmeshFile | None, progress: Progress) -> "WalkReport":
    from engine.nav.walks.check import check_walks
    from engine.nav.walks.journeys import LEAST_SPEED, is_possible
    from engine.sim.stage_walks import plan_walks

    bake, stage, profile, given, count, seed, speed = question
    if given and not given.draws_more:
        return check_walks(replace(given.course, bake=bake), given.journeys, progress)
    course, journeys = plan_walks(
        bake,
        count,
        seed,
        stage=stage,
        navmesh=navmesh,
        profile=profile,
        speed=speed and max(speed, LEAST_SPEED),
    )
    if given:
        course = replace(given.course, bake=bake)
        journeys = [*given.journeys, *filter(partial(is_possible, course.query()), journeys)]
    return check_walks(course, journeys, progress)


def _try_remedies(report: "WalkReport", progress: Progress) -> "Remedies":
    from engine.nav.walks.remedies import find_remedies

    return find_remedies(report, progress)
