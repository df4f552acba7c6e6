"""Choosing a branch by its score."""

from engine.ai.comparisons import in_words, show
from engine.ai.kinds.composites import ReactiveSequence
from engine.ai.node import Factor, Node, NodeKind, Operation, Outcomes, Rating, Visits
from engine.ai.terms import Family, Opcode, Status, Takes
from engine.ogt.schema import Field, Kind

INERTIA = Field("inertia", Kind.F32, 0.0, "Added to the score of the option that is running.")


class Utility(NodeKind):
    keyword = "utility"
    is_new = True
    family = Family.COMPOSITE
    takes = Takes.LABEL
    opcode = Opcode.UTILITY
    title = "{label}Best score"
    icon = "mdi6.scale-balance"
    help = "Scores its options on every think and runs the highest above 0. With none above 0, it fails."
    options = (INERTIA,)

    def operation(self, node: Node) -> Operation:
        return Operation(inertia=node.option(INERTIA.name))

    def outcomes(self, node: Node, children: list[Outcomes]) -> Outcomes:
        always_chooses = node.option(INERTIA.name) >= 0 and any(map(_is_always_positive, node.children))
        return Outcomes(() if always_chooses else {Status.FAILURE}).union(*children)

    def reason(self, node: Node, visits: Visits) -> str:
        winner = self.deciding_child(node, visits)
        if winner is None:
            return "no option scored above 0"
        verdict = self.choice(node, winner, visits)
        has_failed = visits[node].answer is Status.FAILURE
        return f"{verdict}; then it failed, and the runner-up is not tried" if has_failed else verdict

    def choice(self, node: Node, child: Node, visits: Visits) -> str:
        ratings, winner = visits[node].ratings, self.deciding_child(node, visits)
        own = next((rating for rating in ratings if rating.option is child), None)
        if own is None:
            return ""
        scored = f"{child.name} scored {describe_rating(own)}"
        rival = max((other for other in ratings if other is not own), key=lambda r: r.total, default=None)
        if child is not winner and not own.total > 0:
            return f"{scored}, and only a score above 0 can win"
        if rival is None:
            return f"{scored}, and has no rival"
        if rival.total == own.total:
            return f"{scored}, as did {rival.option.name}, and the earlier one wins"
        against = "ahead of" if child is winner else "behind"
        return f"{scored}, {against} {rival.option.name} with {show(rival.total)}"


class Option(ReactiveSequence):
    keyword = "option"
    is_new = True
    takes = Takes.NAME
    title = "Option {name}"
    icon = "mdi6.chart-bar"
    help = "One choice of a utility. Its scores are multiplied, and its nodes run as a sequence."
    example = "idle"
    contents = "score 0.5"
    inside = Utility.keyword
    has_scores = True


def describe_rating(rating: Rating) -> str:
    """Such as "0.5 (hp 70 gives 0.3, plus 0.2 inertia)"."""
    factors = "; ".join(map(describe_factor, rating.factors))
    if rating.inertia:
        factors += f", plus {show(rating.inertia)} inertia"
    total = show(rating.total)
    return total if factors == total else f"{total} ({factors})"


def describe_factor(factor: Factor) -> str:
    source, value = factor.score.input, show(factor.value)
    if not isinstance(source, str):
        return value
    if factor.input is None:
        return f"{source} is unknown or no number, which gives 0"
    words = in_words(source, factor.input)
    return f"{words}, which gives {value}" if words else f"{source} {show(factor.input)} gives {value}"


def _is_always_positive(option: Node) -> bool:
    return all(not isinstance(score.input, str) and score.input > 0 for score in option.scores)
