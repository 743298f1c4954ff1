"""A run as a link. Catalogue games stay readable, and any other game is packed into it."""

import base64
import json
import re
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ..games.catalogue import catalogue, find_game
from ..games.file_contents import read_game_file
from ..games.files import GameFile
from ..inputs import InputError, quoted, read_number
from .spec import CompareSpec, RunSpec, SweepSpec, read_spec

MOST_CHARACTERS = 200_000
MOST_INFLATED = 1_000_000
# Room is left for the rest of the address.
LONGEST_PACKED = MOST_CHARACTERS - 2000
# A larger matrix seldom packs into a link, and finding out would take too long.
MOST_ENTRIES = 250_000
# Servers refuse long request lines (gunicorn at 4094 bytes), but never see a link's fragment.
LONGEST_QUERY = 2000
# These say how a run is shown, or were added by whatever carried the link.
_NOT_THE_RUN = ("embed", "present", "follow", "view", "lesson", "fbclid", "gclid")
_SHARED = ("learner", "rate", "start")
_DAMAGED = "This link is damaged, perhaps cut short when it was copied. Ask for it again."
TOO_LARGE = "This game is too large for a link. Download its game file, and share that instead."
_NOT_HELD = (
    "This game is too large for a link, so the link only names it. Open the game's file instead."
)

# Looks up a game that was too large for its link, by its digest.
GameFinder = Callable[[str], GameFile | None]


def write_link(spec: RunSpec) -> str:
    """Return what follows the `?` in a run's address.

    >>> write_link(read_spec({"game": find_game("g2"), "seed": 7}))
    'game=g2&rounds=100000&seed=7&v=1'
    """
    axes = {}
    if isinstance(spec, SweepSpec):
        axes = {f"vary.{axis.name}": axis.text for axis in spec.vary}
        spec = spec.run
    fields: dict[str, Any] = {} if isinstance(spec, CompareSpec) else _write_game(spec.game)
    for name, field in type(spec).model_fields.items():
        value = getattr(spec, name)
        if name != "game" and (name in ("rounds", "seed") or value != field.default):
            fields[name] = ",".join(value) if isinstance(value, tuple) else value
    if spec.kind in ("solve", "score"):
        fields["kind"] = spec.kind
    fields |= axes | {"v": spec.version}
    # The axes move together, since their order matters.
    long = list(axes) if len(urlencode(axes)) > LONGEST_QUERY / 2 else []
    long += ["custom"] * (len(fields.get("custom", "")) > LONGEST_QUERY)
    fragment = urlencode({name: fields.pop(name) for name in long}, safe=":,")
    return urlencode(fields, safe=":,") + (fragment and f"#{fragment}")


def catalogue_id(game: GameFile) -> str | None:
    """Return the id of the catalogue game that this is, give or take its parameters' values."""
    for name, listed in catalogue().items():
        alike = listed.payoff == game.payoff and listed.parameters.keys() == game.parameters.keys()
        if (
            alike
            and listed.matrix == game.matrix
            and game in (listed, listed.with_parameters(game.parameters))
        ):
            return name
    return None


def _write_game(game: GameFile) -> dict[str, Any]:
    if name := catalogue_id(game):
        usual = find_game(name).parameters
        changed = {key: value for key, value in game.parameters.items() if value != usual[key]}
        return {"game": name} | {f"set.{key}": value for key, value in changed.items()}
    packed = _packed(game)
    return {"custom": packed} if packed else {"large": game.digest}


def fits_in_link(game: GameFile) -> bool:
    """Say whether a link holds the whole game. If not, it opens only where the game is kept."""
    return _packed(game) is not None


def _packed(game: GameFile) -> str | None:
    if game.matrix and game.matrix.entries.size > MOST_ENTRIES:
        return None
    return _compressed(game)


# Lists of runs are polled, and each row has its link.
@lru_cache(maxsize=32)
def _compressed(game: GameFile) -> str | None:
    data = game.model_dump(mode="json", exclude_none=True)
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode()
    if len(text) > MOST_INFLATED:
        return None
    # The best compression is slow on long runs of few digits.
    packed = base64.urlsafe_b64encode(zlib.compress(text, level=9 if len(text) < 20_000 else 4))
    return packed.decode().rstrip("=") if len(packed) <= LONGEST_PACKED else None


def link_fields(link: str) -> dict[str, str]:
    """Return the fields that describe a run, from a whole address or just its query."""
    if len(link) > MOST_CHARACTERS:
        raise InputError(f"A link may have at most {MOST_CHARACTERS:,} characters.")
    address, _, fragment = link.strip().replace("&amp;", "&").partition("#")
    before, mark, query = address.partition("?")
    if not mark and "=" in before:
        query = before
    pairs = parse_qsl(query, keep_blank_values=True) + parse_qsl(fragment)
    fields: dict[str, str] = {}
    for key, value in pairs:
        if key.startswith(("learner", "vary.learner")):
            # An address that was typed says rm+, and a plus there is read as a space.
            value = re.sub(r"(?<=rm) (?=,|$)", "+", value, flags=re.IGNORECASE)
        if key in _NOT_THE_RUN or key.startswith("utm_"):
            continue
        if fields.setdefault(key, value) != value:
            raise InputError(f"This link gives {quoted(key)} twice, with different values.")
    return fields


def read_link(link: str, find: GameFinder = lambda digest: None) -> RunSpec:
    """Return the run that an address or a query holds. Nothing is fetched.

    >>> read_link("http://localhost:8050/?game=g2&rounds=1e6&learner=greedy").learner_y
    'greedy'
    """
    fields: dict[str, Any] = link_fields(link)
    version = fields.pop("v", "1")
    if version != "1":
        raise InputError(
            f"This link has format version {quoted(version)}, and this release of Regret Lab "
            "reads version 1. Upgrade to open it."
        )
    if "scenario" in fields:
        learners = [name for name in fields.get("learners", "").split(",") if name]
        return read_spec({"kind": "compare"} | fields | {"learners": learners})
    game = _read_game(fields, find)
    for name in _SHARED:
        if name in fields:
            both = fields.pop(name)
            fields = {f"{name}_x": both, f"{name}_y": both} | fields
    axes = [key for key in fields if key.startswith("vary.")]
    vary = {key.removeprefix("vary."): fields.pop(key) for key in axes}
    run = read_spec(fields | {"game": game})
    return read_spec({"kind": "sweep", "run": run, "vary": vary}) if vary else run


def _read_game(fields: dict[str, str], find: GameFinder) -> GameFile:
    """Take the game's fields out of a link's."""
    if "game" in fields and "custom" in fields:
        raise InputError("This link holds two games. It may have 'game' or 'custom', not both.")
    if "game" in fields:
        game = find_game(fields.pop("game"))
    elif "custom" in fields:
        game = read_game_file(_inflate(fields.pop("custom")))
    elif "large" in fields:
        found = find(fields.pop("large"))
        if found is None:
            raise InputError(_NOT_HELD)
        game = found
    else:
        raise InputError(
            "This link names no game or scenario. Add one, such as game=g2 or scenario=quadratics."
        )
    changed = [key for key in fields if key.startswith("set.")]
    values = {key.removeprefix("set."): read_number(fields.pop(key)) for key in changed}
    return game.with_parameters(values) if values else game


def _inflate(packed: str) -> bytes:
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), MOST_INFLATED + 1)
    except (ValueError, zlib.error):
        raise InputError(_DAMAGED) from None
    if len(text) > MOST_INFLATED:
        raise InputError(f"The game in this link is larger than {MOST_INFLATED:,} bytes.")
    if not inflater.eof:
        raise InputError(_DAMAGED)
    return text
