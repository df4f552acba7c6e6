"""Nodes that run several children."""

from engine.ai.node import Node, NodeKind, Operation, Outcomes, Visits
from engine.ai.terms import POLICY, Family, Opcode, Status, Takes
from engine.ai.wording import OUTCOMES, mention


class InOrder(NodeKind):
    """Runs its children in turn for as long as they return its `neutral` status."""

    family = Family.COMPOSITE
    takes = Takes.LABEL

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        go_on, reached = self.neutral(node), Outcomes()
        for child in children:
            reached |= child - {go_on}
            if go_on not in child:
                return reached
        return reached | {go_on}

    def only_passes_on(self, status: Status) -> bool:
        return True


class Selector(InOrder):
    keyword = "selector"
    later = "ReactiveFallback"
    opcode = Opcode.SELECTOR
    title = "{label}First that works"
    icon = "mdi6.help-rhombus-outline"
    help = "Tries its children in order on every think, and stops at the first that does not fail."

    def neutral(self, node: Node) -> Status:
        return Status.FAILURE

    def reason(self, node: Node, visits: Visits) -> str:
        return "every child failed" if visits[node].answer is Status.FAILURE else ""

    def only_passes_on(self, status: Status) -> bool:
        return status is not Status.FAILURE

    def choice(self, node: Node, child: Node, visits: Visits) -> str:
        winner = self.deciding_child(node, visits)
        if child in visits or winner is None:
            return ""
        return f"{mention(winner)} has priority, and {OUTCOMES[visits[winner].answer]}"


class ReactiveSequence(InOrder):
    opcode = Opcode.SEQUENCE
    is_reactive_sequence = True
    icon = "mdi6.arrow-right-bold-outline"


class Sequence(ReactiveSequence):
    keyword = "sequence"
    later = "ReactiveSequence"
    title = "{label}While all hold"
    help = "Runs its children in order on every think, and stops at the first that does not succeed."


class Body(ReactiveSequence):
    """Never written: it stands over a state's nodes when there are several, and its entry is the state's."""

    keyword = "state"
    title = "While all hold"
    help = "A state's several nodes run as one sequence."


class Steps(InOrder):
    keyword = "steps"
    later = "Sequence"
    opcode = Opcode.STEPS
    title = "{label}Step by step"
    icon = "mdi6.format-list-numbered"
    help = "Runs its children in turn and resumes at the one that is running. A failure starts it over."

    def choice(self, node: Node, child: Node, visits: Visits) -> str:
        is_past = all(other.index > child.index for other in node.children if other in visits)
        return f"{mention(node)} resumed at a later step" if is_past else ""


class Parallel(NodeKind):
    keyword = "parallel"
    family = Family.COMPOSITE
    takes = Takes.LABEL
    opcode = Opcode.PARALLEL
    title = "{label}Together, until {policy}"
    icon = "mdi6.call-split"
    help = "Ticks every child on every think. Only that think counts, and finished children start again."
    options = (POLICY,)

    def operation(self, node: Node) -> Operation:
        return Operation(needs_all=not node.option(POLICY.name))

    def neutral(self, node: Node) -> Status:
        return Status.FAILURE if node.option(POLICY.name) else Status.SUCCESS

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        unanimous, possible = self.neutral(node), Outcomes().union(*children)
        return possible if all(unanimous in child for child in children) else possible - {unanimous}

    def deciding_child(self, node: Node, visits: Visits) -> Node | None:
        ticked = (child for child in node.children if child in visits)
        return next((child for child in ticked if visits[child].answer is visits[node].answer), None)
