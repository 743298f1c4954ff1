"""One request plays the moves that a browser has waiting. Sending it twice changes nothing."""

from typing import Annotated, Any

from flask import Flask, Response, jsonify, request
from pydantic import Field

from engine.challenge.match import Match
from engine.inputs import Input, InputError, validated

from ..controls.boards import board_data
from ..server.context import signing_key
from .debrief import debrief_charts, debrief_words
from .moves import panel_of, spoken, tapped_point, typed_point
from .score import amount, score_charts, scoreboard
from .terms import read_terms
from .tickets import Referee
from .value import par_of

# More wait in the browser for the next request, so that no request holds a thread for long.
MOST_MOVES = 10

Tap = Annotated[list[float], Field(max_length=2)]
Typed = Annotated[str, Field(max_length=200)]


class Turn(Input):
    """A move is a tap's place on the plot, or typed text."""

    link: str
    name: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    ticket: str = ""
    moves: Annotated[list[Tap | Typed], Field(max_length=MOST_MOVES)] = []  # noqa: RUF012


def add_challenge_route(server: Flask) -> None:
    with server.app_context():
        secret = signing_key()

    @server.post("/api/challenge")
    def take_turn() -> tuple[Response, int]:
        try:
            turn: Turn = validated(Turn, request.get_json())
            referee = Referee(secret, read_terms(turn.link), turn.link, turn.name)
            before = referee.resume(turn.ticket)
        except InputError as error:
            return jsonify(refusal=str(error)), 400
        match, refusal = _play(before, turn.moves)
        # A browser that sends no move may have just been reloaded, and gets every round.
        first = len(before.history) if turn.moves else 0
        return jsonify(_report(referee, match, first) | {"refusal": refusal}), 200


def _play(match: Match, moves: list[list[float] | str]) -> tuple[Match, str]:
    """A move that is refused uses no round, and the others are still played."""
    domain, refusal = match.side.domain, ""
    for move in moves:
        try:
            if isinstance(move, str):
                match = match.play(typed_point(domain, move))
            else:
                match = match.play(tapped_point(domain, move))
        except InputError as error:
            refusal = str(error)
    return match, refusal


def _report(referee: Referee, match: Match, first: int) -> dict[str, Any]:
    par, over = par_of(referee.terms.game, referee.name), match.finished
    return {
        "ticket": referee.ticket(match),
        "rounds": [_round(referee, match, index) for index in range(first, len(match.history))],
        "seal": None if over else referee.seal(match),
        "solving": par.pending,
        "scoreboard": scoreboard(match, par),
        "charts": board_data(score_charts(match, par)),
        "debrief": debrief_words(match, par) if over else None,
        "pictures": board_data(debrief_charts(match) if over else []),
    }


def _round(referee: Referee, match: Match, index: int) -> dict[str, Any]:
    history, side = match.history, match.side
    actions = ((side.domain, history.moves[index]), (side.opponent.domain, history.replies[index]))
    return {
        "number": index + 1,
        "places": [panel_of(domain).place(point).tolist() for domain, point in actions],
        "actions": [spoken(point, domain) for domain, point in actions],
        "payoff": amount(history.payoffs[index], side.game),
        "envelope": referee.envelope(index + 1, history.replies[index].tolist()),
    }
