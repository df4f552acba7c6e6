"""A think in sentences: what a check compared, and why a part of a behaviour did or did not run."""

from engine.ai import grammar
from engine.ai.behaviour import Node, Part, State, Term, Transition, Value, spell_term
from engine.ai.grammar import Family, Status
from engine.ai.trace import Length, Trace, Visit
from engine.ai.values import Handle
from engine.ai.wording import mention
from engine.world.records import INDEX_MASK

_OUTCOMES = {Status.RUNNING: "is running", Status.SUCCESS: "succeeded", Status.FAILURE: "failed"}
_DIGITS = 4
_EDITED = "the agent has not thought since it was edited"


def check_values(trace: Trace, node: Node, *, named: bool = True) -> str:
    """Such as "Foe.hp 42 below 30: no", or "42 below 30: no". Empty unless this think ticked the check."""
    visit = trace.visits.get(node)
    if visit is None or node.test is None:
        return ""
    left, operator, right = node.test
    if operator and visit.right is None:
        return f"{right} is unknown: no"
    if visit.left is None:
        return f"{left} is unknown: no"
    verdict = "yes" if visit.answer is Status.SUCCESS else "no"
    if right is None:
        tested = left if isinstance(visit.left, bool) else _side(left, visit.left, False, named)
        return f"{tested}: {verdict}"
    # Rounding must not make two different numbers look the same.
    exact = visit.left != visit.right and _show(visit.left) == _show(visit.right)
    sides = _side(left, visit.left, exact, named), _side(right, visit.right, exact, named)
    return f"{sides[0]} {grammar.OPERATORS[operator]} {sides[1]}: {verdict}"


def why(trace: Trace, part: Part) -> str:
    """`part` is one of `trace.behaviour`'s."""
    if isinstance(part, State):
        return _why_state(trace, part)
    if isinstance(part, Transition):
        return _why_transition(trace, part)
    if part in trace.visits:
        return f"It {_outcome(trace, part)}."
    sentence = f"It did not run: {_obstacle(trace, part)}."
    if preemption := trace.preemptions.get(part):
        tick, cause = preemption
        when = (
            "It was pre-empted just now" if tick == trace.tick else f"It was last pre-empted at tick {tick}"
        )
        sentence += f" {when}, by {mention(cause)}."
    return sentence


def _side(term: Term, value: Value | None, exact: bool, named: bool) -> str:
    if isinstance(term, str | tuple):
        return f"{spell_term(term)} {_show(value, exact)}" if named else _show(value, exact)
    return spell_term(term)


def _show(value: Value | None, exact: bool = False) -> str:
    if isinstance(value, Handle):
        return f"#{value & INDEX_MASK}" if value else "nobody"
    if not isinstance(value, float):
        return "unknown" if value is None else spell_term(value)
    number = spell_term(
        value if exact else float(f"{value:.{_DIGITS}g}") if abs(value) < 1e3 else round(value, 0)
    )
    return f"(length {number})" if isinstance(value, Length) else number


def _outcome(trace: Trace, node: Node) -> str:
    """What a node that was ticked answered, and why."""
    visit = trace.visits[node]
    if node.test:
        return f"{_OUTCOMES[visit.answer]} ({check_values(trace, node)})"
    reason = _reason(trace, node, visit)
    return f"{_OUTCOMES[visit.answer]}: {reason}" if reason else _OUTCOMES[visit.answer]


def _reason(trace: Trace, node: Node, visit: Visit) -> str:
    ticked = [child for child in node.children if child in trace.visits]
    has_failed = visit.answer is Status.FAILURE
    if node.kind.family is Family.MOVEMENT:
        return _movement(trace, node, visit)
    match node.kind:
        case grammar.WAIT if visit.answer is Status.RUNNING:
            return f"{_seconds(trace, trace.tick - visit.since)} of {spell_term(node.amount)} s have passed"
        case grammar.COMMAND | grammar.COOLDOWN if has_failed and not ticked:
            return f"it cools down for another {_seconds(trace, visit.until - trace.tick)}"
        case grammar.TIMEOUT if not ticked:
            return f"its {spell_term(node.amount)} s ran out"
        case grammar.REPEAT if visit.answer is Status.RUNNING:
            return f"its child has succeeded {visit.cursor} times so far"
        case grammar.SELECTOR if has_failed:
            return "every child failed"
        case grammar.INERT:
            return "Playbench does not run this kind of node"
        case grammar.PARALLEL:
            ticked = [child for child in ticked if trace.answer_of(child) is visit.answer][:1]
    return _decided(trace, ticked[-1]) if ticked else ""


def _decided(trace: Trace, node: Node) -> str:
    """Names the node that gave a branch its answer, skipping the levels that only passed it on."""
    while node.kind in (grammar.SEQUENCE, grammar.STEPS, grammar.BODY) or (
        node.kind is grammar.SELECTOR and trace.answer_of(node) is not Status.FAILURE
    ):
        node = next(child for child in node.children[::-1] if child in trace.visits)
    return f"{mention(node)} {_outcome(trace, node)}"


def _movement(trace: Trace, node: Node, visit: Visit) -> str:
    if trace.tick < visit.until:
        return f"it pauses for another {_seconds(trace, visit.until - trace.tick)}"
    if not isinstance(visit.left, float):
        return (
            "there is no target"
            if node.subject == "target"
            else f"{node.subject} is no point or living entity"
        )
    gap = f"{visit.left:.2f} m"
    match node.kind:
        case grammar.CHASE:
            return f"it is {gap} away, and its reach is {spell_term(node.option('reach'))} m"
        case grammar.FLEE:
            return f"it is {gap} away, and wants {spell_term(node.option('distance'))} m"
        case grammar.PATROL if visit.answer is Status.RUNNING:
            return f"it heads for point {visit.cursor + 1} of {node.name}"
    endings = {Status.SUCCESS: "it has arrived", Status.FAILURE: f"there is no way to its goal, {gap} off"}
    return endings.get(visit.answer, f"its goal is {gap} away")


def _obstacle(trace: Trace, node: Node) -> str:
    """What kept a node from being ticked."""
    path, state = trace.behaviour.path(node), trace.behaviour.state_of(node)
    depth = sum(ancestor in trace.visits for ancestor in path)
    if depth == 0:
        return _outside_body(trace, node, state) if state else _EDITED
    parent, branch = path[depth - 1], path[depth]
    earlier = [child for child in parent.children if child.index < branch.index and child in trace.visits]
    if parent.kind is grammar.SELECTOR:
        return f"{mention(earlier[-1])} has priority, and {_OUTCOMES[trace.answer_of(earlier[-1])]}"
    if earlier:
        return f"before it, {_decided(trace, earlier[-1])}"
    if parent.kind is grammar.STEPS:
        return f"{mention(parent)} resumed at a later step"
    return f"above it, {mention(parent)} {_outcome(trace, parent)}"


def _outside_body(trace: Trace, node: Node, state: State) -> str:
    if node in state.enter or node in state.exit:
        return f"it runs only when {state.name} is {'entered' if node in state.enter else 'left'}"
    way = next((way for way in state.transitions if node in way.checks), None)
    return _held_back(trace, way) if way else _elsewhere(trace, state)


def _elsewhere(trace: Trace, state: State) -> str:
    current = trace.state or state
    return _EDITED if current is state else f"the agent is in {current.name}, not in {state.name}"


def _held_back(trace: Trace, way: Transition) -> str:
    """Why a transition was not taken."""
    source = trace.behaviour.states[way.source]
    if way in trace.visits:
        tested = [check for check in way.checks if check in trace.visits]
        lasted = f"{source.name} has lasted {_show(trace.visits[way].left)} s of {spell_term(way.after)} s"
        return check_values(trace, tested[-1]) if tested else lasted
    if source is trace.previous_state and trace.taken:
        return f"{mention(trace.taken)} comes first, and was taken"
    if source is trace.state and trace.taken:
        return f"{source.name} has only just been entered"
    return _elsewhere(trace, source)


def _why_transition(trace: Trace, way: Transition) -> str:
    if way is not trace.taken:
        return f"It was not taken: {_held_back(trace, way)}."
    reasons = [check_values(trace, check) for check in way.checks]
    if way.after > 0:
        reasons.insert(0, f"{spell_term(way.after)} s have passed")
    return f"It was taken: {'; '.join(reasons) or 'it has no conditions'}."


def _why_state(trace: Trace, state: State) -> str:
    if state is trace.state:
        if trace.taken:
            return f"The agent has just entered it, by {mention(trace.taken)}."
        return f"The agent has been in it for {_seconds(trace, trace.tick - trace.entered)}."
    if state is trace.previous_state and trace.taken:
        return f"The agent has just left it, by {mention(trace.taken)}."
    current = trace.state or state
    ways = [way for way in current.transitions if way.target == state.index]
    if not ways:
        return f"The agent is in {current.name}, and no transition leads from there to {state.name}."
    reasons = "; ".join(f"{mention(way)} was not taken: {_held_back(trace, way)}" for way in ways)
    return f"The agent is in {current.name}, and {reasons}."


def _seconds(trace: Trace, ticks: int) -> str:
    return f"{ticks / trace.rate:.2f} s"
