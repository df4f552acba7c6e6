"""A think in sentences: what a check compared, and why a part of a behaviour did or did not run."""

from engine.ai.behaviour import Part, State, Transition
from engine.ai.comparisons import describe_check, show
from engine.ai.node import Node, spell_term
from engine.ai.trace import Trace
from engine.ai.wording import OUTCOMES, mention

_EDITED = "the agent has not thought since it was edited"
_OFF = "it is switched off"


def check_values(trace: Trace, node: Node, *, brief: bool = False) -> str:
    """Such as "Foe.hp is 42, not below 30", or "it is 42". Empty unless this think ticked the check."""
    visit = trace.visits.get(node)
    return describe_check(node.test, visit, brief=brief) if visit and node.test else ""


def why(trace: Trace, part: Part) -> str:
    """`part` is one of `trace.behaviour`'s."""
    if isinstance(part, State):
        return _why_state(trace, part)
    if isinstance(part, Transition):
        return _why_transition(trace, part)
    if part in trace.visits:
        parent = trace.behaviour.parent(part)
        choice = parent and parent.kind.choice(parent, part, trace.visits)
        if choice:
            return f"It won, and {OUTCOMES[trace.answer_of(part)]}: {choice}."
        return f"It {_outcome(trace, part)}."
    sentence = f"It did not run: {_obstacle(trace, part)}."
    if preemption := trace.preemptions.get(part):
        tick, cause = preemption
        when = (
            "It was pre-empted just now" if tick == trace.tick else f"It was last pre-empted at tick {tick}"
        )
        sentence += f" {when}, by {mention(cause)}."
    return sentence


def _outcome(trace: Trace, node: Node) -> str:
    """What a node that was ticked returned, and why."""
    outcome, reason = OUTCOMES[trace.answer_of(node)], node.kind.reason(node, trace.visits)
    if not reason and (child := node.kind.deciding_child(node, trace.visits)):
        reason = _decided(trace, child)
    return f"{outcome}: {reason}" if reason else outcome


def _decided(trace: Trace, node: Node) -> str:
    """Names the node that gave a branch its status, skipping the levels that only passed it on."""
    while node.kind.only_passes_on(trace.answer_of(node)) and (
        child := node.kind.deciding_child(node, trace.visits)
    ):
        node = child
    return f"{mention(node)} {_outcome(trace, node)}"


def _obstacle(trace: Trace, node: Node) -> str:
    """What kept a node from being ticked."""
    path, state = trace.behaviour.path(node), trace.behaviour.state_of(node)
    if off := next((each for each in path[::-1] if each.is_off), None):
        return _OFF if off is node else f"above it, {mention(off)} is switched off"
    if node in trace.behaviour.skipped:
        return "all of its children are switched off"
    depth = sum(ancestor in trace.visits for ancestor in path)
    if depth == 0:
        return _outside_body(trace, node, state) if state else _EDITED
    parent, branch = path[depth - 1], path[depth]
    if choice := parent.kind.choice(parent, branch, trace.visits):
        return choice
    earlier = [child for child in parent.children if child.index < branch.index and child in trace.visits]
    if earlier:
        return f"before it, {_decided(trace, earlier[-1])}"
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
    if way.is_off:
        return _OFF
    if way in trace.visits:
        tested = [check for check in way.checks if check in trace.visits]
        lasted = f"{source.name} has lasted {show(trace.visits[way].left)} s of {spell_term(way.after)} s"
        return check_values(trace, tested[-1]) if tested else lasted
    if source is trace.previous_state and trace.taken:
        return f"{mention(trace.taken)} comes first, and was taken"
    if source is trace.state and trace.taken:
        return f"{source.name} has only just been entered"
    return _elsewhere(trace, source)


def _why_transition(trace: Trace, way: Transition) -> str:
    if way is not trace.taken:
        return f"It was not taken: {_held_back(trace, way)}."
    reasons = [check_values(trace, check) for check in way.checks if check in trace.visits]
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
