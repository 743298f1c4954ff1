"""One question plays the moves that a browser has waiting. Asking it twice changes nothing."""

from typing import Annotated

from pydantic import Field

from engine.challenge.match import Match
from engine.challenge.terms import Terms
from engine.classroom import solo
from engine.inputs import Input, InputError
from engine.jobs.limits import check_disk, is_guest

from ..controls.questions import Data
from ..playing.links import read_terms
from ..playing.moves import Given, Serial, read_move
from ..playing.record import Record, amount, proof_word
from ..playing.value import game_value_of
from ..server.context import service, settings, visitor

# More wait in the browser for the next request, so that no request holds a thread for long.
MOST_MOVES = 10

Token = Annotated[str, Field(max_length=64)]


class MatchAddress(Input):
    """A browser that keeps no cookie is told from its neighbours by the secret `tab`."""

    code: Token = ""
    tab: Token = ""

    @property
    def owner(self) -> str:
        return f"{visitor()}/{self.tab}" if is_guest(visitor()) else visitor()


class Turn(MatchAddress):
    """Without a code, it goes to the latest match on the terms of `link`."""

    link: str = ""
    moves: Annotated[list[tuple[Serial, Given]], Field(max_length=MOST_MOVES)] = []  # noqa: RUF012


def open_match(claim: MatchAddress, terms: Terms, opening: str = "") -> str:
    check_disk(service().database, settings())
    alone = terms.model_copy(update={"pairs": False, "seconds": 0})
    return solo.open_match(service().database, claim.owner, alone, opening)


def record_of(match: Match) -> Record:
    return Record.of(match, solo.PERSON, match.terms.side - 1)


def take_turn(turn: Turn) -> Data:
    code = turn.code or open_match(turn, read_terms(turn.link))
    try:
        match, serial, refusal = solo.play(
            service().database,
            turn.owner,
            code,
            turn.moves,
            lambda match, given: read_move(match.terms.person.domain, given),
        )
    except InputError as error:
        if str(error) != solo.FORGOTTEN:
            raise
        return {"forgotten": f"{error} This is a new one."}
    record, game_value = record_of(match), game_value_of(match.terms.game, code)
    game, player, coming = record.side.game, record.side.player, len(match.rounds) + 1
    tally = match.rounds[-1].tallies[player] if match.rounds else None
    texts = {
        "other-regret": amount(tally.learner_regret, game) if tally else "–",
        "other-regret-note": proof_word(game),
        "match-status": f"Running: round {coming} of {match.terms.rounds}",
        "seal-words": f"The learner has already sealed move {coming}",
        "seal": match.seal(coming, 1 - player)[:8],
    }
    if match.finished:
        texts |= {
            "match-status": "Finished",
            "seal-words": "Every seal has been opened",
            "seal": "",
        }
    return {
        "code": code,
        "serial": serial,
        "texts": record.texts(game_value) | texts,
        "marks": record.marks(),
        "progress": len(match.rounds) / match.terms.rounds,
        "solving": game_value.pending,
        "refusal": refusal,
    }
