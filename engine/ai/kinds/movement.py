"""Nodes that ask the NavAgent to go somewhere."""

from engine.ai.node import Node, NodeKind, Operation, Outcomes, Visit, Visits, spell_term
from engine.ai.terms import SPEED, Family, Opcode, Rerun, Status, Takes, seconds_field
from engine.ogt.schema import Field, Kind

_PAUSE = seconds_field("wait", 0.0, "How long it stands at each point.")


def _metres(name: str, default: float, help: str) -> Field:
    return Field(name, Kind.F32, default, help, low=0, unit="m")


class Mover(NodeKind):
    family = Family.MOVEMENT

    def operation(self, node: Node) -> Operation:
        return Operation(operand=node.subject, speed=node.options.get(SPEED.name))

    def reason(self, node: Node, visits: Visits) -> str:
        visit = visits[node]
        if visit.remaining > 0:
            return f"it pauses for another {visit.remaining:.2f} s"
        if isinstance(visit.left, float):
            return self.progress(node, visit, f"{visit.left:.2f} m")
        return (
            "there is no target"
            if node.subject == "target"
            else f"{node.subject} is no point or living entity"
        )

    def progress(self, node: Node, visit: Visit, gap: str) -> str:
        """`gap` is the distance to its goal."""
        endings = {
            Status.SUCCESS: "it has arrived",
            Status.FAILURE: f"there is no way to its goal, {gap} off",
        }
        return endings.get(visit.answer, f"its goal is {gap} away")


class MoveTo(Mover):
    keyword = "move_to"
    takes = Takes.PLACE
    opcode = Opcode.MOVE_TO
    title = "Go to {place}{pace}"
    icon = "mdi6.map-marker-outline"
    help = "Walks to a point. Fails if that is far off the navmesh, and runs for ever if it is cut off."
    example = "lastSeen"
    options = (SPEED,)

    def rerun(self, node: Node) -> tuple[Rerun, str]:
        return Rerun.PULLS_BACK, "this move pulls the agent back as soon as it leaves"


class Chase(Mover):
    keyword = "chase"
    takes = Takes.SUBJECT
    opcode = Opcode.CHASE
    title = "Chase{other}{pace}"
    icon = "mdi6.run-fast"
    help = "Follows the target, even a remembered one behind a wall, until within reach. Fails with none."
    options = (SPEED, _metres("reach", 0.5, "It succeeds this close."))

    def operation(self, node: Node) -> Operation:
        return super().operation(node)._replace(metres=node.option("reach"))

    def progress(self, node: Node, visit: Visit, gap: str) -> str:
        return f"it is {gap} away, and its reach is {spell_term(node.option('reach'))} m"


class Flee(Mover):
    keyword = "flee"
    takes = Takes.SUBJECT
    opcode = Opcode.FLEE
    title = "Flee{other}{pace}"
    icon = "mdi6.exit-run"
    help = "Heads straight away from the target. Succeeds once far enough; fails with no target."
    options = (SPEED, _metres("distance", 6.0, "It succeeds this far away."))

    def operation(self, node: Node) -> Operation:
        return super().operation(node)._replace(metres=node.option("distance"))

    def progress(self, node: Node, visit: Visit, gap: str) -> str:
        return f"it is {gap} away, and wants {spell_term(node.option('distance'))} m"


class Patrol(Mover):
    keyword = "patrol"
    takes = Takes.ROUTE
    opcode = Opcode.PATROL
    title = "Patrol {name}{pace}"
    icon = "mdi6.map-marker-path"
    help = "Walks a route, starting at its nearest point. It never fails, even at a point it cannot reach."
    example = "beat"
    options = (SPEED, _PAUSE, Field("loop", Kind.BOOL, True, "If false, it succeeds at the last point."))

    def operation(self, node: Node) -> Operation:
        moving = super().operation(node)
        return moving._replace(route=node.name, seconds=node.option("wait"), loops=node.option("loop"))

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return Outcomes({Status.RUNNING} if node.option("loop") else {Status.RUNNING, Status.SUCCESS})

    def progress(self, node: Node, visit: Visit, gap: str) -> str:
        if visit.answer is Status.RUNNING:
            return f"it heads for point {visit.cursor + 1} of {node.name}"
        return super().progress(node, visit, gap)


class Wander(Mover):
    keyword = "wander"
    opcode = Opcode.WANDER
    title = "Wander{pace}"
    icon = "mdi6.shuffle-variant"
    help = "Walks to one random point after another around where the agent first thought. It never ends."
    options = (SPEED, _metres("radius", 4.0, "How far from home its goals lie."), _PAUSE)

    def operation(self, node: Node) -> Operation:
        moving = super().operation(node)
        return moving._replace(metres=node.option("radius"), seconds=node.option("wait"), keeps_point=True)

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return Outcomes({Status.RUNNING})
