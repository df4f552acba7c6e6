"""Fuzzes our own readers with atheris. Any exception but a refusal is a fault, and its input is saved.

python -m benchmarks.fuzz ogt|typescript|script|gltf [--seconds N] [--samples FOLDER]
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import atheris
import typer

import resources

with atheris.instrument_imports(include=["engine"]):
    from engine.level.gltf.rig import load_rig
    from engine.level.models import load_model
    from engine.ogt import edits
    from engine.ogt.assets import Assets
    from engine.ogt.parser import dumps, loads
    from engine.ogt.problems import Refused, Report
    from engine.ogt.typescript import editing  # noqa: F401
    from engine.ogt.typescript.kinds.table import KINDS
    from engine.ogt.typescript.writing import declaration_text
    from engine.project.checks import Checker
    from engine.sim.script.steps import parse_script
    from engine.sim.script.verbs import Mistake
    from engine.sim.stage.binding import bind
    from engine.sim.stage.reader import open_stage

ASSETS = Assets.around(resources.DEMO)
STAGE = open_stage(resources.DEMO_STAGE, ASSETS, Report())
SCRIPT = (
    b"0:set:guard.Perception.sight=3;1:teleport:hero:1,0,2;1.5:dump_ai:guard:a.json;2:listen:a.wav:1;3:quit"
)
MAX_SAMPLE_BYTES = 40_000

_names = count()


def read_ogt(data: bytes, folder: Path) -> None:
    text, path = data.decode(errors="replace"), ASSETS.root / "fuzzed.ogt"
    with suppress(Refused):
        document = loads(text, str(path))
        assert dumps(document) == text
        Checker(replace(ASSETS, project=folder, unsaved={path: document})).check(path)


def read_typescript(data: bytes, folder: Path) -> None:
    """The declaration is checked, has its problems repaired, and has some of its entries edited."""
    text, path = data.decode(errors="replace"), folder.resolve() / "content/fuzzed.ts"
    with suppress(Refused):
        document = loads(text, str(path))
        assert dumps(document) == text
        problems = Checker(Assets(path.parents[1], folder / "assets", {path: document})).check(path)
        assert all(problem.code not in ("check-failed", "bad-token") for problem in problems), problems
        changes: list[edits.Edit] = [problem.repair for problem in problems[:1]]
        if entries := list(document.root.walk()):
            entry = entries[len(data) % len(entries)]
            copy = edits.insert(entry.parent or entry, edits.source(entry))
            changes += [edits.remove(entry), copy, edits.set_comment_beside(entry, "note")]
        for change in changes:
            with suppress(Refused):
                edits.apply(document, change)


def declared_samples() -> list[bytes]:
    """The demo's files, as declarations."""
    documents = [ASSETS.document(path) for path in resources.DEMO.rglob("*.ogt")]
    return [declaration_text(document).encode() for document in documents if document.type in KINDS]


def read_script(data: bytes, folder: Path) -> None:
    with suppress(Mistake):
        for timed in parse_script(data.decode(errors="replace")):
            with suppress(Mistake):
                bind(STAGE, timed.step)


def read_gltf(data: bytes, folder: Path) -> None:
    path = (
        folder / f"{next(_names)}.{'glb' if data.startswith(b'glTF') else 'gltf'}"
    )  # loaders remember paths
    path.write_bytes(data)
    with suppress(Refused):
        load_model(path, Report())
        rig = load_rig(path, Report())
        for clip in rig.clips[:2]:
            rig.pose(clip, 0.3)
    path.unlink()


TARGETS: dict[str, tuple[Callable[[bytes, Path], None], str]] = {
    "ogt": (read_ogt, "*.ogt"),
    "typescript": (read_typescript, "*.ts"),
    "script": (read_script, "*.script"),
    "gltf": (read_gltf, "*.gl[bt]*"),
}


def main(target: str, seconds: int = 120, samples: Path = resources.DEMO) -> None:
    read, pattern = TARGETS[target]
    with tempfile.TemporaryDirectory() as scratch:
        seeds = Path(scratch, "seeds")
        seeds.mkdir()
        found = [path.read_bytes() for folder in {samples, resources.DEMO} for path in folder.rglob(pattern)]
        found += declared_samples() if target == "typescript" else []
        for number, sample in enumerate(found or [SCRIPT]):
            if len(sample) <= MAX_SAMPLE_BYTES:
                (seeds / str(number)).write_bytes(sample)
        options = [f"-max_total_time={seconds}", "-rss_limit_mb=2048", "-timeout=20", "-verbosity=0"]
        atheris.Setup(
            [sys.argv[0], str(seeds), *options, "-print_final_stats=1"],
            lambda data: read(data, Path(scratch)),
        )
        atheris.Fuzz()


if __name__ == "__main__":
    typer.run(main)
