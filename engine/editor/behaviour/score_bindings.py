"""What the inspector edits and draws of an option's scores."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from engine.ai.editing import scores
from engine.ai.node import Factor, Node, Score, spell_term
from engine.ai.terms import CURVES, Curve
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.operands import Operands
from engine.editor.bindings import Binding, bind_text
from engine.ogt.schema import Field, Kind
from engine.ogt.tokens import tokenize
from engine.project.session import Session

_CURVE = Field(
    "curve", Kind.ENUM, 0, "How the score follows the input between its two ends.", choices=tuple(CURVES)
)
_FROM = Field("from", Kind.F32, 0.0, "The input at which the curve starts.")
_TO = Field("to", Kind.F32, 1.0, "The input at which it ends. Below the start, it runs backwards.")
_DRAG_STEPS = 100


class ScoreBindings:
    def __init__(self, session: Session) -> None:
        self._model, self._live = session.model(BehaviourModel), session.model(LiveModel)
        self._operands = session.model(Operands).names

    def fields(self, score: Score) -> list[Binding]:
        """A constant has only the first."""

        def set_input(text: str) -> None:
            tokens = tokenize(text)
            number = tokens[0].number if len(tokens) == 1 else None
            if text:
                self.change(score, {"input": text if number is None else number})

        help_text = "A key or field for the curve to read, or a number for a constant score."
        found = [bind_text("input", help_text, lambda: spell_term(score.input), set_input, self._operands)]
        if score.curve is not Curve.CONSTANT:
            curves: list[Curve] = list(CURVES.values())
            found += [
                Binding(
                    _CURVE,
                    lambda: curves.index(score.curve),
                    lambda at, _: self.change(score, {"curve": curves[at]}),
                ),
                Binding(_FROM, lambda: score.low, lambda new, drag: self.change(score, {"low": new}, drag)),
                Binding(_TO, lambda: score.high, lambda new, drag: self.change(score, {"high": new}, drag)),
            ]
        return found

    def change(self, score: Score, changes: Mapping[str, Any], gesture: Hashable = None) -> None:
        self._model.apply(scores.rewrite(replace(score, **changes)), gesture, select=False)

    def add(self, option: Node) -> None:
        self._model.apply(scores.add(option), select=False)

    def remove(self, score: Score) -> None:
        self._model.apply(scores.remove(score), select=False)

    def reading(self, option: Node, place: int) -> Factor | None:
        """What one of an option's scores read in the watched agent's last think."""
        bar = self._live.score_bars().get(option.id)
        factor = bar.factors[place] if bar and place < len(bar.factors) else None
        return factor if factor and factor.score.input == option.scores[place].input else None


def dragged(value: float, span: float) -> float:
    """With no more digits than a pointer can choose among on an axis of that span."""
    return round(value, max(math.ceil(math.log10(_DRAG_STEPS / span)) - 1, 0))
