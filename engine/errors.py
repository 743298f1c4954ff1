"""The error for input that cannot be used, and the words that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. `str(error)` is the whole message, fit to show as text.

    `field` is the dotted path of the input at fault, such as `game.payoff`, and `span` the
    characters at fault within it.
    """

    def __init__(self, message: str, field: str = "", span: tuple[int, int] | None = None):
        super().__init__(message)
        self.field = field
        self.span = span


def quoted(text: object) -> str:
    """Quote a person's text in a message, shortened so that the message stays readable."""
    shown = "".join(letter if letter.isprintable() else " " for letter in str(text)[:61])
    return f"'{shown[:60]}…'" if len(shown) > 60 else f"'{shown}'"


def suggest(word: object, known: Iterable[str], listed: Iterable[str] = ()) -> str:
    """Return a sentence with the nearest known word, or with all of them, or those `listed`.

    >>> suggest("entrpy", ["entropy", "greedy"])
    "Did you mean 'entropy'?"
    """
    words = list(known)
    nearest = get_close_matches(str(word)[:100].lower(), words, n=1)
    choices = ", ".join(listed or words)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {choices}."
