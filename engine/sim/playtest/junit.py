"""Results as JUnit XML, which CI servers read."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from engine.ogt.outputs import OutputKind
from engine.ogt.problems import Severity
from engine.sim.playtest.results import StageResult

JUNIT = OutputKind("a JUnit report", rb"(<\?xml[^>]*>)?\s*<testsuite", is_only_ours=True)


def junit_xml(stages: list[StageResult]) -> bytes:
    """A suite for each stage, and a case for each expectation at each seed."""
    root = Element("testsuites", name="playbench")
    for stage in stages:
        _add_suite(root, stage)
    for count in ("tests", "failures", "errors"):
        root.set(count, str(sum(int(suite.attrib[count]) for suite in root)))
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _add_suite(root: Element, stage: StageResult) -> None:
    errors = [problem for problem in stage.problems if problem.severity is Severity.ERROR]
    suite = _add(root, "testsuite", name=stage.name, file=stage.path, errors=len(errors))
    for problem in errors:
        case = _add(
            suite, "testcase", name=f"line {problem.line} loads", classname=stage.name, file=problem.file
        )
        _add(case, "error", message=problem, type=problem.code)
    for result in stage.seeds:
        for outcome in result.outcomes:
            name = f"{outcome.expectation} [seed {result.seed}]"
            case = _add(
                suite, "testcase", name=name, classname=stage.name, file=stage.path, line=outcome.line
            )
            if not outcome.passed:
                _add(case, "failure", message=f"Seed {result.seed}, tick {outcome.tick}: {outcome.found}.")
    seconds = sum(result.seconds for result in stage.seeds)
    suite.attrib |= {"tests": str(len(suite)), "failures": str(len(stage.failures)), "time": f"{seconds:.3f}"}


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    """XML cannot hold control characters, which names may."""
    texts = {
        name: "".join(c if c.isprintable() else " " for c in str(value)) for name, value in attributes.items()
    }
    return SubElement(parent, tag, texts)
