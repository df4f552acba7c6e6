"""New TypeScript text, in the manner of the file that it joins."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.ogt.typescript.lifting import Lifted, NodeName, Number, data_of
from engine.ogt.typescript.source import Source
from engine.ogt.typescript.values import Ref

AUTHOR_MODULE = "@origingame/engine/author"
WIDTH = 110
_ROOM_FOR_A_KEY = 16

_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_NUMBER = re.compile(r"[-+\d.eE]+")
_NEEDS_ESCAPE = re.compile(r"""["'\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]""")
_SHORT_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\\": "\\\\"}
_LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")
_STRING_OR_COMMENT = re.compile(r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?""")


class Piece(NamedTuple):
    """A member or an item, with its comments."""

    text: str
    above: str = ""
    beside: str = ""

    @classmethod
    def of(cls, item: Any, text: str) -> "Piece":
        return cls(text, item.above, item.beside) if isinstance(item, Lifted) else cls(text)

    @property
    def needs_own_line(self) -> bool:
        return bool(self.above or self.beside) or "\n" in self.text


@dataclass(frozen=True)
class Style:
    quote: str = '"'
    quotes_keys: bool = False
    space: str = " "
    """After a colon or a comma."""
    number_space: str = " "
    """After a comma between numbers."""
    padding: str = " "
    """Inside the braces of an object on one line."""
    trailing_comma: str = ","
    step: str = "  "
    newline: str = "\n"
    ref: str = "ref"
    """What the file calls `ref`. Empty if it cannot, and must write `$ogRef`."""

    @classmethod
    def of(cls, source: Source, ref: str = "ref") -> "Style":
        """By what most of the file does. Its imports count only where nothing else tells."""
        quotes = Counter[str]()

        def blanked(found: re.Match[str]) -> str:
            if found[0][0] == "/":
                return ""
            quotes[found[0][0]] += 2 if quotes else 1
            return "'k'" if _IDENTIFIER.fullmatch(found[0][1:-1]) else "''"

        code = _STRING_OR_COMMENT.sub(blanked, source.text)
        code = code[max(code.find("export default"), 0) :]

        def mostly(this: str, that: str) -> bool:
            return len(re.findall(this, code)) > len(re.findall(that, code))

        indented = re.search(r"\n([ \t]+)\S", code)
        return cls(
            quote="'" if quotes["'"] > quotes['"'] else '"',
            quotes_keys=mostly(r"'k':", r"\w:"),
            space="" if mostly(r":\S", r": ") else " ",
            number_space="" if mostly(r"\d,-?\d", r"\d, -?\d") or mostly(r":\S", r": ") else " ",
            padding="" if mostly(r"\{[\w']", r"\{ +[\w']") else " ",
            trailing_comma="" if mostly(r"[^,\s\[{][ \t]*+\r?\n[ \t]*+[\]}]", r",\s*+(?<=\s)[\]}]") else ",",
            step=indented[1] if indented else "  ",
            newline="\r\n" if source.text.partition("\n")[0].endswith("\r") else "\n",
            ref=ref,
        )

    def string(self, text: str) -> str:
        def escaped(found: re.Match[str]) -> str:
            if found[0] in "\"'":
                return "\\" * (found[0] == self.quote) + found[0]
            return _SHORT_ESCAPES.get(found[0], f"\\u{ord(found[0]):04x}")

        return self.quote + _NEEDS_ESCAPE.sub(escaped, text) + self.quote

    def key(self, name: str) -> str:
        if name == "__proto__":  # written any other way, it sets the object's prototype
            return f"[{self.string(name)}]"
        is_bare = _IDENTIFIER.fullmatch(name) or re.fullmatch("0|[1-9][0-9]{0,8}", name)
        return name if is_bare and not self.quotes_keys else self.string(name)

    def member(self, name: str, text: str) -> str:
        return f"{self.key(name)}:{self.space}{text}"

    def inline(self, data: Any) -> str:
        return self.value(data, "", lambda inner, indent: self.inline(inner))

    def value(self, item: Any, indent: str, inner: Callable[[Any, str], str] | None = None) -> str:
        """Any data, starting on a line that is indented so. `inner` may give the text of its parts."""
        data, inner, deeper = data_of(item), inner or self.value, indent + self.step
        match data:
            case bool():
                return "true" if data else "false"
            case Number():
                return str(data)
            case Ref(id) if self.ref:
                return f"{self.ref}({self.string(id)})"
            case Ref(id):
                return self.value({"$ogRef": id}, indent)
            case NodeName(text) | str(text):
                return self.string(text)
            case list():
                pieces = [Piece.of(each, inner(each, deeper)) for each in data]
                holds_objects = len(data) > 1 and any(isinstance(data_of(each), dict) for each in data)
                return self.brackets("[]", pieces, indent, is_broken=holds_objects)
        members = [Piece.of(each, self.member(name, inner(each, deeper))) for name, each in data.items()]
        return self.brackets("{}", members, indent, is_broken=not indent and len(members) > 3)

    def brackets(self, pair: str, pieces: Sequence[Piece], indent: str, *, is_broken: bool = False) -> str:
        """On one line if they fit, else one to a line. Numbers fill their lines."""
        padding = self.padding if pair == "{}" and pieces else ""
        are_numbers = all(_NUMBER.fullmatch(piece.text) for piece in pieces)
        line = f",{self.number_space if are_numbers else self.space}".join(piece.text for piece in pieces)
        is_broken = is_broken or any(piece.needs_own_line for piece in pieces)
        if not is_broken and fits_a_line(line, indent):
            return f"{pair[0]}{padding}{line}{padding}{pair[1]}"
        start = self.newline + indent + self.step
        if not is_broken and are_numbers:
            rows = textwrap.wrap(", ".join(piece.text for piece in pieces), WIDTH, break_on_hyphens=False)
            body = start + start.join(rows) + self.trailing_comma
        else:
            commas = [*"," * (len(pieces) - 1), self.trailing_comma]
            body = "".join(
                self.above(piece.above, indent + self.step) + piece.text + comma + self.beside(piece.beside)
                for piece, comma in zip(pieces, commas, strict=False)
            )
        return f"{pair[0]}{body}{self.newline}{indent}{pair[1]}"

    def above(self, comment: str, indent: str) -> str:
        """A line break and indentation, with a comment's lines before them."""
        lines = [f"// {line}".rstrip() for line in _LINE_BREAK.split(comment)] if comment else []
        return "".join(self.newline + indent + line for line in (*lines, ""))

    def beside(self, comment: str) -> str:
        return f" // {_LINE_BREAK.sub(' ', comment)}" if comment else ""


def fits_a_line(contents: str, indent: str) -> bool:
    return len(indent) + len(contents) + _ROOM_FOR_A_KEY <= WIDTH
