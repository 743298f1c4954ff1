"""lark's parser for grammar.lark. It reads our own tokens, and builds our own tree."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lark

from .builder import Builder


class _Lexer(lark.lexer.Lexer):
    def __init__(self, _settings: object) -> None: ...

    def lex(self, tokens: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(token.kind, token) for token in tokens)


class _Transformer:
    """Hands the builder our own tokens in place of lark's."""

    def __getattr__(self, rule: str) -> Any:
        build = getattr(Builder(), rule)
        return lambda parts: build([p.value if isinstance(p, lark.Token) else p for p in parts])


PARSER = lark.Lark(
    Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"),
    parser="lalr",
    lexer=_Lexer,
    transformer=_Transformer(),
)
