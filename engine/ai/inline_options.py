"""Options on their entry's own line, as in `chase speed 4`. People write that, and Origin misreads it."""

from collections.abc import Sequence

from engine.ai.terms import SPEED
from engine.ogt.schema import Field, Kind
from engine.ogt.spelling import is_word
from engine.ogt.tokens import NUMBER


def split_options(options: Sequence[Field], spellings: Sequence[str]) -> tuple[Sequence[str], list[str]]:
    """A line's own values, and as lines of its block the options that it ends with."""
    by_name, end = {option.name: option for option in options}, len(spellings)
    while end >= 2 and (option := by_name.get(spellings[end - 2])) and _takes(option, spellings[end - 1]):
        end -= 2
    return spellings[:end], [" ".join(spellings[at : at + 2]) for at in range(end, len(spellings), 2)]


def _takes(option: Field, spelling: str) -> bool:
    if option.kind is Kind.ENUM:
        return spelling in option.choices
    if option.kind is Kind.BOOL:
        return spelling in ("true", "false")
    return bool(NUMBER.fullmatch(spelling)) or (option is SPEED and is_word(spelling))
