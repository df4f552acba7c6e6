"""A field that holds a list. It is kept as text, and so takes no room in a world's snapshots."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.ogt.schema import BadValue, Field
from engine.ogt.spelling import quote
from engine.ogt.tokens import Token, tokenize

_HUGE = 1e30
"""It still fits a 32-bit float."""


@dataclass(frozen=True, kw_only=True)
class ListField(Field):
    """Its kind is `TEXT`. Subclasses say what an item may be."""

    most: int

    @abstractmethod
    def fits(self, item: Token) -> bool: ...

    @property
    @abstractmethod
    def items_wanted(self) -> str: ...

    def parse(self, tokens: Sequence[Token]) -> str:
        return self.coerce(" ".join(token.spelling for token in tokens))

    def coerce(self, value: Any) -> str:
        tokens = tokenize(value if isinstance(value, str) else " ".join(map(str, value)))
        if len(tokens) > self.most or not all(map(self.fits, tokens)):
            raise BadValue(f"`{self.name}` takes up to {self.most} {self.items_wanted}.")
        return " ".join(token.spelling for token in tokens)

    def spell(self, value: Any) -> list[str]:
        """What is typed amiss goes in quotes, where it cannot open a block or a comment."""
        return [token.spelling if self.fits(token) else quote(token.spelling) for token in tokenize(value)]


@dataclass(frozen=True, kw_only=True)
class NumberList(ListField):
    largest: float | None = None
    """With one, the numbers run from 0 to it."""
    whole: bool = False

    def fits(self, item: Token) -> bool:
        low, high = (-_HUGE, _HUGE) if self.largest is None else (0, self.largest)
        return item.number is not None and low <= item.number <= high and not (self.whole and item.number % 1)

    @property
    def items_wanted(self) -> str:
        limits = "" if self.largest is None else f" from 0 to {self.largest:g}"
        return f"{'whole ' * self.whole}numbers{limits}"


@dataclass(frozen=True, kw_only=True)
class PathList(ListField):
    def fits(self, item: Token) -> bool:
        return item.name is not None or item.number == 0

    @property
    def items_wanted(self) -> str:
        return "paths in quotes"


def numbers_of(text: str) -> list[float]:
    return [token.number or 0.0 for token in tokenize(text)]
