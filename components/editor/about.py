"""What to watch for in a game, and what theory knows of it."""

import re

from engine.games.files import GameFile, Known

from ..charts import words


def facts(game: GameFile) -> list[tuple[str, str]]:
    known = game.known or Known()
    parts = {
        "Watch for": game.watch_for,
        "Known value": known_value(known),
        "Equilibrium": known.equilibrium,
    }
    return [(heading, text) for heading, text in parts.items() if text]


def known_value(known: Known) -> str:
    """Write a value as its formula, and as a decimal where that says more.

    >>> known_value(Known(value=1.2732395447, value_text="4/pi")), known_value(Known(value=-0.5))
    ('4/π ≈ 1.27324', '−0.5')
    """
    if known.value is None:
        ends = {"x secures": known.lower, "y concedes": known.upper}
        said = [f"{who} {words.short(end, 4)}" for who, end in ends.items() if end is not None]
        return f"None. At best {' and '.join(said)}." if said else ""
    exact = known.value == round(known.value, 5)
    decimal = words.short(known.value, 15 if exact else 6)
    formula = re.sub(r"sqrt\((\d+)\)", r"√\1", known.value_text or decimal)
    for typed, sign in (("pi", "π"), ("sqrt", "√"), ("*", "·"), ("-", "−"), ("^2", "²")):
        formula = formula.replace(typed, sign)
    return formula if formula == decimal else f"{formula} {'=' if exact else '≈'} {decimal}"
