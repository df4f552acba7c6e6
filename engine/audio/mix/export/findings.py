"""How well each part of a mix reaches the game."""

from enum import Enum
from typing import NamedTuple

from engine.ogt.problems import Located


class Fit(Enum):
    """Worst first."""

    LEFT_OUT = "Left out"
    APPROXIMATE = "Approximate"
    WITH_CODE = "With code"
    EXACT = "Exact"


class Finding(NamedTuple):
    fit: Fit
    message: str
    fix: str = ""
    heads: tuple[str, ...] = ()
    """The way to its line in the mix, such as `("bus music", "duckHold")`."""
    place: Located | None = None
    """For what is not in the mix."""


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
