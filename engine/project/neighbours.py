"""What a behaviour is linted against: the game's records, the stages, and the other behaviours."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from engine.ai.behaviour import Behaviour
from engine.ai.components import AI_AGENT
from engine.ai.reader import read_behaviour
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.schema import Schema
from engine.project.game_fields.records import declared_records
from engine.project.listing import kind_on_disk, real_path, walk_files
from engine.sim.stage.description import Records, Stage
from engine.sim.stage.reader import read_stage
from engine.sim.stage.records import ENGINE_RECORDS


class Neighbours:
    """It reads a project once, when first asked. `after` reads again only what has changed."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets

    @cached_property
    def declared(self) -> Records:
        return declared_records(self._assets)

    @cached_property
    def stages(self) -> dict[Path, Stage]:
        return self._read_stages(self._find("stage", self._assets.own_folder))

    @cached_property
    def behaviours(self) -> dict[Path, Behaviour]:
        return self._read_behaviours(self._find("behaviour", self._assets.project))

    @cached_property
    def records(self) -> list[Schema]:
        """The game's own, whether its code or a stage declares them."""
        everywhere = self.declared, *(stage.records for stage in self.stages.values())
        return [record for records in everywhere for record in games_own(records)]

    def after(self, assets: Assets, changed: Collection[Path]) -> "tuple[Neighbours, set[Path]]":
        """The project once some documents have changed, and the behaviours whose lint that bears on."""
        now = Neighbours(assets)
        now.declared = self.declared
        now.stages = {path: each for path, each in self.stages.items() if path not in changed}
        now.stages = dict(sorted((now.stages | now._read_stages(changed)).items()))
        now.behaviours = {path: each for path, each in self.behaviours.items() if path not in changed}
        now.behaviours |= now._read_behaviours(changed)
        if now.records != self.records:
            return now, set(now.behaviours)
        differences = self._agents_on(changed) ^ now._agents_on(changed)
        return now, {behaviour for behaviour, _ in differences} | self._used_by(changed) | now._used_by(
            changed
        )

    def _agents_on(self, paths: Collection[Path]) -> set[tuple[Path, object]]:
        """The behaviours that some stages run, each with what its lint takes from the stage."""
        return {
            (
                entity.behaviour,
                (
                    stage.file,
                    stage.rate,
                    type(stage.ground),
                    entity.components[AI_AGENT.name].get("thinkEvery"),
                ),
            )
            for stage in filter(None, map(self.stages.get, paths))
            for entity in stage.entities
            if entity.behaviour
        }

    def _used_by(self, paths: Collection[Path]) -> set[Path]:
        return {used for user in filter(None, map(self.behaviours.get, paths)) for used in user.used.values()}

    def _find(self, kind: str, folder: Path) -> list[Path]:
        paths = {real_path(path) for path in walk_files(folder) if kind_on_disk(path) == kind}
        return sorted(paths | {path for path, each in self._assets.unsaved.items() if each.type == kind})

    def _read_stages(self, paths: Iterable[Path]) -> dict[Path, Stage]:
        found = {}
        for path in paths:
            with suppress(Exception):  # checking that file itself says what is wrong with it
                if (document := self._assets.document(path)).type == "stage":
                    found[path] = read_stage(document, self._assets, Report(), self.declared)
        return found

    def _read_behaviours(self, paths: Iterable[Path]) -> dict[Path, Behaviour]:
        found = {}
        for path in paths:
            with suppress(Exception):  # as for stages
                if (document := self._assets.document(path)).type == "behaviour":
                    found[path] = read_behaviour(document, Report(), self._assets)
        return found


def games_own(records: Records) -> list[Schema]:
    return [record for kind in records for record in kind.values() if record.name not in ENGINE_RECORDS]
