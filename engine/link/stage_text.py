"""A sample written as a stage. What no probe tells, such as the ground, comes from the project's stage."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from engine.ai.resume import RESUME
from engine.link.replies import Fields, Records
from engine.link.sample import ACTORS, FOLLOWED, Sample, is_games_own
from engine.ogt.assets import Assets
from engine.ogt.document import Entry
from engine.ogt.parser import loads
from engine.ogt.problems import Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import BadValue, Field, Kind, Schema
from engine.ogt.spelling import block, new_file, quote
from engine.project.game_fields.records import declared_records
from engine.sim.stage.description import Stage, StageEntity
from engine.sim.stage.ground_reader import GROUND_KEYS
from engine.sim.stage.reader import FILE_TYPE, read_stage
from engine.sim.stage.records import FIELD_NAME, record_name
from engine.world.records import NOBODY, PRESENT

_SETTING = (*GROUND_KEYS, "flow", "mix", "obstacle")
_LOOKS = ("model", "agent", "flow")
_KINDS = {2: Kind.VEC2, 3: Kind.VEC3, 4: Kind.QUAT}


@dataclass(frozen=True)
class StageWriter:
    assets: Assets
    model: Stage | None
    """The project's stage, which lends its ground, obstacles, rules and models."""
    navmesh: Path | None
    """The ground when there is no such stage."""
    rate: int

    def read(self, text: str, report: Report) -> Stage:
        document = loads(text, str(self.assets.own_folder / "game.ogt"))
        return read_stage(document, self.assets, report, declared_records(self.assets))

    def entries(
        self, sample: Sample, behaviours: Mapping[str, Path], resumes: Mapping[str, Fields] | None = None
    ) -> list[str]:
        """With `resumes` the stage is one to run, so entities keep their sounds too."""
        flat = self.model.flat if self.model else project_settings(self.assets).flat
        declared, entries = declared_records(self.assets), [f"profile {quote('2d' if flat else '3d')}"]
        entries += [f"tick {self.rate}", *([] if sample.seed is None else [f"seed {sample.seed}"])]
        if self.model:
            entries += map(copy_of, self.model.document.root.all(*_SETTING))
        elif self.navmesh and not flat:
            entries.append(f"navmesh {quote(self.assets.name_of(self.navmesh))}")
        for name, fields in sample.resources.items():
            entries.append(block(f"resource {name}", *_lines(declared.resources.get(name), fields, sample)))
        for name, records in sample.entities.items():
            lines = (
                [f"behaviour {quote(self.assets.name_of(behaviours[name]))}"] if name in behaviours else []
            )
            lines += self._lent_lines(name, records, to_run=resumes is not None)
            for record, fields in records.items():
                schema = FOLLOWED.get(record) or declared.components.get(record)
                own = list(_lines(schema, fields, sample))
                lines.append(block(record, *own) if own else record)
            if resumes and name in resumes:
                lines.append(block(RESUME.name, *_lines(RESUME, resumes[name], sample)))
            entries.append(block(f"entity {quote(name)}", *lines))
        return entries

    def _lent_lines(self, name: str, records: Records, *, to_run: bool) -> Iterator[str]:
        if self.model and name in self.model.indices:
            for line in self.model.entities[self.model.indices[name]].entry.children:
                record = record_name(line.key)
                is_sampled = record in records or record in FOLLOWED or is_games_own(record)
                is_sound = not is_sampled and line.key not in ("behaviour", "entity", "vary", RESUME.name)
                if line.key in _LOOKS or (to_run and is_sound):
                    yield copy_of(line)


def stage_text(entries: Iterable[str]) -> str:
    return new_file(FILE_TYPE, *entries)


def copy_of(entry: Entry) -> str:
    head = " ".join([entry.key, *entry.spellings])
    return block(head, *map(copy_of, entry.children)) if entry.children else head


def is_actor(entity: StageEntity) -> bool:
    return any(schema.name in entity.components for schema in ACTORS)


def is_prop(entity: StageEntity) -> bool:
    return entity.parent == NOBODY and not is_actor(entity)


def _lines(schema: Schema | None, fields: Fields, sample: Sample) -> Iterator[str]:
    """Origin's defaults and outputs are left out, and so is what no field can hold, such as a list."""
    is_origins = schema is not None and (schema is RESUME or schema.name in FOLLOWED)
    for name, value in fields.items():
        field = (schema and schema.by_name.get(name)) or (None if is_origins else _field_like(name, value))
        if field is None or field.output or (is_origins and name == "behaviour"):
            continue
        if is_origins and name == "nav":  # a handle, of which only 0 means the same on a stage
            yield from ["nav 0"] if value == 0 else []
        elif field.kind is Kind.ENTITY:
            target = sample.handles.get(value) if isinstance(value, int) else None
            yield from [f"{name} {quote(target)}"] if target and target in sample.entities else []
        else:
            with suppress(BadValue):  # framing tells of it
                value = field.clamp(field.coerce(value))
                if not (is_origins and value == field.default):
                    yield " ".join([name, *field.spell(_shortest(field, value))])


def _shortest(field: Field, value: Any) -> Any:
    """JSON widens a 32-bit 0.1 to 0.10000000149."""
    if field.kind.storage != "f4":
        return value
    return tuple(map(np.float32, value)) if isinstance(value, tuple) else np.float32(value)


def _field_like(name: str, value: Any) -> Field | None:
    if name == PRESENT or not FIELD_NAME.fullmatch(name):
        return None
    if isinstance(value, list | tuple):
        return Field(name, _KINDS[len(value)], None) if len(value) in _KINDS else None
    kind = Kind.BOOL if isinstance(value, bool) else Kind.TEXT if isinstance(value, str) else Kind.F32
    return Field(name, kind, None)
