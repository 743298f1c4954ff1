"""Read a strategy as people type it: a point, a list, "uniform", a density, or a mix of them."""

import re
from collections.abc import Mapping

import numpy as np

from ..domains import vertices
from ..domains.base import Domain
from ..domains.points import Points
from ..inputs import InputError, quoted, read_number, suggest
from .densities import formula_density, uniform
from .stated import Density, StatedStrategy

LONGEST, MOST_DENSITIES = 50_000, 8
_OPENING, _CLOSING = "([{", ")]}"
_IGNORE = re.IGNORECASE
_NAME = re.compile(
    r"(?:always |(?:[xy]\*?|[fpqg] ?\( ?[xyst] ?\)|[pq]) ?[=~](?!=) ?|density )", _IGNORE
)
_EVEN = r"(?:uniform(?:ly)?|unif|spread evenly)(?![a-z])"
_UNIFORM = re.compile(
    rf"(?:{_EVEN}|u(?= ?[(\[]))(?: (?:on|over|in|from|between)\b)? ?(.*)", _IGNORE
)
_HELD_ON = re.compile(r"(.+?),? (?:on|over|for(?: [xyst] in)?) (.+)", _IGNORE)
_BETWEEN = re.compile(r"(.+?) ?(?:<=?|≤) ?[xyst] ?(?:<=?|≤) ?(.+)")
_WEIGHT_FIRST = re.compile(rf"(the rest|\S+(?: ?%)?) (?:(?:at|on|@) (.+)|({_EVEN}.*))", _IGNORE)
_WEIGHT_LAST = re.compile(
    r"(.+?) ?(?::|->|→| with (?:probability|weight)| w\.p\.) ?([^:]*)", _IGNORE
)
# "50% on Rock" does, and the density "2 on [0, 1/2]" does not.
_STARTS_WITH_WEIGHT = re.compile(rf"[\d.,/]+ ?%? (?:at |@|on (?!\[)|{_EVEN})", _IGNORE)
_FILE = re.compile(r".*\.(?:csv|tsv|txt|json|xlsx?)", _IGNORE)

Part = list[float] | Density


def is_list(line: str) -> bool:
    """Say whether a line gives weights, as '0: 1/2' and '50% at 0' do."""
    line = " ".join(line.split())
    return bool(_WEIGHT_LAST.fullmatch(line) or _STARTS_WITH_WEIGHT.match(line))


def read_typed(domain: Domain, text: str, parameters: Mapping[str, float]) -> StatedStrategy:
    """Read one line or several.

    >>> from engine.domains.box import Box
    >>> read_typed(Box(bounds=[[0, 1]]), "0: 1/6; 1: 1/6; uniform: 2/3", {}).words
    '16.7% at 0, 16.7% at 1 and 66.7% uniform on [0, 1]'
    """
    text = ";".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    text = text.strip(" ;").removesuffix(".")
    if len(text) > LONGEST:
        raise InputError(f"A typed strategy may have {LONGEST:,} characters. Use CSV for more.")
    if not text:
        raise InputError("Enter a strategy, such as 0.5, or 0: 1/2; 1: 1/2, or uniform.")
    if _FILE.fullmatch(text):
        raise InputError(f"Cannot read {quoted(text)}: there is no such file.")
    if _label(domain, text) is None and is_list(bare := _unwrapped(text)):
        return _list(domain, bare, parameters)
    if isinstance(domain, Points) and (weights := _vector(domain, text)):
        return StatedStrategy.of(domain, domain.actions, np.array(weights))
    return _strategy(domain, [_part(domain, text, parameters)], [1.0])


def _list(domain: Domain, text: str, parameters: Mapping[str, float]) -> StatedStrategy:
    entries = _split(text, r" ?; ?")
    if len(entries) == 1:
        entries = _entries(text)
    parts: list[Part] = []
    weights = []
    for entry in filter(None, entries):
        if found := _WEIGHT_LAST.fullmatch(entry):
            action, weight = found.groups()
        elif found := _WEIGHT_FIRST.fullmatch(entry):
            weight, action = found[1], found[2] or found[3]
        else:
            raise InputError(f"{quoted(entry)} has no weight. Write each entry as POINT: WEIGHT.")
        parts.append(_part(domain, action, parameters))
        if (
            isinstance(parts[-1], Density)
            and sum(isinstance(p, Density) for p in parts) > MOST_DENSITIES
        ):
            raise InputError(f"A list may have {MOST_DENSITIES} densities. Join them with where().")
        weights.append(
            None if re.fullmatch("(the )?rest", weight, _IGNORE) else read_weight(weight)
        )
    if weights.count(None) > 1:
        raise InputError("Only one entry can have the rest of the weight.")
    rest = 1 - sum(filter(None, weights))
    return _strategy(domain, parts, [rest if weight is None else weight for weight in weights])


def _entries(text: str) -> list[str]:
    """Cut a list that has commas, or "and", between its entries."""
    entries, begun = [], ""
    for piece in _split(text, r",? and |, |,(?=[^,:]*:)" if text.count(":") > 1 else r",? and |, "):
        # A piece without a weight holds the first coordinates of the next entry's point.
        begun = f"{begun}, {piece}" if begun else piece
        if is_list(begun) or len(begun) > 1000:
            entries.append(begun)
            begun = ""
    return [*entries, begun]


def _strategy(domain: Domain, parts: list[Part], weights: list[float]) -> StatedStrategy:
    pairs = list(zip(parts, weights, strict=True))
    densities = [(part, weight) for part, weight in pairs if isinstance(part, Density)]
    atoms = [[*part, weight] for part, weight in pairs if isinstance(part, list)]
    table = np.array(atoms).reshape(-1, domain.coordinates + 1)
    if isinstance(domain, Points):
        # Uniform play on a finite set is atoms, and is scored exactly.
        even = sum(weight for _, weight in densities) / len(domain.actions)
        table = np.vstack([table, np.insert(domain.actions, domain.coordinates, even, axis=1)])
        densities = []
    return StatedStrategy.of(domain, table[:, :-1], table[:, -1], densities)


def read_weight(typed: str) -> float:
    """Read a probability, as a number or a percentage."""
    text = typed.strip()
    if not text:
        raise InputError("A weight is missing.")
    return read_number(text[:-1]) / 100 if text.endswith("%") else read_number(text)


def _part(domain: Domain, text: str, parameters: Mapping[str, float]) -> Part:
    if (point := _label(domain, text)) is not None:
        return point
    text = text.strip(" \"'")
    while name := _NAME.match(text):
        text = text[name.end() :]
    if even := _UNIFORM.fullmatch(text):
        return uniform(domain, _stretch(even[1]) if even[1] else None)
    try:
        return read_point(domain, text)
    except InputError:
        if isinstance(domain, Points) or domain.coordinates > 1 or not re.search(r"[^\W\d]", text):
            raise
    held = _HELD_ON.fullmatch(text)
    stretch = _stretch(held[2]) if held else None
    return formula_density(domain, held[1] if held else text, parameters, stretch)


def _label(domain: Domain, text: str) -> list[float] | None:
    """Return the action that has a label. A label wins over a row's number."""
    if not isinstance(domain, Points):
        return None
    bare = " ".join(text.strip("\"' ").split())
    for form in (str, str.casefold):
        found = [i for i, label in enumerate(domain.labels) if form(label) == form(bare)]
        if len(found) == 1:
            return list(domain.points[found[0]])
    return None


def read_point(domain: Domain, text: str) -> list[float]:
    """Read an action's label or coordinates. The last share may be left out."""
    if (point := _label(domain, text)) is not None:
        return point
    bare = _unwrapped(text.strip())
    try:
        numbers = [read_number(bare)] if domain.coordinates == 1 else vertices.read_point(bare)
    except InputError as error:
        if isinstance(domain, Points) and domain.labels:
            advice = suggest(bare, domain.labels[:20])
            raise InputError(f"No action is called {quoted(bare)}. {advice}") from None
        if domain.coordinates == 1 and re.search(r"\d(, | ?;| ) ?[\d.]", bare):
            raise InputError(
                f"{quoted(bare)} is several numbers, but this player picks one. Give each point "
                "its weight, as in 0: 1/2; 1: 1/2."
            ) from None
        raise error from None
    if len(numbers) not in (domain.freedom, domain.coordinates):
        raise InputError(
            f"{quoted(text)} has {len(numbers)} of this player's {domain.coordinates} coordinates. "
            "Put commas between them, and write decimal points."
        )
    return numbers + [1 - sum(numbers)] * (domain.coordinates - len(numbers))


def _vector(domain: Points, text: str) -> list[float] | None:
    """Read one probability for each action of a finite set, in order."""
    cells = _numbers(_unwrapped(_NAME.sub("", text, count=1)))
    if len(cells) < 2 or _label(domain, text) or not all(re.search(r"\d", cell) for cell in cells):
        return None
    if len(cells) == domain.coordinates:
        return None
    if len(cells) != len(domain.actions):
        raise InputError(
            f"That is {len(cells)} probabilities, but there are {len(domain.actions)} actions."
        )
    return [read_weight(cell) for cell in cells]


def _stretch(text: str) -> tuple[float, float]:
    between = _BETWEEN.fullmatch(text)
    inner = text[1:-1] if text[0] in _OPENING and text[-1] in _CLOSING and "," in text else text
    ends = between.groups() if between else _split(inner, r" ?[,;] ?| to | and | ?\.\. ?")
    if len(ends) != 2:
        raise InputError(f"Write the stretch {quoted(text)} as two numbers, such as [0, 1].")
    return read_number(ends[0]), read_number(ends[1])


def _numbers(text: str) -> list[str]:
    cells = _split(text, r" ?[,;] ?")
    return cells if len(cells) > 1 else _split(text, " (?!%)")


def _split(text: str, separator: str) -> list[str]:
    """Cut a text wherever a pattern matches outside all brackets."""
    depths = np.cumsum([(letter in _OPENING) - (letter in _CLOSING) for letter in text])
    cuts = [found.span() for found in re.finditer(separator, text) if not depths[found.start()]]
    marks = [0, *(mark for cut in cuts for mark in cut), len(text)]
    return [text[start:stop].strip() for start, stop in zip(marks[::2], marks[1::2], strict=True)]


def _unwrapped(text: str) -> str:
    """Take off one pair of brackets that holds the whole text."""
    depths = np.cumsum([(letter in _OPENING) - (letter in _CLOSING) for letter in text])
    return text[1:-1].strip() if len(text) > 1 and depths[:-1].min() > 0 == depths[-1] else text
