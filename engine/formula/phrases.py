"""Give the grammar brackets and keywords where people leave a phrase's end to be understood."""

from dataclasses import replace

from .tokens import CLOSING, ENDS_A_VALUE, OPENING, Token
from .tree import fault

_ENDS_A_TERM = ("COMPARE", "AND", "OR", "IF", "ELSE", "OTHERWISE", "COMMA", "COLUMN", "ROW")


def _after(tokens: list[Token], place: int) -> int:
    """Return the place after one token or, if it opens a bracket, after the one that closes it."""
    depth = 0
    for end in range(place, len(tokens)):
        depth += (tokens[end].kind in OPENING) - (tokens[end].kind in CLOSING)
        if depth <= 0:
            return end + 1
    return len(tokens)


def with_terms_bracketed(tokens: list[Token]) -> list[Token]:
    """Bracket what each Σ or Π applies to: the product that follows its limits."""
    for start in reversed([at for at, token in enumerate(tokens) if token.kind == "SERIES"]):
        raised = _after(tokens, start + 2)
        if raised + 1 >= len(tokens) or tokens[raised].kind != "RAISE":
            raise fault(r"The upper limit is missing. Write \sum_{n=0}^{20}.", tokens[start].span)
        first = last = _after(tokens, raised + 1)
        while last < len(tokens) and not _ends_term(tokens, tokens[start], first, last):
            last = _after(tokens, last)
        if first == last:
            raise fault("A term must follow the limits.", tokens[start].span)
        left, right = tokens[first].span[0], tokens[last - 1].span[1]
        term = [
            Token("OPEN", "(", (left, left)),
            *tokens[first:last],
            Token("CLOSE", ")", (right, right)),
        ]
        tokens = [*tokens[:first], *term, *tokens[last:]]
    return tokens


def _ends_term(tokens: list[Token], series: Token, first: int, place: int) -> bool:
    token, following = tokens[place], [each.kind for each in tokens[place + 1 : place + 2]]
    if token.kind in (*CLOSING, *_ENDS_A_TERM):
        return True
    if place == first:
        return False
    if token.kind == "SIGN":
        return tokens[place - 1].kind in ENDS_A_VALUE
    # Σa/Σb is a quotient of sums, and Πa Πb a product of products. Σa Σb is the same either way.
    if token.kind == "TIMES" and following == ["SERIES"]:
        return token.text == "/" or series.text == "prod"
    return token.kind == "SERIES" and series.text == "prod"


def with_cases_chained(tokens: list[Token]) -> list[Token]:
    """Turn `a if c, b if d, e otherwise` into `a if c else b if d else e`."""
    cases: list[list[Token]] = [[]]
    commas, place = [], 0
    while place < len(tokens):
        end = _after(tokens, place)
        following = "".join(token.kind for token in tokens[end : end + 1])
        if tokens[place].kind != "COMMA":
            cases[-1] += tokens[place:end]
        elif not _is_aside(cases[-1], following):
            commas.append(tokens[place])
            cases.append([])
        place = end
    *others, last = cases
    if not others or not last or not all(map(_lacks_else, others)):
        return _checked(tokens)
    if last[0].kind in ("ELSE", "OTHERWISE"):
        last = last[1:]
    elif last[-1].kind in ("ELSE", "OTHERWISE"):
        last = last[:-1]
    elif _lacks_else(last):
        last = [
            *last,
            Token("ELSE", "else", last[-1].span),
            Token("NAME", "undefined", last[-1].span),
        ]
    else:
        return _checked(tokens)
    chained = []
    for case, comma in zip(others, commas, strict=True):
        chained += [*case, replace(comma, kind="ELSE")]
    return _checked(chained + last)


def _is_aside(case: list[Token], following: str) -> bool:
    """Say whether a comma only sets a condition off from its value, as in `a, if c`."""
    return following in ("IF", "OTHERWISE") and not any(token.kind == "IF" for token in case)


def _lacks_else(case: list[Token]) -> bool:
    kinds = [token.kind for token in case]
    return kinds.count("IF") == kinds.count("ELSE") + 1


def _checked(tokens: list[Token]) -> list[Token]:
    """Let 'otherwise' stand for 'else', and refuse an 'if' that has neither."""
    waiting: list[list[Token]] = [[]]
    checked: list[Token] = []
    for token in [*tokens, Token("CLOSE", "", (0, 0))]:
        if token.kind in OPENING:
            waiting.append([])
        elif token.kind == "IF" and checked and checked[-1].kind in ENDS_A_VALUE:
            waiting[-1].append(token)
        elif token.kind in ("ELSE", "OTHERWISE") and waiting[-1]:
            waiting[-1].pop()
            token = replace(token, kind="ELSE")
        elif token.kind in CLOSING and (unanswered := waiting.pop()):
            raise fault(
                "'else' is missing: what is the payoff when the condition fails? Write "
                "a if condition else b.",
                unanswered[0].span,
            )
        checked.append(token)
    return checked[:-1]
