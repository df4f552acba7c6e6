"""`playbench sfx`: list the presets, write them as assets, or render them."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.console import JsonFlag, keep_if_foreign, print_json, print_problems, refusals
from engine.ogt.assets import Assets
from engine.ogt.outputs import OutputKind, check_output, write_output
from engine.ogt.parser import load
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import BadValue, nearest_name

if TYPE_CHECKING:
    from engine.audio.synth.recipe import SfxRecipe

LIBRARY = "library"
_SFX = OutputKind("a `type sfx` file", rb"type sfx\s")
_DECLARED_SFX = OutputKind(
    "a `file.sfx` that Playbench wrote", rb"import [^\n]*\n\n(//[^\n]*\n)*export default file\.sfx\("
)


def command(
    sound: Annotated[
        str | None, typer.Argument(metavar="[NAME|FILE|library]", help="With none, the presets are listed.")
    ] = None,
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Where `library` writes.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="A .wav to render, or an .ogt or .ts asset to write.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Another take; 0 is the plain preset.")] = None,
    pitch: Annotated[float | None, typer.Option(help="Scales the notes, 0.1 to 10.")] = None,
    length: Annotated[float | None, typer.Option(help="Scales all times, 0.1 to 10.")] = None,
    volume: Annotated[float | None, typer.Option(help="Scales the level, 0 to 4.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the procedural sounds, write one or the whole library as assets, or render one to WAV."""
    from engine.audio.synth.presets import PRESETS
    from engine.audio.synth.recipe import SfxRecipe

    home = Assets.around(folder or (out if out and out.suffix.lower() != ".wav" else Path.cwd()))
    presets = {name: SfxRecipe(name, is_late=project_settings(home).generation.is_late) for name in PRESETS}
    tuning = _checked(seed=seed, pitch=pitch, length=length, volume=volume)
    if (sound == LIBRARY) != (folder is not None):
        raise typer.BadParameter("Write the library with `sfx library DIR`, or one sound with --out.")
    if out and (sound in (None, LIBRARY) or out.suffix.lower() not in (".wav", ".ogt", ".ts")):
        raise typer.BadParameter(
            "It takes one sound, and a name ending in .wav, .ogt or .ts.", param_hint="--out"
        )
    report = Report()
    sounds: list[tuple[SfxRecipe, Path | None]]
    with refusals(as_json):
        if folder:  # only what Origin can cook
            suffix = ".ts" if home.is_typescript else ".ogt"
            sounds = [(each, folder / f"{name}{suffix}") for name, each in presets.items() if not each.loop]
        elif sound:
            sounds = [(presets.get(sound) or _read(sound, tuning, report), out)]
        else:
            sounds = [(each, None) for each in presets.values()]
        rows = []
        for recipe, path in sounds:
            is_kept = bool(folder and path and path.exists())
            if path and not is_kept:
                _write(
                    replace(recipe, **tuning), path, [Path(sound)] if sound and sound not in PRESETS else []
                )
            rows.append(_describe(replace(recipe, **tuning)) | {"file": path, "kept": is_kept})
    print_problems(report)
    if as_json:
        print_json({"sounds": rows, "problems": [problem.as_json() for problem in report]})
        return
    for row in rows:
        extra = " (a loop; not in Origin)" if row["extension"] else ""
        extra += " (already there, and kept)" if row["kept"] else ""
        name = row["preset"] or "layers"
        typer.echo(f"{name:<10} {row['seconds']:5.2f} s  {row['file'] or row['character']}{extra}")


def _checked(**given: float | None) -> dict[str, Any]:
    from engine.audio.synth.recipe import SFX

    try:
        return {name: SFX.by_name[name].checked(value) for name, value in given.items() if value is not None}
    except BadValue as error:
        raise typer.BadParameter(str(error)) from error


def _read(sound: str, tuning: dict[str, Any], report: Report) -> "SfxRecipe":
    from engine.audio.synth.layers import LONGEST
    from engine.audio.synth.presets import PRESETS
    from engine.audio.synth.reader import read_sfx

    path = Assets.around(Path.cwd()).path_of(sound) or Path(sound)
    if not path.suffix:
        meant = nearest_name(sound, PRESETS)
        fix = f"Did you mean `{meant}`?" if meant else "`playbench sfx` lists the presets."
        raise Refused.file(sound, "unknown-preset", f"`{sound}` is neither a preset, a file nor an id.", fix)
    document = load(path)
    if document.type not in ("sfx", ""):
        message = f"This is a `type {document.type}` file."
        raise Refused.file(sound, "wrong-type", message, "Give a `type sfx` file or a preset's name.")
    report += document.problems
    recipe = read_sfx(document, None, report)
    longest = max((layer.delay + layer.seconds for layer in recipe.layers), default=0)
    if longest * tuning.get("length", 0) > LONGEST:
        message = f"At that length a layer ends after Origin's limit of {LONGEST:g} s."
        raise Refused.file(sound, "too-long", message, "Give a lower --length.")
    return recipe


def _write(recipe: "SfxRecipe", path: Path, inputs: list[Path]) -> None:
    from engine.audio.synth.render import FULL_SCALE, RATE, render
    from engine.audio.wav import WAV, write_wav

    if path.suffix.lower() == ".wav":
        check_output(path, WAV, inputs)
        keep_if_foreign(path)
        write_wav(path, render(recipe) / FULL_SCALE, RATE, inputs)
    elif path.suffix.lower() == ".ts":
        from engine.ogt.typescript.writing import text_for

        write_output(path, text_for(path, recipe.text()).encode(), _DECLARED_SFX, inputs)
    elif any(layer.sample for layer in recipe.layers):
        message = "An `.ogt` file has no place for a layer's sample."
        raise Refused.file(path, "cannot-write", message, "Write a .ts or a .wav file.")
    else:
        write_output(path, recipe.text().encode(), _SFX, inputs)


def _describe(recipe: "SfxRecipe") -> dict[str, object]:
    from engine.audio.synth.recipe import SFX
    from engine.audio.synth.render import FULL_SCALE, RATE, render

    samples = render(recipe) / FULL_SCALE
    written = {name: getattr(recipe, name) for name in SFX.by_name} | {"layers": len(recipe.all_layers)}
    measured = {"seconds": len(samples) / RATE, "peak": round(float(abs(samples).max()), 4)}
    return written | measured | {"character": recipe.character, "extension": bool(recipe.loop)}
