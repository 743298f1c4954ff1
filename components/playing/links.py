"""A match's terms as a link."""

from typing import Any
from urllib.parse import urlencode

from engine.challenge.terms import USUAL_LEARNER, USUAL_ROUNDS, Terms
from engine.games.files import GameFile
from engine.inputs import InputError, validated
from engine.runs.links import link_fields, read_link, write_link
from engine.runs.spec import CompareSpec, PlaySpec

from ..server.context import service

USUAL_GAME = "g2"


def _large_game(digest: str) -> GameFile | None:
    return service().game(digest)


def terms_link(terms: Terms) -> str:
    """Return a link of the Play page's form, with a side in place of the secret seed."""
    chosen: dict[str, Any] = {"side": terms.side}
    if terms.learner != USUAL_LEARNER:
        chosen["learner"] = terms.learner
    link = write_link(PlaySpec(game=terms.game, rounds=terms.rounds))
    return link.replace("&seed=0&", f"&{urlencode(chosen, safe=':')}&")


def read_terms(link: str, usual_rounds: int = USUAL_ROUNDS) -> Terms:
    """Read a match's link, or take the game from a run's.

    >>> terms_link(read_terms("/?game=g3&rounds=100000&seed=7&learner=greedy"))
    'game=g3&rounds=30&side=1&v=1'
    """
    fields = link_fields(link)
    # A run's link has a seed, learners of its own, and as a rule more rounds than anyone would tap.
    of_run = "seed" in fields
    names = ("side", "rounds") if of_run else ("side", "rounds", "learner", "pairs", "seconds")
    chosen: dict[str, Any] = {key: fields.pop(key) for key in names if key in fields}
    spec = read_link(
        urlencode({"game": USUAL_GAME} if chosen and not fields else fields), _large_game
    )
    if isinstance(spec, CompareSpec):
        raise InputError("This link holds a comparison of learners, and no game to play.")
    usual = {"game": spec.game, "rounds": usual_rounds}
    try:
        return validated(Terms, usual | chosen)
    except InputError as error:
        if error.field != "rounds" or not of_run:
            raise
    return validated(Terms, chosen | usual)
