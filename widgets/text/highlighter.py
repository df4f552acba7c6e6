"""Colours from the same tokens that the parser reads."""

from PySide6.QtGui import QSyntaxHighlighter

from engine.ai import grammar
from engine.ai.terms import OPERATORS
from engine.editor.behaviour.cards import FAMILY_ROLES
from engine.ogt.tokens import Token, TokenKind, tokenize
from engine.view.colours import Role
from widgets import theme
from widgets.text.typescript import coloured_runs

_ROLES: dict[TokenKind, Role] = {
    TokenKind.NUMBER: "yellow",
    TokenKind.BOOLEAN: "yellow",
    TokenKind.STRING: "green",
    TokenKind.OPEN: "dim",
    TokenKind.CLOSE: "dim",
    TokenKind.COMMENT: "dim",
    TokenKind.FAULTY: "error",
    TokenKind.WORD: "text",
}
_LONGEST_COLOURED_LINE = 2000


def utf16_length(text: str) -> int:
    """Qt counts a character beyond the first plane, such as an emoji, as two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


class Highlighter(QSyntaxHighlighter):
    is_behaviour = False
    """If so, a node's keyword has the colour of its card."""
    is_typescript = False

    def highlightBlock(self, text: str) -> None:
        if self.is_typescript:
            runs, ends_in_comment = coloured_runs(
                text[:_LONGEST_COLOURED_LINE], self.previousBlockState() == 1
            )
            for start, stop, role in runs:
                self.setFormat(utf16_length(text[:start]), utf16_length(text[start:stop]), theme.colour(role))
            self.setCurrentBlockState(int(ends_in_comment))
            return
        tokens = tokenize(text[:_LONGEST_COLOURED_LINE])
        for token in tokens:
            start, role = utf16_length(text[: token.column - 1]), self._role(token, tokens)
            self.setFormat(start, utf16_length(token.spelling), theme.colour(role))

    def _role(self, token: Token, line: tuple[Token, ...]) -> Role:
        if token.spelling == "---":
            return "dim"
        if token is line[0] and token.kind is TokenKind.WORD:
            kind = grammar.BY_KEYWORD.get(token.spelling) if self.is_behaviour else None
            return FAMILY_ROLES[kind.family] if kind else "blue"
        is_operator = self.is_behaviour and line[0].spelling == "check" and token.spelling in OPERATORS
        return "teal" if is_operator else _ROLES[token.kind]
