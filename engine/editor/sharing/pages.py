"""The results of playtests and sweeps as pages that need no other file, no script and no network."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from engine.editor.sharing import charts
from engine.editor.sharing.markup import page, tag
from engine.ogt.problems import Problem, Severity
from engine.sim.playtest.results import Playtest, StageResult, Tally
from engine.sim.tuning.question import Goal, outcome_line
from engine.sim.tuning.results import Point, Reading, SweepResult

_LISTED_SEEDS = 12
_UNFOLDED_WARNINGS = 2
_INTERVALS = "Ranges in brackets, and the bands of plots, are 95% confidence intervals."


def playtest_page(result: Playtest, outdated_by: Sequence[Path] = ()) -> bytes:
    stuck = (
        f"{path.name}, seed {seed}, tick {flag.start}: {flag.sentence}" for path, seed, flag in result.stuck
    )
    return page(
        "Playtest results",
        *_outdating(outdated_by),
        tag("p", tag("strong", f"{result.summary}."), " ", tag("span", _INTERVALS, class_="dim")),
        *_problems(result.problems),
        *(part for stage in result.stages for part in _stage(stage)),
        *_listed("Stuck", stuck),
        *_listed("Never ran", (f"{Path(it.file).name}:{it.line}: {it.text}" for it in result.never_ran)),
    )


def sweep_page(result: SweepResult, outdated_by: Sequence[Path] = ()) -> bytes:
    asked_first = sorted(range(len(result.headings)), key=lambda outcome: outcome != result.outcome)
    return page(
        f"Sweep of {result.name}",
        *_outdating(outdated_by),
        *[tag("p", tag("strong", result.conclusion))] * bool(result.conclusion),
        tag("p", result.coverage, " ", tag("span", _INTERVALS, class_="dim")),
        *_problems(result.problems),
        *(part for outcome in asked_first for part in _outcome(result, outcome)),
    )


def _stage(stage: StageResult) -> Iterator[Element]:
    yield tag("h2", stage.name)
    yield tag("p", f"{stage.path.name}: {stage.coverage}", class_="dim")
    if stage.tallies:
        yield _table(
            ("Line", "Expectation", "Rate, 0 to 100%"), (_tally(stage, each) for each in stage.tallies)
        )
    for measure in stage.measures:
        yield tag("h3", f"{measure.measure}: {measure.sentence}")
        if len(measure.bins) > 1:
            yield charts.histogram(measure)


def _tally(stage: StageResult, tally: Tally) -> tuple[Element, ...]:
    glyph, style = ("✓", "good") if tally.is_met else ("✗", "bad")
    causes = []
    for cause, failures in stage.causes[tally.line]:
        seeds = ", ".join(str(failure.seed) for failure in failures[:_LISTED_SEEDS])
        more = f" and {len(failures) - _LISTED_SEEDS:,} more" * (len(failures) > _LISTED_SEEDS)
        causes.append(tag("li", f"{cause} (seed{'s' * (len(failures) > 1)} {seeds}{more})"))
    words = tag(
        "div",
        tag("strong", f"{glyph} {tally.expectation}", class_=style),
        tag("div", tally.sentence),
        tag("ul", *causes, class_="dim"),
    )
    return tag("span", str(tally.line), class_="line"), words, charts.rate_bar(tally.rate, tally.wanted)


def _outcome(result: SweepResult, outcome: int) -> Iterator[Element]:
    """Points that vary one number make a curve, and two a heat map."""
    heading, readings, is_rate = result.headings[outcome], result.readings(outcome), result.is_rate(outcome)
    is_solved = result.question.goal is Goal.SOLVE and outcome == result.outcome
    title, goal = outcome_line(heading.text), result.question.target if is_solved else None
    answer = result.solution.interval if is_solved and result.solution else None
    yield tag("h2", title)
    is_everywhere = len(readings) == len(result.points) > 1
    if is_everywhere and len(texts := {each.text for each in readings.values()}) == 1 and not is_solved:
        yield tag("p", f"The same at every point: {texts.pop()}.")
        return
    axes = {it.name: f"{it.title} ({it.unit})" if it.unit else it.title for it in result.numbers}
    groups: dict[tuple[str, ...], dict[Point, Reading]] = {}
    for point, reading in readings.items():
        groups.setdefault(tuple(name for name, _ in point.values), {})[point] = reading
    for names, group in groups.items():
        if len(names) == 1:
            up = "rate" if is_rate else f"mean ({heading.unit})" if heading.unit else "mean"
            line = {point.value: reading for point, reading in group.items()}
            yield charts.curve(title, (axes[names[0]], up), line, is_rate, goal, answer)
        elif len(names) == 2:
            cells = {(point.value, point.values[1][1]): reading for point, reading in group.items()}
            yield charts.heat_map(title, (axes[names[0]], axes[names[1]]), cells, is_rate)
    rows = [
        (result.describe(point), readings[point].text) for point in sorted(readings, key=lambda p: p.values)
    ]
    table = _table(("Point", "Result"), rows) if rows else tag("p", "No run gave it a value.")
    is_plotted = any(len(names) <= 2 for names in groups)
    yield tag("details", tag("summary", "The numbers"), table) if is_plotted else table


def _table(heads: Sequence[str], rows: Iterable[Sequence[Element | str]]) -> Element:
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("tr", *(tag("th", head) for head in heads)), *body)


def _outdating(changed: Sequence[Path]) -> Iterator[Element]:
    if changed:
        names = ", ".join(path.name for path in changed)
        yield tag("p", f"⚠ Out of date. Changed since this was played: {names}.", class_="warn")


def _problems(problems: Iterable[Problem]) -> Iterator[Element]:
    """Files go by their names alone, since the page leaves this computer."""
    errors, warnings = list[Element](), list[Element]()
    for each in problems:
        lines, glyph, style = (
            (errors, "✗", "bad") if each.severity is Severity.ERROR else (warnings, "⚠", "warn")
        )
        lines.append(
            tag("p", f"{glyph} {Path(each.file).name}:{each.line}: {each.sentence} {each.fix}", class_=style)
        )
    folded = tag("details", tag("summary", f"⚠ {len(warnings):,} warnings", class_="warn"), *warnings)
    yield from errors + (warnings if len(warnings) <= _UNFOLDED_WARNINGS else [folded])


def _listed(title: str, lines: Iterable[str]) -> Iterator[Element]:
    if items := [tag("li", line) for line in lines]:
        yield tag("h2", title)
        yield tag("ul", *items)
