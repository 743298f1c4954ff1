"""Pasted characters become plain ones, each remembering where it was typed."""

import re
import unicodedata
from dataclasses import dataclass

from .tree import Span, fault
from .vocabulary import GREEK

_PLAIN = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("×·⋅∙∗•\u2062", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("∣│", "|"),
    **dict.fromkeys("‖∥", r"\|"),
    **{letter: f"\\{name} " for letter, name in GREEK.items()},
    "≠": "!=", "ˆ": "^", "≔": ":=", "∧": " and ", "∨": " or ", "¬": " not ",
    "√": r"\sqrt ", "∛": r"\cbrt ", "⌊": r"\lfloor ", "⌋": r"\rfloor ",
    **dict.fromkeys("∑Σ", r"\sum "), **dict.fromkeys("∏Π", r"\prod "),
    "⌈": r"\lceil ", "⌉": r"\rceil ",
    # A single backslash in JSON turns \frac and \begin into these control characters.
    "\f": r"\f", "\b": r"\b",
}  # fmt: skip
_PIECE = re.compile(
    r"(?P<raised>[⁰¹²³⁴-⁾ⁿⁱˣʸᵃᵇᵏᵖ]+)|(?P<lowered>[₀-₉]+)|(?P<fraction>[¼-¾⅐-⅞])"
    # Likewise \times and \right, whose first letters become a tab and a carriage return.
    r"|(?P<escape>\t(?=(?:imes|ext|anh?|au|heta|frac)\b)|\r(?=(?:ight|ho)\b))|.",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Source:
    """A formula in plain characters, with the span of the typed text that gave each one."""

    typed: str
    plain: str
    origins: tuple[Span, ...]

    def span(self, start: int, end: int) -> Span:
        """Turn a stretch of the plain text into one of the typed text."""
        return self.origins[start][0], self.origins[end - 1][1]

    def part(self, start: int, end: int) -> "Source":
        return Source(self.typed, self.plain[start:end], self.origins[start:end])

    def rewritten(self, pattern: re.Pattern[str], template: str) -> "Source":
        r"""Replace each match. What \1 and the like carry over keeps its own place."""
        origins: list[Span] = []
        plain, done = "", 0
        for found in pattern.finditer(self.plain):
            plain += self.plain[done : found.start()]
            origins += self.origins[done : found.start()]
            for piece in re.split(r"(\\\d)", template):
                text = found.expand(piece)
                plain += text
                if re.fullmatch(r"\\\d", piece):
                    origins += self.origins[slice(*found.span(int(piece[1])))]
                else:
                    origins += [self.span(*found.span())] * len(text)
            done = found.end()
        if not done:
            return self
        return Source(self.typed, plain + self.plain[done:], (*origins, *self.origins[done:]))


def simplify(typed: str) -> Source:
    """Spell out symbols, raised and lowered digits, and styled letters.

    >>> simplify("𝑥₁² − ½").plain
    'x_1^(2) - (1/2)'
    """
    plain: list[str] = []
    origins: list[Span] = []
    for piece in _PIECE.finditer(typed):
        letters = unicodedata.normalize("NFKC", piece[0])
        text = "".join(_PLAIN.get(letter, letter) for letter in letters)
        match piece.lastgroup:
            case "raised":
                text = f"^({text})"
            case "lowered":
                text = f"_{text}"
            case "escape":
                text = r"\t" if text == "\t" else r"\r"
            case "fraction":
                if typed[: piece.start()].rstrip()[-1:].isdecimal():
                    message = "A number before a fraction could be added or multiplied. Use + or *."
                    raise fault(message, piece.span())
                text = f"({text})"
            case _ if text == piece[0] and unicodedata.category(text) == "Cf":
                text = ""
            case _ if text.isspace():
                text = " "
        plain.append(text)
        origins += [piece.span()] * len(text)
    return Source(typed, "".join(plain), tuple(origins))
