"""Lines of another release than the project's. They run as that release runs them."""

from collections.abc import Iterator

from engine.ai import grammar, releases
from engine.ai.behaviour import Behaviour
from engine.ai.lint.catalogue import Lint
from engine.ai.terms import Dialect
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report

LATE_REFUSAL = "This project's release refuses the file for that."


def lint_release(behaviour: Behaviour, report: Report) -> None:
    if behaviour.document.is_declaration:
        return  # it has one set of words, and the reader refuses the rest
    is_late = behaviour.generation.is_late
    _keywords(behaviour, report)
    verdict = LATE_REFUSAL if is_late else "A time then acts as 0, and later releases refuse it."
    for entry, message, fix, repair in releases.negative_numbers(behaviour):
        Lint.NEGATIVE.warn(report, entry.value_place(), f"{message} {verdict}", fix, *repair)
    for entry, message, fix, _ in releases.empty_name(behaviour) if is_late else ():
        Lint.OTHER_RELEASE.warn(report, entry, f"{message} {LATE_REFUSAL}", fix)
    for node in () if is_late else behaviour.own_nodes:
        if node.kind.is_new and not node.kind.inside:
            message = (
                f"`{node.entry.key}` came in a later release. It runs here, but Origin 0.1.0 refuses it."
            )
            fix = 'If the game is newer, say so in project.ogt: `engine "0.9.0"`.'
            Lint.LATER_NODE.warn(report, node.entry, message, fix)


def _keywords(behaviour: Behaviour, report: Report) -> None:
    """One warning, whose fix renames them all."""
    dialect = grammar.dialect_of(behaviour.generation)
    own_words = grammar.TRANSLATIONS[dialect]
    entries = sorted(_keyword_entries(behaviour), key=lambda entry: entry.line)
    foreign = [entry for entry in entries if entry.key in own_words]
    if not foreign:
        return
    word = foreign[0].key
    repair = [splice for entry in foreign for splice in edits.set_key(entry, own_words[entry.key])]
    if dialect is Dialect.LATER:
        message = f"`{word}` is Origin 0.1.0's word for `{own_words[word]}`. {LATE_REFUSAL}"
        Lint.OTHER_RELEASE.warn(report, foreign[0], message, "Use the new words throughout.", *repair)
        return
    message = f"`{word}` is a later word for `{own_words[word]}`. Origin 0.1.0 refuses it."
    if any(grammar.RENAMED.get(entry.key) is Dialect.ORIGINAL for entry in entries):
        message += " This file also has the old words, which the newest releases refuse."
    Lint.LATER_KEYWORDS.warn(report, foreign[0], message, "For 0.1.0, use its words throughout.", *repair)


def _keyword_entries(behaviour: Behaviour) -> Iterator[Entry]:
    yield from (node.entry for node in behaviour.own_nodes if node.kind is not grammar.INERT)
    for state in behaviour.states:
        yield from state.entry.all(*grammar.ENTER_HOOKS)
