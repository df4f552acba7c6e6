"""A stage's `scene` lines: the game's own entities and resources, in the form that a stage has them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from engine.ai.components import AI_AGENT, PERCEIVABLE
from engine.audio.components import AUDIO_LISTENER, AUDIO_SOURCE, REVERB_ZONE, VOLUME
from engine.audio.releases import for_release
from engine.level.entities import expand_scene, merged, own_lines
from engine.level.models import GLTF_SUFFIXES
from engine.nav.components import NAV_AGENT
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.enums import NAMED_ENUMS
from engine.ogt.problems import Refused, Report
from engine.ogt.schema import SLIP, Field, Kind, Schema, nearest_name
from engine.ogt.tokens import excerpt, tokenize
from engine.sim.stage.audio_lines import check_declared_audio, with_new_cone
from engine.sim.stage.blocks import only
from engine.sim.stage.description import Records
from engine.sim.stage.records import RECORD_NAME, record_name
from engine.sim.stage.used_files import UsedFiles
from engine.world.components import COLLIDER

_NAMING_FILES = {(AI_AGENT.name, "behaviour"), (AUDIO_SOURCE.name, "sound")}
"""A scene has these in their components, and a stage on lines of the entity's own."""
_EVERYWHERE = "1e9"
_CHARACTERS = {NAV_AGENT.name, AI_AGENT.name, PERCEIVABLE.name}


def with_scenes(
    top: Entry,
    files: UsedFiles,
    engine: Records,
    declared: Records,
    is_late: bool,
    flat: bool,
    report: Report,
) -> Entry:
    """The stage's entities and resources, after its scenes'. Its block of the same name adds to a scene's."""
    lines = top.all("scene")
    if not lines:
        return top
    placed, blocks = list[Entry](), list[Entry]()
    for line in lines:
        try:
            if document := _open(line, files, report):
                scene = expand_scene(document, files.assets, report)
                files.paths.update(scene.files)
                placed += scene.entities
                blocks += scene.resources
        except Refused as refusal:
            report += refusal.problems
    for block in (block for block in blocks if record_name(block.name or "") == "Physics" and not flat):
        if (profile := block.first("profile")) and profile.numbers == (2,):
            message = "This makes only physics flat. In the game too, agents walk and see on the XZ plane."
            fix = 'For a flat game, give the project\'s `create` the `form "2d"`.'
            report.warning(profile, "flat-physics", message, fix)
    adapter = _Adapter(engine, declared, files, Report())
    keys = (record_name(line.key) for each in (top, *placed) for line in each.walk())
    adapter.needs_listener = is_late and AUDIO_LISTENER.name not in keys
    entities, resources = list(map(adapter.entity, placed)), list(filter(None, map(adapter.resource, blocks)))
    report += dict.fromkeys(adapter.report)
    own = {entry.name: entry for entry in reversed(top.all("entity")) if entry.name}
    used: set[Entry] = set()

    def amended(entity: Entry) -> Entry:
        children = list(map(amended, entity.all("entity")))
        block = own.pop(entity.name or "", None)
        if block is None:
            return only(entity, [*own_lines(entity), *children])
        used.add(block)
        added = [_renamed(line, engine.components) for line in block.children if line.key != "entity"]
        return only(block, [*merged([*own_lines(entity), *added]), *children, *block.all("entity")])

    entities = list(map(amended, entities))
    rest = [entry for entry in top.all("entity") if entry not in used]
    return only(top, [*merged([*resources, *top.all("resource")]), *entities, *rest])


def check_declared_records(document: Document, engine: Records, report: Report) -> None:
    """Origin refuses a declared scene for a number out of range, or a field that the engine writes."""
    for block, name, schemas in _records_in(document, engine):
        schema = schemas.get(name)
        if schema is None or name in document.game_records:
            continue
        lines = [(line, field) for line in block.children if (field := schema.find(line.key))]
        plain = [line for line, field in lines if line.numbers or not _takes_names(name, field)]
        for_release(schema, is_late=True).read(only(block, plain), report)
        check_declared_audio(block, schema, report)
        for line, field in lines:
            if field.new_name and line.key != field.new_name:
                message, repair = (
                    f"This release calls `{line.key}` `{field.new_name}`.",
                    edits.set_key(line, field.new_name),
                )
                report.warning(line, "other-release", message, f"Change it to `{field.new_name}`.", *repair)
            if field.output:
                report.error(line, "output-field", f"The engine writes `{line.key}`.", "Remove it.")


def _takes_names(record: str, field: Field) -> bool:
    return bool(field.choices) or field.kind is Kind.TEXT or (record, field.name) in _NAMING_FILES


def warn_of_slips(document: Document, engine: Records, declared: Records, report: Report) -> None:
    """Playbench passes over the many records and fields that it lacks, and would so pass over a slip."""
    for block, name, schemas in _records_in(document, engine):
        if name in (*document.game_records, *declared.components, *declared.resources):
            continue
        if name not in schemas:
            _warn_of_slip(block, name, list(schemas), "record", report)
        elif name != COLLIDER.name:  # most of its fields are for physics
            schema = schemas[name]
            names = [(document.is_declaration and field.new_name) or field.name for field in schema.fields]
            for line in block.children:
                if not schema.find(with_new_cone(line, schema).key):
                    _warn_of_slip(line, line.key, names, "field", report)


@lru_cache(maxsize=256)
def _meant(name: str, known: tuple[str, ...]) -> str | None:
    """Thousands of entities may have the same record."""
    return nearest_name(name, known, SLIP)


def _warn_of_slip(entry: Entry, name: str, known: list[str], what: str, report: Report) -> None:
    if meant := _meant(name, tuple(known)):
        message = f"Playbench knows no {what} {excerpt(name)}, so stages run without it."
        repair = edits.set_key(entry, meant) if entry.key == name else ()
        report.warning(entry, "like-engine-name", message, f"If you meant `{meant}`, change it.", *repair)


def _records_in(scene: Document, engine: Records) -> Iterator[tuple[Entry, str, Mapping[str, Schema]]]:
    """Each component's or resource's block, its name, and the engine's records of its sort."""
    for block in scene.root.walk():
        if block.key == "resource":
            yield block, record_name(block.name or ""), engine.resources
        elif block.parent and block.parent.key in ("entity", "override") and block.key != "entity":
            yield block, record_name(block.key), engine.components


def _open(line: Entry, files: UsedFiles, report: Report) -> Document | None:
    if (path := files.assets.find(line, report)) is None:
        return None
    files.paths.add(path)
    document = files.assets.document(path)
    report += document.problems
    if document.type != "scene":
        report.error(line.value_place(), "wrong-type", "That is not a scene.", "Name a scene.")
    return document if document.type == "scene" else None


def _renamed(block: Entry, schemas: Mapping[str, Schema]) -> Entry:
    """With each field under one name, so that blocks merge."""
    schema = schemas.get(record_name(block.key))
    if schema is None:
        return block
    lines = (with_new_cone(line, schema) for line in block.children)
    fields = [(line, schema.find(line.key)) for line in lines]
    return only(block, [replace(line, key=field.name) if field else line for line, field in fields])


class _Adapter:
    """Leaves out what only draws or collides, and says so of what might change a run."""

    def __init__(self, engine: Records, declared: Records, files: UsedFiles, report: Report) -> None:
        self.engine, self.declared, self.files, self.report = engine, declared, files, report
        self.needs_listener = False
        self._unsimulated: set[tuple[str, str]] = set()

    def entity(self, entity: Entry) -> Entry:
        blocks = [line for line in own_lines(entity) if line.key not in ("model", "static")]
        lines = [line for block in self._with_implied(blocks) for line in self._component(block)]
        model = entity.first("model")
        if model and any(record_name(block.key) in _CHARACTERS for block in blocks):
            path = self.files.assets.locate(model, Report())
            lines += [model] * bool(path and path.suffix.lower() in GLTF_SUFFIXES)
        return only(entity, [*lines, *map(self.entity, entity.all("entity"))])

    def _with_implied(self, blocks: list[Entry]) -> list[Entry]:
        """A declared zone with no shape is everywhere, and with no listener the camera hears."""
        by_name = {record_name(block.key): block for block in blocks}
        zone = by_name.get(REVERB_ZONE.name)
        if (
            zone
            and zone.document.is_declaration
            and not (VOLUME.name in by_name or zone.all(*VOLUME.by_name))
        ):
            everywhere = replace(zone, key="radius", values=tokenize(_EVERYWHERE), children=[])
            blocks = [only(zone, [*zone.children, everywhere]) if each is zone else each for each in blocks]
        if self.needs_listener and (camera := by_name.get("Camera")):
            self.needs_listener = False
            return [*blocks, replace(camera, key=AUDIO_LISTENER.name, children=[])]
        return blocks

    def resource(self, block: Entry) -> Entry | None:
        return self._record(
            block, record_name(block.name or ""), self.engine.resources, self.declared.resources
        )

    def _component(self, block: Entry) -> Iterator[Entry]:
        name = record_name(block.key)
        naming = [line for line in block.children if (name, line.key) in _NAMING_FILES]
        yield from (line for line in naming if line.name)
        rest = [
            line
            for line in block.children
            if line not in naming and (name, line.key) != (NAV_AGENT.name, "nav")
        ]
        if record := self._record(only(block, rest), name, self.engine.components, self.declared.components):
            yield record

    def _record(
        self, block: Entry, name: str, engine: Mapping[str, Schema], declared: Mapping[str, Schema]
    ) -> Entry | None:
        if name in engine:
            lines = [
                self._engine_field(with_new_cone(line, engine[name]), engine[name]) for line in block.children
            ]
            shape = next(
                (line for line in lines if line and (name, line.key) == (COLLIDER.name, "shape")), None
            )
            if shape and shape.numbers[:1] >= (len(COLLIDER.by_name["shape"].choices),):
                self._leave_out(block.first("shape") or block, name, "a collider of this shape")
                return None
            return only(block, list(filter(None, lines)))
        document = block.document
        may_be_games = name in document.game_records if document.is_declaration else not any(self.declared)
        if not RECORD_NAME.fullmatch(name) or not (name in declared or may_be_games):
            return None
        fields = declared[name].by_name if name in declared else {}
        return only(block, [line for line in block.children if _is_readable(line, fields.get(line.key))])

    def _engine_field(self, line: Entry, schema: Schema) -> Entry | None:
        field = schema.find(line.key)
        if field is None:
            if schema.name != COLLIDER.name:  # the rest of a collider's fields are for physics
                self._leave_out(line, schema.name, excerpt(f"{schema.name}.{line.key}"))
            return None
        names, values = NAMED_ENUMS.get(schema.name, {}).get(line.key, ()), line.values
        if line.name in names:
            values = tokenize(str(names.index(line.name or "")))
        elif field.kind is Kind.BOOL and line.numbers in ((0,), (1,)):
            values = tokenize("true" if line.numbers[0] else "false")
        return replace(line, key=field.name, values=values)

    def _leave_out(self, line: Entry, record: str, what: str) -> None:
        if (record, line.key) not in self._unsimulated:
            self._unsimulated.add((record, line.key))
            message = f"Playbench does not simulate {what}, so the stage runs without it."
            self.report.warning(line, "not-simulated", message, "Try its effect in the game.")


def _is_readable(line: Entry, field: Field | None) -> bool:
    """Behaviours cannot read lists or assets, and a stage cannot hold them."""
    if field and field.kind in (Kind.TEXT, Kind.ENTITY):
        return False
    return len(line.values) == 1 or 1 < len(line.numbers) <= 4
