"""One line of `.ogt` text as tokens."""

import math
import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")
ESCAPES = {'"': '"', "\\": "\\", "n": "\n", "r": "\r", "t": "\t"}
COMPARISON_WORDS = {
    "=": "is",
    "==": "is",
    "!=": "not",
    "<": "below",
    ">": "above",
    "<=": "atMost",
    ">=": "atLeast",
}

_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_PIECE = re.compile(rf'#.*|{_STRING.pattern}[^ \t]*|".*|[^ \t]+')
_ESCAPE = re.compile(r"\\(?:u\{([0-9A-Fa-f]{1,6})\}|(.))")
_SURROGATES = range(0xD800, 0xE000)
_LAST_SCALAR = 0x10FFFF
_EXCERPT = 40


class TokenKind(Enum):
    WORD = auto()
    BOOLEAN = auto()
    NUMBER = auto()
    STRING = auto()
    OPEN = auto()
    CLOSE = auto()
    COMMENT = auto()
    FAULTY = auto()


class Fault(NamedTuple):
    code: str
    message: str
    fix: str
    meant: str = ""
    """The spelling that mends it, where that is certain."""


class Token(NamedTuple):
    kind: TokenKind
    spelling: str
    column: int
    fault: Fault | None = None

    @property
    def text(self) -> str:
        """A string's contents; any other token as it is spelt."""
        if self.kind is not TokenKind.STRING:
            return self.spelling
        return _ESCAPE.sub(lambda escape: _unescape(escape) or "", self.spelling[1:-1])

    @property
    def number(self) -> float | None:
        return float(self.spelling) if self.kind is TokenKind.NUMBER else None

    @property
    def boolean(self) -> bool | None:
        return self.spelling == "true" if self.kind is TokenKind.BOOLEAN else None

    @property
    def name(self) -> str | None:
        """The text of a word or a string."""
        return self.text if self.kind in (TokenKind.WORD, TokenKind.STRING) else None


_FIXED = {"{": TokenKind.OPEN, "}": TokenKind.CLOSE, "true": TokenKind.BOOLEAN, "false": TokenKind.BOOLEAN}


# Every edit parses its whole file again; remembering lines makes that cheap.
@lru_cache(maxsize=1 << 15)
def tokenize(line: str) -> tuple[Token, ...]:
    """The tokens of a line without its ending. What is no token comes back as a faulty one."""
    return tuple(_classify(piece[0], piece.start() + 1) for piece in _PIECE.finditer(line))


def excerpt(text: str) -> str:
    """Users' text, short and with nothing invisible, for quoting in a message."""
    shown = "".join(c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in text[:_EXCERPT])
    return f"`{shown}…`" if len(text) > _EXCERPT else f"`{shown}`"


def _classify(spelling: str, column: int) -> Token:
    if spelling in _FIXED:
        return Token(_FIXED[spelling], spelling, column)
    if spelling[0] == "#":
        return Token(TokenKind.COMMENT, spelling, column)
    if WORD.fullmatch(spelling):
        return Token(TokenKind.WORD, spelling, column)
    if NUMBER.fullmatch(spelling) and math.isfinite(float(spelling)):
        return Token(TokenKind.NUMBER, spelling, column)
    fault = _string_fault(spelling) if spelling[0] == '"' else _bare_fault(spelling)
    return Token(TokenKind.FAULTY if fault else TokenKind.STRING, spelling, column, fault)


def _unescape(escape: re.Match[str]) -> str | None:
    if escape[1] is None:
        return ESCAPES.get(escape[2])
    scalar = int(escape[1], 16)
    return None if scalar > _LAST_SCALAR or scalar in _SURROGATES else chr(scalar)


def _string_fault(spelling: str) -> Fault | None:
    closed = _STRING.match(spelling)
    if not closed:
        return Fault("open-string", "This string is never closed.", 'End it with " on the same line.')
    if closed.end() < len(spelling):
        return Fault("string-gap", "Something touches the end of this string.", "Put a space after it.")
    for escape in _ESCAPE.finditer(spelling):
        if _unescape(escape) is None:
            fix = r"Use / in paths. The escapes are \" \\ \n \r \t and \u{e9}."
            return Fault("bad-escape", f"{excerpt(escape[0])} is not an escape.", fix)
    return None


def _bare_fault(spelling: str) -> Fault:
    shown = excerpt(spelling)
    if word := COMPARISON_WORDS.get(spelling):
        return Fault("bad-token", f"{shown} must be written as a word.", f"Change it to `{word}`.", word)
    if any(mark in spelling for mark in "{}#"):
        fix = "Put spaces around braces and before #. A block's braces go on different lines."
        return Fault("bad-token", f"{shown} runs several things together.", fix)
    if any(character.isspace() for character in spelling):
        fix = "Separate values with plain spaces or tabs, and end lines with LF or CRLF."
        return Fault("bad-token", f"{shown} holds an unusual space or line end.", fix)
    if spelling[0] in "0123456789-+.":
        fix = "Write a finite number like 2, -0.5 or 1e-3, with no unit or comma."
        return Fault("bad-number", f"{shown} is not a number.", fix)
    return Fault("bad-token", f"{shown} is not a number, string or word.", 'Put it in plain "quotes".')


def has_control_characters(text: str) -> bool:
    """Whether it holds what no file name should. Wide and no-break spaces are ordinary characters."""
    return any(unicodedata.category(character) in ("Cc", "Cs") for character in text)
