"""The `sweep` blocks of a stage: questions that are kept to be asked again."""

from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.spelling import block, quote, spell_number
from engine.sim.script.verbs import Mistake
from engine.sim.stage.blocks import named, read_fields, reporting
from engine.sim.stage.description import Stage
from engine.sim.stage.schemas import MAX_SEEDS
from engine.sim.tuning.question import DEFAULT_COUNT, DEFAULT_SEEDS, Axis, Goal, Question, check_question
from engine.sim.tuning.tunables import find_tunable

KEY = "sweep"
MAX_KEPT = 256

SEEDS = Field("seeds", Kind.U32, DEFAULT_SEEDS, "How many runs each point gets.", low=1, high=MAX_SEEDS)
_SWEEP = Schema(
    KEY,
    "A sweep that is kept in the stage.",
    (
        SEEDS,
        Field("outcome", Kind.TEXT, "", "An expectation, without the word `expect`, or a `measure` line."),
        Field("goal", Kind.ENUM, 0, "What is asked.", choices=tuple(Goal)),
        Field("target", Kind.F64, 0.5, "The rate to solve for.", low=0, high=1),
    ),
)


def kept_sweeps(document: Document, report: Report) -> dict[str, tuple[Question, Entry]]:
    """By name. A faulty one is reported and left out."""
    kept = {}
    for name, entry in named(document.root.all(KEY), MAX_KEPT, report).items():
        found, axes = Report(), []
        values = read_fields(_SWEEP, entry, found, "vary")
        for line in entry.all("vary"):
            with reporting(line, "bad-sweep", found):
                axes.append(_read_axis(line))
        report += found
        if not found.errors:
            goal = list(Goal)[values["goal"]]
            kept[name] = (
                Question(tuple(axes), values["seeds"], values["outcome"], goal, values["target"]),
                entry,
            )
    return kept


def check_kept_sweeps(stage: Stage, assets: Assets, report: Report) -> None:
    """One whose number has gone changes no run, so that is only a warning."""
    for question, entry in kept_sweeps(stage.document, report).values():
        try:
            check_question(question, [find_tunable(stage, assets, axis.name) for axis in question.axes])
        except Mistake as mistake:
            report.warning(entry, "stale-sweep", f"This sweep cannot run. {mistake.message}", mistake.fix)


def text_without_sweeps(document: Document) -> str:
    kept = document.root.all(KEY)
    return (edits.apply(document, *map(edits.remove, kept)) if kept else document).text.rstrip()


def sweep_text(name: str, question: Question) -> str:
    axes, seeds, outcome, goal, target = question
    lines = [f"vary {quote(a.name)} {spell_number(a.low)} {spell_number(a.high)} {a.steps}" for a in axes]
    lines += [f"seeds {seeds}", *[f"outcome {quote(outcome)}"] * bool(outcome)]
    lines += [f"goal {goal}"] * (goal is not Goal.SWEEP) + [f"target {spell_number(target)}"] * (
        goal is Goal.SOLVE
    )
    return block(f"{KEY} {quote(name)}", *lines)


def _read_axis(line: Entry) -> Axis:
    numbers = [token.number for token in line.values[1:] if token.number is not None]
    low, high, steps, *_ = *numbers, *[float(DEFAULT_COUNT)] * 3
    if (
        not line.name
        or len(numbers) != len(line.values) - 1
        or len(numbers) not in (2, 3)
        or not steps.is_integer()
    ):
        fix = "For example: `vary guard.Perception.sight 2 14 7`."
        raise Mistake("`vary` takes a number's name, the ends of its range, and how many values.", fix)
    return Axis(line.name, low, high, int(steps))
