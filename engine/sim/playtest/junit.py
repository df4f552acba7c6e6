"""Results as JUnit XML, with only the attributes that the strict schemas of CI servers allow."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from engine.ogt.outputs import OutputKind
from engine.ogt.problems import Problem, failing
from engine.sim.playtest.results import Playtest, StageResult

JUNIT = OutputKind("a JUnit report", rb"(<\?xml[^>]*>)?\s*<testsuite", is_only_ours=True)

_Naming: TypeAlias = Callable[[str | Path], str]


def junit_xml(playtest: Playtest, name_of: _Naming = str, *, strict: bool = False) -> bytes:
    """A suite for each stage, with a case for each rate, other expectation and seed, and failing problem.

    A server knows a case by its name, so `name_of` should give a file the same one in every checkout.
    """
    root = Element("testsuites", name="playbench")
    for stage in playtest.stages:
        _add_stage(root, stage, name_of, strict)
    if others := failing(playtest.other_problems, strict):
        _add_problems(_add(root, "testsuite", name="other files", time=0), others, name_of)
    for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        for element in (root, *root):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _add_stage(root: Element, stage: StageResult, name_of: _Naming, strict: bool) -> None:
    wall_seconds = sum(result.wall_seconds for result in stage.seeds)
    suite = _add(root, "testsuite", name=stage.name, time=f"{wall_seconds:.3f}")
    properties = _add(suite, "properties")
    _add(properties, "property", name="stage", value=name_of(stage.path))
    _add(properties, "property", name="covers", value=stage.coverage)
    _add_problems(suite, failing(stage.problems, strict), name_of)
    for tally in (tally for tally in stage.tallies if tally.wanted):
        case = _add(suite, "testcase", name=f"{tally.expectation} [rate]", classname=stage.name, time=0)
        if not tally.is_met:
            failure = _add(case, "failure", message=f"It {tally.sentence}", type="rate")
            failure.text = _printable(f"{name_of(stage.path)}:{tally.line}")
    for result in stage.seeds:
        for outcome in (outcome for outcome in result.outcomes if outcome.line not in stage.wanted_rates):
            name = f"{outcome.expectation} [seed {result.seed}]"
            case = _add(suite, "testcase", name=name, classname=stage.name, time=0)
            if not outcome.passed:
                message = f"Seed {result.seed}, tick {outcome.tick}: {outcome.found}."
                failure = _add(case, "failure", message=message, type="expectation")
                failure.text = _printable(f"{name_of(stage.path)}:{outcome.line}")


def _add_problems(suite: Element, problems: Iterable[Problem], name_of: _Naming) -> None:
    for problem in (replace(each, file=name_of(each.file)) for each in problems):
        name = f"{problem.file}:{problem.line}"
        case = _add(suite, "testcase", name=name, classname=suite.get("name"), time=0)
        _add(case, "error", message=problem, type=problem.code)


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: _printable(value) for name, value in attributes.items()})


def _printable(value: object) -> str:
    """XML cannot hold control characters, which names may."""
    return "".join(character if character.isprintable() else " " for character in str(value))
