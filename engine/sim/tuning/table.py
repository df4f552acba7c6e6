"""A sweep's result as CSV and as JSON."""

import csv
import io
from typing import Any

from engine.ogt.outputs import OutputKind
from engine.sim.tuning.question import Goal
from engine.sim.tuning.results import Point, SweepResult

SWEEP_CSV = OutputKind("a sweep's table", rb"line,outcome,passed,runs,", is_only_ours=True)

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def sweep_csv(result: SweepResult) -> bytes:
    """A row for each expectation and measure at each point that was played."""
    text = io.StringIO()
    table, names = csv.writer(text), [number.name for number in result.numbers]
    table.writerow(["line", "outcome", "passed", "runs", "rate", "low", "high", "mean", *map(as_text, names)])
    for point in (point for point in result.points if point.runs):
        values = [dict(point.values).get(name) for name in names]
        for index, heading in enumerate(result.expectations):
            rate = point.rate(index)
            shares = (round(share, 6) for share in (rate.share, *rate.interval))
            table.writerow([heading.line, as_text(f"expect {heading.text}"), *rate, *shares, None, *values])
        for index, heading in enumerate(result.measures):
            runs = sum(run.readings[index] is not None for run in point.runs)
            row = [heading.line, as_text(heading.text), None, runs, None, None, None]
            table.writerow([*row, point.mean(index), *values])
    return text.getvalue().encode()


def as_text(cell: str) -> str:
    """A spreadsheet would run a name such as `=guard` as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def sweep_json(result: SweepResult) -> dict[str, Any]:
    found: dict[str, Any] = {
        "stage": result.path,
        "seconds": result.seconds,
        "seeds": list(result.seeds),
        "mix": result.mix,
        "ms": round(result.wall_seconds * 1000, 3),
        "points": [_point_json(result, point) for point in result.points],
        "problems": [problem.as_json() for problem in result.problems],
    }
    if result.question.goal is Goal.SOLVE:
        found |= {"solution": _solution_json(result), "monotonic": result.is_monotonic}
    if result.question.goal is Goal.RANK:
        found["ranking"] = [
            {"field": each.number.name, "effect": each.effect, "clear": each.is_clear}
            for each in result.influences(result.outcome)
        ]
    return found | ({"message": result.conclusion} if result.conclusion else {})


def _point_json(result: SweepResult, point: Point) -> dict[str, Any]:
    rates = map(point.rate, range(len(result.expectations)))
    return {
        "values": dict(point.values),
        "expectations": [
            {
                "line": line,
                "expectation": f"expect {text}",
                **rate._asdict(),
                "rate": rate.share,
                "interval": rate.interval,
            }
            for (text, line, *_), rate in zip(result.expectations, rates, strict=True)
        ],
        "measures": [
            {
                "line": line,
                "measure": text,
                "mean": point.mean(index),
                "values": [run.readings[index] for run in point.runs],
            }
            for index, (text, line, *_) in enumerate(result.measures)
        ],
        "hashes": [run.hash for run in point.runs],
    }


def _solution_json(result: SweepResult) -> dict[str, Any] | None:
    if (solution := result.solution) is None:
        return None
    return {
        "values": dict(solution.point.values),
        "interval": solution.interval,
        "rate": solution.fresh.share,
        "rateInterval": solution.fresh.interval,
        "freshSeeds": list(solution.fresh_seeds),
        "confirmed": solution.is_confirmed,
    }
