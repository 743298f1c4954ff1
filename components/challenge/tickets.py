"""The browser keeps a match as a signed ticket, so the server has nothing to store or to lose.

A ticket holds a random name and the history. The learner's seed follows from that name and the
server's secret key, and so the browser cannot work it out.
"""

import hashlib
import hmac
from dataclasses import dataclass, fields
from functools import cached_property

from itsdangerous import BadData, Signer, base64_decode, base64_encode

from engine.challenge.match import History, Match
from engine.inputs import InputError
from engine.runs.frames import pack, unpack

from .terms import Terms

TICKET_VERSION = 1


@dataclass(frozen=True)
class Referee:
    """Looks after one match, which `name` tells from all others on the same terms."""

    secret: str
    terms: Terms
    link: str
    name: str

    def resume(self, ticket: str) -> Match:
        """Return the match that a ticket holds. With no ticket, it is before round 1."""
        side, rounds, seed = self.terms.person, self.terms.rounds, int(self._derive("seed"), 16)
        if not ticket:
            return Match.begin(side, rounds, seed)
        try:
            packed = base64_decode(self._signer.unsign(ticket))
        except (BadData, UnicodeError):
            raise InputError(
                "The record of this match is damaged, or comes from another server."
            ) from None
        return Match(side, rounds, seed, History(**unpack(packed)))

    def ticket(self, match: Match) -> str:
        arrays = {part.name: getattr(match.history, part.name) for part in fields(History)}
        return self._signer.sign(base64_encode(pack(arrays))).decode()

    def envelope(self, number: int, action: list[float]) -> str:
        """Return the text whose hash seals an action. Its salt keeps the action from a guess."""
        return f"round {number} action {action} salt {self._derive(f'salt {number}')}"

    def seal(self, match: Match) -> str:
        """Return the SHA-256 of the envelope that the next round will open."""
        envelope = self.envelope(len(match.history) + 1, match.committed().tolist())
        return hashlib.sha256(envelope.encode()).hexdigest()

    @property
    def _signer(self) -> Signer:
        return Signer(self._derive("ticket"), digest_method=hashlib.sha256)

    @cached_property
    def _key(self) -> bytes:
        subject = ascii(("challenge", TICKET_VERSION, self.name, self.link))
        return hmac.digest(self.secret.encode(), subject.encode(), "sha256")

    def _derive(self, purpose: str) -> str:
        return hmac.digest(self._key, purpose.encode(), "sha256").hex()[:32]
