"""The node that runs another file's tree."""

from engine.ai.node import Node, NodeKind, Outcomes
from engine.ai.terms import Family, Opcode, Status, Takes


class Use(NodeKind):
    """The reader gives it one child: a copy of the other file's root."""

    keyword = "use"
    is_new = True
    family = Family.SUBTREE
    takes = Takes.PATH
    opcode = Opcode.SEQUENCE
    title = "Use {name}"
    icon = "mdi6.file-link-outline"
    help = "Runs another file's tree here. Each use has its own timers, and all share the keys and routes."
    example = '"ai/subtree.ogt"'

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        return children[0] if children else super().outcomes(node, children)

    def only_passes_on(self, status: Status) -> bool:
        return True
