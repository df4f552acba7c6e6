"""Checks, and the actions that do not move the agent."""

from engine.ai.comparisons import describe_check
from engine.ai.node import Comparison, Node, NodeKind, Operation, Outcomes, Visits, spell_term
from engine.ai.terms import Family, Opcode, Rerun, Status, Takes, seconds_field


class Check(NodeKind):
    keyword = "check"
    family = Family.CHECK
    takes = Takes.TEST
    opcode = Opcode.CHECK
    title = "{test}"
    icon = "mdi6.help-circle-outline"
    help = "Succeeds if a key or field passes a test, and fails if it does not or is unknown."
    example = "sees"

    def operation(self, node: Node) -> Operation:
        left, operator, right = node.test or Comparison("")
        return Operation(operand=left, operator=operator, value=right)

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return Outcomes({Status.SUCCESS, Status.FAILURE})

    def reason(self, node: Node, visits: Visits) -> str:
        return describe_check(node.test, visits[node]) if node.test else ""


class Instant(NodeKind):
    family = Family.ACTION

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return Outcomes({Status.SUCCESS})


class Wait(NodeKind):
    keyword = "wait"
    family = Family.ACTION
    takes = Takes.SECONDS
    opcode = Opcode.WAIT
    title = "Wait {amount} s"
    icon = "mdi6.timer-sand"
    help = "Runs for a while, then succeeds."
    example = "1"
    amount = seconds_field("seconds", 1.0, "How long it runs.")

    def operation(self, node: Node) -> Operation:
        return Operation(seconds=node.amount)

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return Outcomes({Status.SUCCESS, Status.RUNNING} if self.waits(node) else {Status.SUCCESS})

    def waits(self, node: Node) -> bool:
        return node.amount > 0

    def rerun(self, node: Node) -> tuple[Rerun, str] | None:
        effect = "this wait starts again and that node gets only one think at a time"
        return (Rerun.RESTARTS, effect) if self.waits(node) else None

    def reason(self, node: Node, visits: Visits) -> str:
        visit = visits[node]
        passed = f"{visit.elapsed:.2f} s of {spell_term(node.amount)} s have passed"
        return passed if visit.answer is Status.RUNNING else ""


class Stop(Instant):
    keyword = "stop"
    opcode = Opcode.STOP
    title = "Stand still"
    icon = "mdi6.hand-back-left-outline"
    help = "Succeeds and asks for no movement. It does not cancel a move asked for in the same think."


class Set(Instant):
    keyword = "set"
    takes = Takes.ASSIGNMENT
    opcode = Opcode.SET
    title = "Set {name} to {value}"
    icon = "mdi6.pencil-outline"
    help = "Writes a key of the blackboard at once, and succeeds."
    example = "alert true"

    def operation(self, node: Node) -> Operation:
        return Operation(key=node.name, value=node.value)


class Command(Instant):
    keyword = "command"
    takes = Takes.COMMAND
    opcode = Opcode.COMMAND
    title = "Tell the game: {name}{arguments}"
    icon = "mdi6.bullhorn-outline"
    help = "Raises a command, which the game gets on the next tick, and succeeds."
    example = "attack"
    options = (seconds_field("cooldown", 0.0, "How long it fails after it was raised."),)

    def operation(self, node: Node) -> Operation:
        return Operation(seconds=node.option("cooldown"), least_ticks=1)

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return Outcomes({Status.SUCCESS, Status.FAILURE} if node.option("cooldown") > 0 else {Status.SUCCESS})

    def rerun(self, node: Node) -> tuple[Rerun, str]:
        if node.option("cooldown") > 0:
            return Rerun.REPEATS, "this command fails during its cooldown and cuts that node short"
        return Rerun.REPEATS, "this command is raised every time"

    def reason(self, node: Node, visits: Visits) -> str:
        visit = visits[node]
        return f"it cools down for another {visit.remaining:.2f} s" if visit.answer is Status.FAILURE else ""


class Action(NodeKind):
    keyword = "action"
    is_new = True
    family = Family.ACTION
    takes = Takes.ACTION
    opcode = Opcode.ACTION
    title = "Game action: {name}{arguments}"
    icon = "mdi6.gamepad-variant-outline"
    help = "Starts an action in the game, and runs until the game finishes it with success or failure."
    example = "open"

    def rerun(self, node: Node) -> tuple[Rerun, str]:
        return Rerun.RESTARTS, "this action starts again and that node gets only one think at a time"

    def reason(self, node: Node, visits: Visits) -> str:
        visit = visits[node]
        if visit.answer is not Status.RUNNING:
            return f"the game finished it after {visit.elapsed:.2f} s"
        if visit.cursor:
            return "the game has finished it, which the next think will see"
        return f"it has waited {visit.elapsed:.2f} s for the game to finish it"


class Inert(NodeKind):
    """Stands for an unknown entry, which is an error, or for a computed node, which fails."""

    keyword = "inert"
    family = Family.INERT
    opcode = Opcode.SKIP
    title = "{line}"
    icon = "mdi6.puzzle-outline"
    help = "Playbench cannot read this as a node. Its text is kept as it is."

    def reason(self, node: Node, visits: Visits) -> str:
        return "it is computed, so Playbench cannot run it"
