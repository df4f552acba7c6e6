"""A model on its way into a level, while the user chooses where it goes and how large it is."""

from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from psygnal import Signal

from engine.editor.bindings import Binding, bind_text, bind_values
from engine.editor.navmesh.level_import import Destination, import_into_level
from engine.editor.navmesh.model_lines import ModelLine
from engine.editor.navmesh.wording import count
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.layers.level import LevelLayer
from engine.level.fit import LEAST_SCALE, MOST_SCALE, Fit, UpAxis, size_in_words, size_of
from engine.nav.settings import BakeSettings
from engine.ogt.problems import Refused, Severity
from engine.ogt.schema import Field, Kind
from engine.progress import Progress
from engine.project.jobs import GROUND_KERNELS
from engine.project.model_import import IncomingModel, add_model, read_model, warnings_in
from engine.project.session import Session

if TYPE_CHECKING:
    from engine.nav.bake.fitting import TriedFit

NEW_LEVEL, NO_LEVEL, NOTHING = "A new level", "None: only copy it", "Nothing: add it"

_AXES = tuple(UpAxis)
_FIT_FIELDS = (
    Field("scale", Kind.F32, 1.0, "Metres to one of the model's units.", low=LEAST_SCALE, high=MOST_SCALE),
    Field("up", Kind.ENUM, 0, "The model's axis that points up.", choices=tuple(map(str.upper, _AXES))),
    Field("turn", Kind.F32, 0.0, "About the vertical, anticlockwise.", low=-360, high=360, unit="°"),
)
_KEEP = Field("keepPlacing", Kind.BOOL, True, "Keep the scale and turn of the model that it replaces.")


class ImportDraft:
    """Nothing is written until `finish`."""

    changed = Signal()

    def __init__(self, session: Session, source: Path) -> None:
        self.source, self.fit = source, Fit()
        self.model: IncomingModel | None = None
        self.fault = ""
        self.tried: TriedFit | None = None
        self.level, self.replaced, self.keeps_placing = NEW_LEVEL, NOTHING, True
        self._session, self._project = session, session.project
        assets, ground = self._project.assets, session.model(GroundModel)
        self._levels = {assets.name_of(path): path for path in self._project.files("navmesh")}
        self._settings = ground.settings or BakeSettings()
        if ground.chosen.file and ground.chosen.at_workbench:
            self.choose_level(assets.name_of(ground.chosen.file.path))
        session.jobs.start(
            self,
            "Reading the model",
            lambda _: read_model(source),
            self._take,
            self._fail,
            needs_kernels=False,
        )

    @property
    def lines(self) -> dict[str, ModelLine]:
        """The models of the chosen level, by what the user is offered."""
        path = self._levels.get(self.level)
        lines = ModelLine.all(self._project, self._project.open(path)) if path else []
        return {f"{line.entry.name} (line {line.entry.place.line})": line for line in lines}

    @property
    def is_fitted(self) -> bool:
        """Whether `fit` counts."""
        return self.level != NO_LEVEL and (self.replaced == NOTHING or not self.keeps_placing)

    @property
    def summary(self) -> str:
        if self.model is None:
            return "" if self.fault else "Reading…"
        mesh, line = self.model.mesh, self.lines.get(self.replaced)
        if self.is_fitted or line:
            mesh = mesh.transformed(line.matrix if line and not self.is_fitted else self.fit.matrix)
        return f"{size_in_words(size_of(mesh))}. {count(len(mesh), 'triangle')}."

    @property
    def warnings(self) -> str:
        found = warnings_in(self._project, self.model) if self.model else []
        return "\n".join(f"{each.message} {each.fix}" for each in found[:4])

    @property
    def suggestion(self) -> "TriedFit | None":
        """Until the user has changed all that it would, to its values or to their own."""
        offered = zip(self.tried.fit[:2], self.fit, Fit(), strict=False) if self.tried else ()
        is_open = self.is_fitted and any(better != now == at_first for better, now, at_first in offered)
        return self.tried if is_open else None

    def bindings(self) -> list[Binding]:
        levels, lines = [NEW_LEVEL, *self._levels, NO_LEVEL], [NOTHING, *self.lines]
        level = "level", "The navmesh that bakes it.", lambda: self.level, self.choose_level
        place = "inPlaceOf", "The model that it replaces.", lambda: self.replaced, self.choose_replaced
        made = [bind_text(*level, lambda: levels, is_open=False)]
        made += [bind_text(*place, lambda: lines, is_open=False)] if lines[1:] else []
        fields = [*[_KEEP] * (self.replaced != NOTHING), *(_FIT_FIELDS if self.is_fitted else ())]
        return made + bind_values(fields, self._values, self._set)

    def choose_level(self, level: str) -> None:
        """A model of the same name is offered for replacing, since this is likely its next export."""
        if level in self._levels:
            self._project.open(self._levels[level])
        self.level, stems = level, (self.source.stem, f"{self.source.stem}-nav")
        twins = [title for title, line in self.lines.items() if Path(line.entry.name or "").stem in stems]
        self.choose_replaced(twins[0] if len(twins) == 1 else NOTHING)

    def choose_replaced(self, title: str) -> None:
        self.replaced = title
        self.changed.emit()

    def take_suggestion(self) -> None:
        if self.tried:
            self.fit = self.tried.fit._replace(degrees=self.fit.degrees)
            self.changed.emit()

    def finish(self) -> None:
        """Raises `Refused`."""
        if (model := self.model) is None:
            return
        if self.level == NO_LEVEL:
            files = add_model(self._project, model)
        else:
            line = self.lines.get(self.replaced)
            destination = Destination(self._levels.get(self.level, model.stem), line.number if line else None)
            fit = self.fit if self.is_fitted else None
            files, added = import_into_level(self._project, model, destination, fit)
            self._session.open(added.file.path)
            if model.has_colours:
                self._session.model(LevelLayer).coloured.set(True)
        news = f"Imported {self.source.name} as {self._project.assets.name_of(files[0])}. {self.warnings}"
        self._session.notify(news.partition("\n")[0].strip(), Severity.WARNING if self.warnings else None)

    def close(self) -> None:
        self._session.jobs.cancel(self)

    def _values(self) -> dict[str, Any]:
        scale, up, turn = self.fit
        return {"scale": scale, "up": _AXES.index(up), "turn": turn, _KEEP.name: self.keeps_placing}

    def _set(self, name: str, value: Any, gesture: Hashable) -> None:
        scale, up, turn, self.keeps_placing = (self._values() | {name: value}).values()
        self.fit = Fit(scale, _AXES[up], turn)
        self.changed.emit()

    def _take(self, model: IncomingModel) -> None:
        def try_fits(progress: Progress) -> "TriedFit | None":
            from engine.nav.bake.fitting import likely_fit

            return likely_fit(model.mesh.corners, self._settings, progress)

        self.model = model
        self._session.jobs.start(self, "", try_fits, self._take_tried, needs_kernels=GROUND_KERNELS)
        self.changed.emit()

    def _take_tried(self, tried: "TriedFit | None") -> None:
        self.tried = tried
        self.changed.emit()

    def _fail(self, refusal: Refused) -> None:
        first = refusal.problems[0]
        self.fault = f"Line {first.line}: " * (first.line > 1) + f"{first.message} {first.fix}"
        self.changed.emit()
