"""A `type stage` document to a `Stage`. A faulty line is reported and left out."""

from dataclasses import replace
from pathlib import Path

from engine.audio.mix.description import EXPORTED_PREFIX, Mix
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import report_unknown
from engine.sim.stage.blocks import one_of, only
from engine.sim.stage.description import Records, Stage
from engine.sim.stage.entity_checks import check_entities
from engine.sim.stage.entity_reader import EntityReader, component_blocks, list_entities
from engine.sim.stage.ground_reader import GROUND_KEYS, read_flows, read_ground, read_obstacles
from engine.sim.stage.records import gather_records, record_name, stage_records, warn_of_slip
from engine.sim.stage.rule_reader import RuleReader
from engine.sim.stage.scenes import with_scenes
from engine.sim.stage.schemas import DEFAULT_DURATION, SETTINGS, VERSION
from engine.sim.stage.spreads import read_spreads
from engine.sim.stage.used_files import UsedFiles
from engine.sim.tuning.kept import check_kept_sweeps

FILE_TYPE = "stage"
UNDECLARED = Records()

_TOP_LEVEL = (
    *SETTINGS.by_name,
    *GROUND_KEYS,
    "flow",
    "mix",
    "scene",
    "resource",
    "entity",
    "obstacle",
    "on",
    "at",
    "expect",
    "measure",
    "vary",
    "sweep",
)


def open_stage(path: Path, assets: Assets, report: Report, declared: Records = UNDECLARED) -> Stage:
    """Read a stage file, reporting its syntax problems too. Raises `Refused` if it is no stage."""
    document = assets.document(path)
    report += document.problems
    return read_stage(document, assets, report, declared)


def read_stage(document: Document, assets: Assets, report: Report, declared: Records = UNDECLARED) -> Stage:
    """`declared` holds the game's own records. Raises `Refused` only if the file is no stage at all.

    The document's own syntax problems are not reported again; errors in its behaviours and mix are.
    """
    _check_header(document, report)
    top = document.root
    for entry in top.children:
        if entry.key not in _TOP_LEVEL:
            report_unknown(report, entry, "an entry of a stage", _TOP_LEVEL)
    files = UsedFiles(assets, report)
    stage = _read_world(top, files, declared, report)
    check_entities(stage, report)
    reader = RuleReader(stage, files, report)
    rules = tuple(filter(None, map(reader.rule, top.all("on"))))
    steps = tuple(filter(None, map(reader.step, top.all("at"))))
    expectations = tuple(filter(None, map(reader.expectation, top.all("expect"))))
    if expectations:
        reader.warn_of_endless_actions(rules, steps, expectations[0].entry)
    check_kept_sweeps(stage, assets, report)
    times = [step.seconds + step.vary for step in steps] + [each.until or each.start for each in expectations]
    duration = max([stage.duration or DEFAULT_DURATION, *times])
    return replace(
        stage,
        rules=rules,
        steps=steps,
        expectations=expectations,
        measures=tuple(filter(None, map(reader.measure, top.all("measure")))),
        spreads=read_spreads(stage, report),
        duration=duration,
        files=frozenset(files.paths),
    )


def _check_header(document: Document, report: Report) -> None:
    if document.type not in (FILE_TYPE, ""):
        message = f"This is a `type {document.type}` file, not a stage."
        raise Refused.file(document.file, "wrong-type", message, "Name a `type stage` file.")
    if (document.version or VERSION) > VERSION:
        message = f"This stage is version {document.version}, and this release reads version {VERSION}."
        report.warning(Place(document.file), "newer-version", message, "Update Playbench.")


def _read_world(top: Entry, files: UsedFiles, declared: Records, report: Report) -> Stage:
    """All that rules, steps and expectations may refer to."""
    project = project_settings(files.assets)
    settings = SETTINGS.read(only(top, top.all(*SETTINGS.by_name)), report)
    flat = bool(settings.get("profile", project.flat))
    mix, mix_path = files.mix(one_of(top.all("mix"), report))
    flows = read_flows(top, report)
    engine = stage_records(top, mix)
    peopled = with_scenes(top, files, engine, declared, mix.is_late, flat, report)
    listed = list_entities(peopled, report)
    entries = [entry for entry, _ in listed]
    _warn_of_doubled_music(top, mix, entries, report)
    records = _read_records(peopled, entries, engine, declared, report)
    reader = EntityReader(entries, records, flows, files, report)
    return Stage(
        document=top.document,
        name=settings.get("name") or Path(top.file).stem,
        flat=flat,
        rate=settings.get("tick", project.rate),
        seed=settings.get("seed", project.seed),
        duration=settings.get("duration", 0.0),
        ground=read_ground(top, flat, files.assets, report),
        flows=flows,
        mix=mix,
        mix_path=mix_path,
        records=records,
        resources=reader.resources(peopled.all("resource")),
        entities=tuple(reader.entity(entry, parent) for entry, parent in listed),
        obstacles=read_obstacles(top, report),
        behaviours=files.behaviours,
        sounds=files.sounds,
    )


def _warn_of_doubled_music(top: Entry, mix: Mix, entities: list[Entry], report: Report) -> None:
    is_exported = any((entity.name or "").startswith(f"{EXPORTED_PREFIX}music-") for entity in entities)
    if is_exported and mix.music and (line := top.first("mix")):
        message = "The stage has both a mix and a scene exported from one, so the music of both plays."
        report.warning(
            line, "doubled-music", message, "Remove this line to hear the scene, or else the scene."
        )


def _read_records(
    top: Entry, entities: list[Entry], engine: Records, declared: Records, report: Report
) -> Records:
    blocks = [block for entity in entities for block in component_blocks(entity)]
    records = gather_records(engine, declared, blocks, top.all("resource"), report)
    firsts = {record_name(block.key): block for block in reversed(blocks)}
    for name in records.components.keys() - engine.components.keys():
        warn_of_slip(firsts[name], engine, declared, report)
    return records
