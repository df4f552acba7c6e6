"""Exporting the mix on the desk, and bringing a scene's mix to the desk."""

from contextlib import suppress
from pathlib import Path

from psygnal import Signal

from engine.audio.mix.export.findings import Finding
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.scenes.exporting import Export, plan_export, usual_scene
from engine.editor.mix.scenes.importing import holds_a_mix, mix_text
from engine.editor.mix.scenes.receipts import keep_receipt, read_receipts
from engine.editor.stage.chosen import ChosenStage
from engine.ogt.problems import Problem, Refused, Report, Severity
from engine.project.session import Session

_OF_FINDINGS = ("approximate", "left-out")


class SceneExport:
    """`plan` is what `write` would do now. After a change it is worked out when next asked for."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(MixEditor)
        self._stage = session.model(ChosenStage)
        self._scenes: dict[Path, Path] = {}
        self.with_stage, self.discard_edits = True, False
        self._plan: Export | Refused | None = None
        for signal in (self._editor.changed, self._stage.changed, session.project.file_changed):
            signal.connect(self.outdate)

    @property
    def scene(self) -> Path | None:
        mix = self._editor.path
        return mix and (self._scenes.get(mix) or usual_scene(mix, self._session.project.assets))

    @property
    def plan(self) -> Export | None:
        if self._plan is None and self._editor.path and (scene := self.scene):
            stage, assets = self._stage.stage if self.with_stage else None, self._session.project.assets
            try:
                self._plan = plan_export(
                    self._editor.path, stage, scene, assets, discard_edits=self.discard_edits
                )
            except Refused as refusal:
                self._plan = refusal
        return self._plan if isinstance(self._plan, Export) else None

    @property
    def findings(self) -> list[Finding]:
        return self.plan.findings if self.plan else []

    @property
    def problems(self) -> list[Problem]:
        """Why it cannot be written, or else what to know beside the findings."""
        if plan := self.plan:
            return [problem for problem in plan.problems if problem.code not in _OF_FINDINGS]
        return list(self._plan.problems) if isinstance(self._plan, Refused) else []

    @property
    def has_hand_edits(self) -> bool:
        return self.discard_edits or any(problem.code == "hand-edit" for problem in self.problems)

    def choose_scene(self, path: Path) -> None:
        if self._editor.path:
            self._scenes[self._editor.path], self.discard_edits = path, False
            self.outdate()

    def set_options(self, *, with_stage: bool, discard_edits: bool) -> None:
        self.with_stage, self.discard_edits = with_stage, discard_edits
        self.outdate()

    def outdate(self) -> None:
        self._plan = None
        self.changed.emit()

    def write(self) -> bool:
        """Returns whether it was done."""
        project, plan, is_done = self._session.project, self.plan, False
        with self._session.complaining():
            if plan:
                unsaved = [file for file in project.modified if file.saved_text is None]
                project.save(file for file in unsaved if project.kind(file.path) in ("import", "sfx"))
                plan.write()
                project.follow_disk(project.survey_disk())
                names = ", ".join(path.name for path in plan.files)
                self._session.notify(f"Wrote {names}." if names else f"{plan.scene.name} is up to date.")
                is_done = True
        self.discard_edits = False
        self.outdate()
        return is_done


class SceneMixes:
    """The scenes that hold a mix."""

    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(MixEditor)
        session.opened.connect(self._follow_opened)

    @property
    def paths(self) -> list[Path]:
        found = []
        for path in self._session.project.files("scene"):
            with suppress(OSError):  # it is listed under Problems
                found += [path] * holds_a_mix(path.read_text("utf-8", "replace"))
        return found

    def open(self, scene: Path) -> None:
        """Its mix comes to the desk: the one that it was exported from, or else a new one made of it."""
        project, report = self._session.project, Report()
        with self._session.complaining():
            if mix := self._mix_of(scene):
                self._editor.choose(mix)
                return
            document = project.assets.document(scene)
            document.problems.refuse_errors()
            text = mix_text(document, project.assets, report)
            with project.step(f"Open the mix of {scene.name}"):
                mix = project.create(project.assets.own_folder / f"{scene.stem}.ogt", text).path
                receipt = plan_export(mix, None, scene, project.assets).receipt
                before = read_receipts(project.assets).get(scene)
                keep_receipt(project.assets, scene, receipt._replace(code=before.code if before else ""))
            self._editor.choose(mix)
            self._session.problems.publish((self, scene), report)
            doubts = " Problems lists what did not carry over." * bool(report)
            self._session.notify(
                f"Made {mix.name} from {scene.name}, whose sources and zones stay there. "
                f"Export writes your changes back.{doubts}",
                Severity.WARNING if report else None,
            )

    def _mix_of(self, scene: Path) -> Path | None:
        receipt = read_receipts(self._session.project.assets).get(scene)
        return receipt.mix if receipt and receipt.mix in self._session.project.files("mix") else None

    def _follow_opened(self, path: Path) -> None:
        with self._session.complaining():
            if self._session.project.kind(path) == "scene" and (mix := self._mix_of(path)):
                self._editor.choose(mix)
