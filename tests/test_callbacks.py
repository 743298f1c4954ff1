"""Every page, question and view that the app declares, called without a browser.

Each test loops over what the app lists, so that a new one is covered, in the quick subset too.
"""

import json
import re
from functools import partial

import pytest

from app import PAGES, SCENES
from engine.games.catalogue import find_game
from engine.runs.spec import CompareSpec, PlaySpec
from tests.support.processes import wait_until
from tests.support.questions import ADDRESS, ask


@pytest.fixture
def client(workers):
    return workers[0].test_client()


def callbacks(client):
    return [one for one in client.get("/_dash-dependencies").json if not one["clientside_function"]]


def test_every_question_of_the_wrong_shape_is_refused(client):
    inputs = [each["id"] for callback in callbacks(client) for each in callback["inputs"]]
    names = re.findall(r'\{"question":"(.*?)"\}', " ".join(inputs))
    assert {"launch", "turn", "sweep", "student"} < set(names)
    for name in names:
        for question in (None, [], "text"):
            assert "problem" in ask(client, name, question), (name, question)


def test_every_page_is_laid_out_with_no_id_twice(client):
    address = {"id": "address", "property": "data"}
    [output] = [one["output"] for one in callbacks(client) if one["inputs"] == [address]]
    outputs = [{"id": id, "property": name} for id, name in re.findall(r"([\w-]+)\.(\w+)", output)]

    def ids_in(text):
        found = []
        json.loads(
            text, object_hook=lambda part: found.append(part.get("props", {}).get("id")) or part
        )
        return list(map(str, filter(None, found)))

    shell = ids_in(client.get("/_dash-layout").data)
    for page in PAGES:
        visit = address | {"value": {"address": page.path, "visit": "first"}}
        reply = client.post(ADDRESS, json={"output": output, "outputs": outputs, "inputs": [visit]})
        assert reply.json["response"]["arrival"]["data"] == {"name": page.name}
        # The page's own notice takes the place of the shell's.
        ids = [*ids_in(reply.data), *(each for each in shell if each != "notice")]
        assert len(ids) > len(shell)
        assert [each for each in ids if ids.count(each) > 1] == [], page.name


def test_every_view_of_a_launched_run_is_painted(client):
    def frames(key, view):
        wish = {"key": key, "viewer": "me", "view": view, "first": 2}
        answer = ask(client, "frames", wish)["answer"]
        assert answer["job"]["state"] != "failed"
        return answer["frames"]

    specs = {
        "play": PlaySpec(game=find_game("g2"), rounds=3),
        "compare": CompareSpec(scenario="alternating", rounds=3, repetitions=2),
    }
    for kind, scene in SCENES.items():
        request = {"kind": kind, "draft": scene.write_draft(specs[kind]), "listed": False}
        run = ask(client, "launch", request)["answer"]
        assert run["rounds"] == [1, 2, 3]
        for view in scene.views:
            [(index, charts)] = json.loads(wait_until(partial(frames, run["key"], view.name)))
            assert index == 2
            assert all(chart["figure"]["data"] for chart in charts["is"]), view.name
