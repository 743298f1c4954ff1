"""Take away what only lays a pasted formula out: environments, alignment, labels and spacing."""

import re

from .characters import Source

_ENVIRONMENTS = (
    "equation|align(?:ed)?(?:at)?|flalign|gather(?:ed)?|split|multline|eqnarray|(?:display)?math"
)
_LAYOUT = re.compile(
    rf"\\begin\{{(?:{_ENVIRONMENTS})\*?\}}(?:\{{\d\}})?|\\end\{{(?:{_ENVIRONMENTS})\*?\}}"
)
_BRACE = r"\\(?:left|[bB]igg?l?) *(?:\\\{|\\lbrace)"
_TABLE = r"\{(?:array|matrix|aligned)\}"
_SPACE = r"(?:[ $]|\\[,;:! ]|\\q?quad\b)"
_TEXT = r"\\(?:text(?:rm|it)?|mbox) *"
_GROUPED = r"(?:[^{}]|\{[^{}]*\})*"
_AT_MOST = r"(?:<=|\\leq?)"
_REWRITES = [
    (re.compile(pattern, re.ASCII), replacement)
    for pattern, replacement in (
        (r"(?<=\{) *\\textstyle(?![a-zA-Z])", r"\\displaystyle"),
        (r"\{ *\\(?:rm|it|bf) +(\w+) *\}", r"\\mathrm{\1}"),
        (rf"\{{({_GROUPED}?)\\over(?![a-zA-Z])({_GROUPED})\}}", r"{\\frac{\1}{\2}}"),
        (r"(?:\\left *)?(?:\\langle|⟨)(.*?)(?:\\right *)?(?:\\rangle|⟩)", r" dot(\1)"),
        # Markup that means nothing here.
        (r"(?:^ *:+ *)?</?math(?: [^<>]*)?>", " "),
        (r"\\(?:label|tag\*?|hspace\*?|[hv]?phantom)\{[^{}]*\}|(?<=\\\\)\[[\d.-]+[a-z]{2}\]", " "),
        (r"\\(?:nonumber|notag|limits|(?:text|script)style|(?:en|thin)space)(?![a-zA-Z])", " "),
        (r"~(?!=)|(?<![\w^}])\{\}(?![\^_])", " "),
        (r"\\(?:coloneqq|triangleq|equiv|doteq)(?![a-zA-Z])|≜|≡", ":="),
        (r"\\(?:boldsymbol|bm|vec)(?= *\{)", r"\\mathbf"),
        # A table behind a brace is a list of cases, and its words may be set in many ways.
        (
            rf"{_BRACE} *(?:\{{ *)?\\begin{_TABLE}(?:\{{[lcr@{{}} ]*\}})?(.*?)"
            rf"\\end{_TABLE}(?: *\}}(?= *\\right))? *(?:\\right *(?:\.|\\\}}))?",
            r"\\begin{cases}\1\\end{cases}",
        ),
        (r"\\(?:left|right) *\.", " "),
        (rf"\{{({_TEXT}\{{ *(?:if|for|when|or|and|otherwise|else)\b[ .,]*\}})\}}", r" \1 "),
        (rf"{_TEXT}\{{ *(?:otherwise|elsewhere|o\.w\.)[.,;]? *\}}", " otherwise "),
        (rf"{_TEXT}\{{ *(?:if|for|when) +((?:\$[^$]*\$[a-z ]*)+)[.,;]? *\}}", r" if \1"),
        (rf"(?<![\\\d])\.(?={_SPACE}*(?:\\\\ *)?\\end\{{d?cases)", " "),
        # Subscripts as converters write them: k_{\mathrm{max}}, {x}_{1} and x^{2}_{1}.
        (r"_\{ *\\(?:math(?:rm|it)|text(?:rm)?) *\{(\w+)\} *\}", r"_{\1}"),
        (r"(?:\\math(?:rm|it|bf) *)?(?<![\^_])\{ *(\\?[A-Za-z]+) *\} *(?=_)", r" \1"),
        (r"(?<=[A-Za-z])(\^(?:\{[^{}]*\}|\d))(_(?:\{\w+\}|\d))", r"\2\1"),
        (r"(?<=[A-Za-z]) +_ *(?=\{)", "_"),
        # The limits of a sum, given upper first or as 0 ≤ n ≤ 20.
        (r"(\\(?:sum|prod)) *(\^(?:\{[^{}]*\}|\w+?)) *(_\{[^{}]*\})", r"\1\3\2"),
        (
            rf"(\\(?:sum|prod)) *_\{{([^{{}}\\<]+){_AT_MOST} *([A-Za-z]) *{_AT_MOST}([^{{}}]+)\}}",
            r"\1_{\3=\2}^{\4}",
        ),
    )
]
_IN_PROSE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=[ ,])(?:for|when)(?= )", "if"),
        (r"(?<=[,;]) *and\b", " "),
        (r"^ *\{([^{}]*otherwise) *\}", r"\1"),
    )
]
_ENDING = re.compile(rf"(?<!\\)[.,;](?:{_SPACE}|\\[])\\])*$")
_DISPLAYED = re.compile(r"\{ *\\displaystyle(?![a-zA-Z])")
_OPERATOR = r"[-+*/=]|\\(?:cdot|times)\b"


def without_layout(source: Source) -> Source:
    r"""Return the formula alone.

    >>> from .characters import simplify
    >>> without_layout(simplify(r"\begin{aligned}u &= {x}_1 \\ &+ y.\end{aligned}")).plain.split()
    ['u', '=', 'x_1', '+', 'y']
    """
    source = _lines_as_cases(source)
    for pattern, replacement in _REWRITES:
        source = source.rewritten(pattern, replacement)
    source = _undisplayed(source)
    if re.search(r"\botherwise\b", source.plain) and "\\begin" not in source.plain:
        for pattern, replacement in _IN_PROSE:
            source = source.rewritten(pattern, replacement)
    if _LAYOUT.search(source.plain):
        source = _unaligned(source.rewritten(_LAYOUT, " "))
    # A formula pasted from a sentence or a program ends in that one's punctuation.
    return source.rewritten(_ENDING, "")


def _lines_as_cases(source: Source) -> Source:
    """Put commas between lines that each hold a case, as `x if x > y` above `y otherwise`."""
    lines = source.typed.strip().splitlines()
    cases = [re.fullmatch(r"[^,;\\]*\S +(?:if [^,;\\]*|otherwise\.? *)", line) for line in lines]
    if not lines[1:] or not all(cases) or "else" in source.typed:
        return source
    breaks = (source.typed[start] == "\n" for start, _ in source.origins)
    plain = "".join(
        "," if is_break else c for c, is_break in zip(source.plain, breaks, strict=True)
    )
    return Source(source.typed, plain, source.origins)


def _undisplayed(source: Source) -> Source:
    r"""Unwrap Wikipedia's {\displaystyle …}. A copy may have the same in plain text before it."""
    found = _DISPLAYED.search(source.plain)
    ending = re.search(rf"\}}(?:{_SPACE}|[.,;])*$", source.plain)
    if not found or not ending:
        return source
    before, inner = source.plain[: found.start()], source.plain[found.end() : ending.start()]
    depth = 0
    for brace in re.findall(r"(?<!\\)[{}]", inner):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return source
    if re.match(r"[^A-Za-z]*[xy][^=]*=", inner):
        # With no heading, = is a comparison, which needs its brackets.
        return source
    repeated = "=" in before or _skeleton(before).strip("0123456789")
    if before.strip(" $") and not (repeated and _skeleton(before) == _skeleton(inner)):
        return source
    return source.part(found.end(), ending.start())


def _skeleton(text: str) -> str:
    return "".join(re.findall(r"[\dxy]", re.sub(r"\\[A-Za-z]+|exp|max", "", text)))


def _unaligned(source: Source) -> Source:
    """Drop alignment marks, and the line breaks beside an operator. Those of cases stay."""
    gap = rf"(?:{_SPACE}|&)*"
    outside_cases = r"(?!(?:(?!\\begin\{d?cases).)*\\end\{d?cases)"
    breaks = (
        rf"\\\\(?={gap}(?:{_OPERATOR}|$))|(?:(?<=[-+*/=])|(?<=\\cdot)|(?<=\\times)) *\\\\"
        rf"|(?<=\)) *\\\\(?={gap}(?:\\left)?\()|&"
    )
    return source.rewritten(re.compile(rf"(?:{breaks}){outside_cases}"), " ")
