"""JavaScript's numbers, strings and arithmetic."""

import math
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

MAX_JOINED = 1 << 16
"""Characters of a string that is made by joining others."""

MATH_CONSTANTS = {
    "Math.PI": math.pi,
    "Math.E": math.e,
    "Math.SQRT2": math.sqrt(2),
    "Math.SQRT1_2": math.sqrt(0.5),
}

_BASES = frozenset("xXbBoO")
_ESCAPE = re.compile(r"\\(?:u\{([0-9A-Fa-f]+)\}|u([0-9A-Fa-f]{4})|x([0-9A-Fa-f]{2})|(\r\n|.))", re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}


def _int32(number: float) -> int:
    return (int(number) + 2**31) % 2**32 - 2**31


_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
    "|": lambda a, b: _int32(a) | _int32(b),
    "&": lambda a, b: _int32(a) & _int32(b),
    "^": lambda a, b: _int32(a) ^ _int32(b),
    "<<": lambda a, b: _int32(_int32(a) << (int(b) & 31)),
    ">>": lambda a, b: _int32(a) >> (int(b) & 31),
    ">>>": lambda a, b: int(a) % 2**32 >> (int(b) & 31),
    **{f"Math.{name}": getattr(math, name) for name in ("sqrt", "sin", "cos", "tan", "floor", "ceil", "pow")},
    "Math.abs": abs,
    "Math.min": min,
    "Math.max": max,
}


def read_number(spelling: str) -> float | None:
    digits = spelling.removesuffix("n")
    try:
        number = float(int(digits, 0)) if digits[1:2] in _BASES else float(digits)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def unescape(body: str) -> str:
    """What stands between a string's quotes. Half a surrogate pair becomes U+FFFD."""
    if "\\" not in body:
        return body
    return _ESCAPE.sub(_escaped, body).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _escaped(escape: re.Match[str]) -> str:
    if escape[4]:
        return _LETTERS.get(escape[4], escape[4])
    code = int(escape[1] or escape[2] or escape[3], 16)
    return chr(code) if code <= 0x10FFFF else "\ufffd"


def calculate(operation: str, *operands: Any) -> float | str | None:
    """An operator or a function of `Math`. None if it is neither, or gives no finite number."""
    if operation == "+" and all(isinstance(operand, str) for operand in operands):
        return "".join(operands) if sum(map(len, operands)) <= MAX_JOINED else None
    if operation in _OPERATIONS and all(isinstance(operand, float) for operand in operands):
        with suppress(ArithmeticError, ValueError, TypeError):
            result = float(_OPERATIONS[operation](*operands))
            return result if math.isfinite(result) else None
    return None
