"""Nodes that run one child, and change when it runs or what it returns."""

from engine.ai.node import Node, NodeKind, Operation, Outcomes, Visits, spell_term
from engine.ai.terms import Family, Opcode, Status, Takes, seconds_field
from engine.ogt.schema import Field, Kind


class Decorator(NodeKind):
    family = Family.DECORATOR


class Invert(Decorator):
    keyword = "invert"
    later = "Inverter"
    opcode = Opcode.INVERT
    title = "The opposite"
    icon = "mdi6.swap-vertical"
    help = "Swaps its child's success and failure."

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        swapped = {Status.SUCCESS: Status.FAILURE, Status.FAILURE: Status.SUCCESS}
        return Outcomes(swapped.get(status, status) for status in children[0])


class Succeed(Decorator):
    keyword = "succeed"
    later = "ForceSuccess"
    opcode = Opcode.SUCCEED
    title = "Never fail"
    icon = "mdi6.check-all"
    help = "Turns its child's failure into success."

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return Outcomes(Status.SUCCESS if status is Status.FAILURE else status for status in children[0])


class Repeat(Decorator):
    keyword = "repeat"
    takes = Takes.COUNT
    opcode = Opcode.REPEAT
    title = "Repeat {times}"
    icon = "mdi6.repeat"
    help = "Runs its child again, once a think, until it has succeeded so many times. A failure ends it."
    example = "3"
    amount = Field("count", Kind.U32, 0, "How many successes it needs; 0 is for ever.", low=0)

    def operation(self, node: Node) -> Operation:
        return Operation(repeats=node.amount)

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        ends = children[0] if node.amount else children[0] - {Status.SUCCESS}
        return ends if node.amount == 1 else ends | {Status.RUNNING}

    def reason(self, node: Node, visits: Visits) -> str:
        visit = visits[node]
        return (
            f"its child has succeeded {visit.cursor} times so far" if visit.answer is Status.RUNNING else ""
        )


class Timed(Decorator):
    """May fail by the clock, without ticking its child."""

    takes = Takes.SECONDS

    def operation(self, node: Node) -> Operation:
        return Operation(seconds=node.amount)

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return children[0] | {Status.FAILURE}


class Cooldown(Timed):
    keyword = "cooldown"
    opcode = Opcode.COOLDOWN
    title = "Cool down for {amount} s"
    icon = "mdi6.snowflake"
    help = "After its child succeeds, fails for a while without ticking it."
    example = "1"
    amount = seconds_field("seconds", 1.0, "How long it fails after a success.")

    def reason(self, node: Node, visits: Visits) -> str:
        is_cooling = not self.deciding_child(node, visits)
        return f"it cools down for another {visits[node].remaining:.2f} s" if is_cooling else ""


class Timeout(Timed):
    keyword = "timeout"
    opcode = Opcode.TIMEOUT
    title = "Give up after {amount} s"
    icon = "mdi6.timer-alert-outline"
    help = "Resets its child and fails once the child has run for too long."
    example = "5"
    amount = seconds_field("seconds", 5.0, "How long the child may run.")

    def reason(self, node: Node, visits: Visits) -> str:
        return "" if self.deciding_child(node, visits) else f"its {spell_term(node.amount)} s ran out"
