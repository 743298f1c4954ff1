"""The fields that choose a match's terms."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from engine.challenge.terms import Terms, can_be_tapped
from engine.formula.parser import parse
from engine.formula.printing import to_latex
from engine.games.catalogue import catalogue, find_game
from engine.games.files import GameFile
from engine.inputs import Input, InputError, validated
from engine.learners.registry import LEARNERS, find_learner
from engine.runs.links import catalogue_id, link_fields

from ..charts.payoff import payoff_chart
from ..charts.theme import PLAYER_NAMES
from ..controls.boards import board
from ..controls.fields import choice_field, text_field
from ..controls.questions import Data
from ..controls.typesetting import typeset_box
from .links import USUAL_GAME, read_terms, terms_link

LINKED = "linked"
SIDES = dict(zip("12", PLAYER_NAMES, strict=True))


class Choice(Input):
    """The draft. `link` is what was pasted, and `shown` the link of the terms on screen."""

    game: str
    side: Any
    rounds: Any
    learner: str
    link: str = ""
    shown: str = ""
    pairs: bool = False
    seconds: Any = ""

    def terms(self) -> Terms:
        typed = self.model_dump(include={"side", "rounds", "learner", "pairs", "seconds"})
        return validated(Terms, typed | {"game": self._game()})

    def _game(self) -> GameFile:
        link = self.link.strip()
        try:
            if self.game != LINKED and not link:
                return find_game(self.game)
            game = read_terms(link or self.shown).game
        except InputError as error:
            raise InputError(str(error), "game") from None
        if not link and _choice(game) != LINKED:
            raise InputError("Paste the game's link here.", "game")
        return game


def _choice(game: GameFile) -> str:
    name = catalogue_id(game)
    return name if name and find_game(name) == game else LINKED


def terms_at(address: str, usual_rounds: int) -> tuple[Terms, Data | None]:
    """Return the terms that an address holds, or the usual ones and why."""
    problem = None
    try:
        if link_fields(address):
            return read_terms(address, usual_rounds), None
    except InputError as error:
        message = f"The link could not be opened, so this is the usual first game. {error}"
        problem = {"field": "", "message": message}
    return Terms(game=find_game(USUAL_GAME), rounds=usual_rounds), problem


def write_choice(terms: Terms) -> Data:
    chosen = terms.model_dump(include={"side", "rounds", "learner"})
    return chosen | {"game": _choice(terms.game), "link": "", "shown": terms_link(terms)}


def game_field(terms: Terms) -> Component:
    games = {name: each.title for name, each in catalogue().items() if can_be_tapped(each)}
    own = terms.game.title if _choice(terms.game) == LINKED else "From a link"
    return choice_field("Game", "game", games | {LINKED: own}, id="match-game")


def link_field() -> Component:
    hint = "Write any game on the Play page, and paste its link here."
    return text_field("Link to your own game", "link", path="game", hint=hint)


def learner_field(terms: Terms) -> Component:
    learners = (*LEARNERS, find_learner(terms.learner))
    return choice_field("Learner", "learner", {each.name: each.title for each in learners})


def formula(game: GameFile) -> list[Component]:
    """A matrix has none, and its picture shows the entries."""
    if game.matrix:
        return []
    return [
        typeset_box("match-formula", "The payoff, typeset", f"u = {to_latex(parse(game.payoff))}")
    ]


def about(game: GameFile) -> list[Component]:
    values = [f"{name} = {value:g}." for name, value in game.parameters.items()]
    story = html.P(" ".join([game.story, *values]), className="story")
    return [story, board("match-payoff", [payoff_chart(game)], "inset")]
