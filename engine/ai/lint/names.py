"""Operands that are unknown or of the wrong type, and keys and routes that nothing uses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np

from engine.ai import components, grammar
from engine.ai.behaviour import Behaviour
from engine.ai.lint.catalogue import Lint
from engine.ai.lint.repairs import operand_places, rename_operand
from engine.ai.lint.surroundings import Surroundings
from engine.ai.node import Comparison, Node, Term, spell_term
from engine.ai.operands import consequence, operand_kinds, split_field
from engine.ai.reader import MAX_SUGGESTIONS
from engine.ai.terms import BUILT_IN_KEYS, FAR, SAME
from engine.nav import components as nav
from engine.ogt import edits
from engine.ogt.problems import Report
from engine.ogt.schema import Kind, nearest_name
from engine.ogt.spelling import is_word, spell_number
from engine.ogt.tokens import excerpt
from engine.world import components as world

_ENGINE_RECORDS = (*world.COMPONENTS, *nav.COMPONENTS, *components.COMPONENTS)
_ENGINE_NAMES = {record.name for record in _ENGINE_RECORDS}
_POINTS = (Kind.VEC2, Kind.VEC3, Kind.QUAT)
_SLIP_LIKENESS = 0.9


def lint_operands(behaviour: Behaviour, surroundings: Surroundings, report: Report) -> None:
    records = list(surroundings.records)
    kinds = operand_kinds(behaviour, (*_ENGINE_RECORDS, *records))
    knows_game = any(record.name not in _ENGINE_NAMES for record in records)
    is_complete = knows_game and not surroundings.are_records_partial
    readers: dict[str, list[Node]] = defaultdict(list)
    for user in surroundings.users:
        kinds = operand_kinds(user) | kinds
    for node in behaviour.own_nodes:
        _scores(node, kinds, report)
        for name in dict.fromkeys(_meant_as_operands(node)):
            readers[name].append(node)
        if node.test:
            _comparison(node, node.test, kinds, report)
            _hearing(node, node.test, surroundings, report)
        elif isinstance(node.subject, str) and kinds.get(node.subject) not in (None, Kind.ENTITY, *_POINTS):
            message = f"{excerpt(node.subject)} is neither a point nor an entity, so this always fails."
            Lint.NOT_A_PLACE.warn(
                report, node.entry.value_place(), message, "Name a place, such as `lastSeen`."
            )
    for count, name in enumerate(name for name in readers if name not in kinds):
        candidates = kinds if count < MAX_SUGGESTIONS else {}
        if is_complete or not _may_be_field(name, kinds) or _is_slip(name, candidates):
            _unknown(name, readers[name], candidates, report)


def _scores(option: Node, kinds: Mapping[str, Kind | None], report: Report) -> None:
    for score in option.scores:
        if isinstance(score.input, str) and kinds.get(score.input) in (Kind.ENTITY, *_POINTS):
            message = f"{excerpt(score.input)} is no number, so this score is always 0, even under `inverse`."
            fix = "Read a number, such as `targetDistance`, or one component of a field."
            Lint.NOT_A_NUMBER.warn(report, score.entry.value_place(), message, fix)


def _meant_as_operands(node: Node) -> Sequence[str]:
    """The `speed` of `chase speed 4` has a warning of its own."""
    is_option = len(node.entry.values) > 1 and node.kind.option(str(node.subject))
    return () if is_option else node.operands


def _is_slip(name: str, kinds: Mapping[str, Kind | None]) -> bool:
    meant = _meant(name, kinds) or ""
    return SequenceMatcher(None, name.casefold(), meant.casefold()).ratio() >= _SLIP_LIKENESS


def _may_be_field(name: str, kinds: Mapping[str, Kind | None]) -> bool:
    parts = split_field(name)
    return parts is not None and parts.record not in kinds and parts.record not in (*_ENGINE_NAMES, "og")


def _unknown(name: str, readers: Sequence[Node], kinds: Mapping[str, Kind | None], report: Report) -> None:
    """One warning for a name, whose fix renames every use."""
    entry, index = operand_places(readers[0], name)[0]
    place, message = entry.value_place(index), consequence(readers[0], name)
    stem = name.partition(".")[0]
    if stem in kinds:
        fix = f"Keys have no lanes or fields: `{stem}` can only be read whole."
        Lint.UNKNOWN_OPERAND.warn(report, place, message, fix)
    elif meant := _meant(name.removeprefix("og."), kinds):
        repair = rename_operand(readers, name, meant)
        Lint.UNKNOWN_OPERAND.warn(report, place, message, f"Change it to {excerpt(meant)}.", *repair)
    else:
        fix = (
            "Declare it in the game's TypeScript, or in a stage." if "." in name else "Declare it with `key`."
        )
        Lint.UNKNOWN_OPERAND.warn(report, place, message, fix)


def _meant(name: str, kinds: Mapping[str, Kind | None]) -> str | None:
    """The nearest name. Part by part for a field, or a shared record would make any two look alike."""
    record, dot, field = name.partition(".")
    if not dot:
        return nearest_name(name, (known for known in kinds if "." not in known))
    meant_record = nearest_name(record, {known.partition(".")[0] for known in kinds if "." in known})
    prefix = f"{meant_record}."
    meant_field = nearest_name(
        field, (known.removeprefix(prefix) for known in kinds if known.startswith(prefix))
    )
    return prefix + meant_field if meant_field else None


def _comparison(node: Node, test: Comparison, kinds: Mapping[str, Kind | None], report: Report) -> None:
    def is_point(term: Term | None) -> bool:
        return isinstance(term, tuple) or (isinstance(term, str) and kinds.get(term) in _POINTS)

    left, operator, right = test
    if operator and (is_point(left) or is_point(right)) and right not in (0, (0, 0, 0)):
        message = "A point is compared by its distance from 0 0 0, so 3 4 0 is the same as 0 0 5."
        fix = "Compare `targetDistance`, or one lane of a field."
        Lint.POINT_AS_NUMBER.warn(report, node.entry, message, fix)
    elif operator in ("is", "not") and isinstance(right, float) and (flaw := _inexact(left, right, kinds)):
        fix = "Compare with `atLeast` or `atMost` instead."
        Lint.EXACT_FRACTION.warn(report, node.entry.value_place(1), flaw, fix)


def _inexact(name: str, number: float, kinds: Mapping[str, Kind | None]) -> str | None:
    spelt = spell_term(number)
    if name in BUILT_IN_KEYS:
        is_measured = kinds[name] is Kind.F32 and number not in (0, FAR)
        return f"`{name}` is measured, so it is hardly ever exactly {spelt}." if is_measured else None
    if number.is_integer() or "." not in name or kinds.get(name) is Kind.F64:
        return None
    if abs(float(np.float32(number)) - number) >= SAME:
        return f"A 32-bit field cannot hold {spelt} exactly, so {excerpt(name)} never equals it."
    return f"{excerpt(name)} must be exactly {spelt}, which a computed fraction seldom is."


def _hearing(node: Node, test: Comparison, surroundings: Surroundings, report: Report) -> None:
    every = surroundings.think_every
    if every > 1 and "heard" in node.operands:
        window = spell_number(round((every - 0.5) / surroundings.rate, 4))
        is_plain = test in (Comparison("heard"), Comparison("heard", "is", True))
        repair = edits.set_values(node.entry, ["sinceHeard", "below", window]) if is_plain else ()
        message = f"`heard` lasts one tick, and an agent thinks only every {every}, so it can miss a noise."
        Lint.HEARD_MISSED.warn(report, node.entry, message, f"Test `sinceHeard below {window}`.", *repair)


def lint_declarations(behaviour: Behaviour, users: Sequence[Behaviour], report: Report) -> None:
    if any(node.kind is grammar.INERT for node in behaviour.every_node):
        return  # it may use anything
    family = (behaviour, *users)  # they share one blackboard
    read = {word for each in family for name in each.operands for word in (name, name.partition(".")[0])}
    declared = {name for each in family for name in each.all_keys}
    writers = {node.name: node for node in behaviour.every_node[::-1] if node.kind is grammar.SET}
    for name, key in behaviour.keys.items():
        if name not in read and name not in writers:
            Lint.UNUSED_KEY.warn(
                report, key.entry, f"Nothing uses the key `{name}`.", "Remove it.", *edits.remove(key.entry)
            )
    for name, writer in writers.items():
        if writer.calls:
            continue
        if writer.value is not None and name not in read:
            message = f"{excerpt(name)} is set, but no node reads it."
            Lint.UNUSED_KEY.warn(
                report, writer.entry, message, "Check its spelling, unless the game reads it."
            )
        elif writer.value is not None and name not in declared:
            _undeclared(behaviour, writer, report)
    walked = {node.name for each in family for node in each.nodes if node.kind is grammar.PATROL}
    for name, route in behaviour.routes.items():
        if name not in walked:
            message = f"No patrol walks the route {excerpt(name)}."
            Lint.UNUSED_ROUTE.warn(report, route.entry, message, "Remove it.", *edits.remove(route.entry))


def _undeclared(behaviour: Behaviour, writer: Node, report: Report) -> None:
    start = "0 0 0" if isinstance(writer.value, tuple) else "false" if isinstance(writer.value, bool) else "0"
    line, top = f"key {writer.name} {start}", behaviour.document.root
    before = next(entry.index for entry in top.children if entry.key not in ("name", "key"))
    repair = edits.insert(top, line, before) if is_word(writer.name) else ()
    message = f"{excerpt(writer.name)} is not declared, so every check of it fails until it has been set."
    Lint.UNDECLARED_KEY.warn(report, writer.entry, message, f"Add {excerpt(line)}.", *repair)
