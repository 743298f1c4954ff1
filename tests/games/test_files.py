"""Game files as editors save them and as people mistype them."""

import json

import pytest

from engine.games.build import build_game
from engine.games.catalogue import find_game
from engine.games.file_contents import read_game_file, write_game_file
from engine.inputs import InputError

LINE = {"kind": "box", "bounds": [[0, 1]]}
GAME = {"title": "A game", "payoff": "x*y - 4237/50000*x", "domain_x": LINE, "domain_y": LINE}


def text_of(**changes):
    return json.dumps({**GAME, **changes}, indent=1)


def read(**changes):
    return read_game_file(text_of(**changes).encode())


@pytest.mark.parametrize(
    "content",
    [
        text_of().encode("utf-8-sig"),
        text_of().encode("utf-16"),
        text_of().replace("\n", "\r\n").encode(),
        text_of(version=1).encode(),
        text_of().encode().ljust(2**20),
    ],
    ids=["byte-order mark", "UTF-16", "CRLF", "version", "1 MB"],
)
def test_the_same_game(content):
    assert read_game_file(content) == read()


BAD_FILES = [
    (text_of(titel="A"), "Unknown key 'titel'. Did you mean 'title'"),
    (text_of().replace("payoff", "payof"), "Did you mean 'payoff'"),
    (text_of().replace("bounds", "bound"), "Did you mean 'bounds'"),
    (text_of(known={"valeu": 1}), "Did you mean 'value'"),
    (json.dumps({"payoff": "x", "domain_x": LINE}), "'domain_y' is missing"),
    (text_of()[:-1] + ', "payoff": "y"}', "'payoff' appears twice"),
    (text_of(version=3, colour="red"), "version '3'.*Upgrade"),
    ('{\n "title": "A"\n "payoff": "x"}', "line 3, column 2"),
    (r'{"payoff": "\sqrt{x}"}', "each backslash twice"),
    ("", "line 1, column 1"),
    ("[]", "one JSON object"),
    ("[" * 100_000, "nested"),
    ('{"title": ' + "[" * 30 + "]" * 30 + "}", "nested"),
    (text_of().ljust(2**20 + 1), "1 MB"),
    (text_of(title="t" * 121), "limit is 120"),
    (text_of(story="s" * 2001), "limit is 2,000"),
    (text_of(payoff="x" * 2001), "limit is 2,000"),
    (text_of(payoff=["x"]), "must be text"),
    (text_of(title="\ud800"), "half of a Unicode character"),
    (text_of(parameters={"beta": None}), "'beta' has no value"),
    (text_of(parameters={"beta": "0,5"}), "decimal point"),
    (text_of(parameters={"beta": float("nan")}), "In parameters.beta: .* not a number"),
    (text_of(parameters={"beta": 10**400}), "at most 60 characters"),
    (text_of(parameters={"beta": 1, "β": 2}), "twice"),
    (text_of(parameters={"e": 1}), "'e' cannot name a parameter"),
    (text_of(parameters={"x1": 1}), "'x1' cannot name a parameter"),
    (text_of(parameters=["beta"]), "names with values"),
]


@pytest.mark.parametrize(("text", "says"), BAD_FILES, ids=[says for _, says in BAD_FILES])
def test_message_names_the_cause(text, says):
    with pytest.raises(InputError, match=says):
        read_game_file(text.encode())


def test_another_encoding_is_named():
    with pytest.raises(InputError, match="UTF-8"):
        read_game_file('{"title": "é"}'.encode("latin-1"))


@pytest.mark.parametrize("payoff", [GAME["payoff"], " u = 0.10000000000000000001x −\r\n\\pi y²"])
@pytest.mark.parametrize("title", ["<b>A&B</b>", "=1+1", ""])
def test_text_survives_saving(payoff, title):
    file = read(payoff=payoff, title=title, parameters={"k": 0.1 + 0.2})
    reopened = read_game_file(write_game_file(file).encode())
    assert (reopened, reopened.payoff, reopened.title) == (file, payoff, title)
    assert reopened.parameters == {"k": 0.1 + 0.2}


def test_a_parameter_needs_a_value():
    file = read(payoff="beta*(x-y)^2", parameters={"betta": 1})
    with pytest.raises(InputError, match=r"'beta' has no value\. Did you mean 'betta'"):
        build_game(file)
    assert build_game(file.with_parameters({"β": "3"})).high == 3


def test_what_is_known_goes_when_the_game_changes():
    g3 = find_game("g3")
    assert g3.with_parameters({"pull": "0.1"}) == g3
    assert g3.edited(title="Mine").known == g3.known
    assert g3.with_parameters({"pull": 0.2}).known is None
    assert g3.edited(payoff="x1").known is None
    assert g3.edited(domain_y=LINE).known is None
    with pytest.raises(InputError, match=r"no parameter 'pul'\. Did you mean 'pull'"):
        g3.with_parameters({"pul": 1})
