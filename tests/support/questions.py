"""Asking a Dash callback as the page's `ask` does."""

import json

ADDRESS = "/_dash-update-component"


def _named(end, name):
    return json.dumps({end: name}, separators=(",", ":"))


def call(name, question):
    """Return the body of the request."""
    return {
        "output": f"{_named('reply', name)}.data",
        "outputs": {"id": {"reply": name}, "property": "data"},
        "inputs": [{"id": {"question": name}, "property": "data", "value": question}],
        "changedPropIds": [f"{_named('question', name)}.data"],
    }


def visit(address):
    """Return the body of the request that lays out the page of an address."""
    opened = {"address": address, "visit": "1"}
    outputs = [("page", "children"), ("navigation", "children"), ("arrival", "data")]
    return {
        "output": f"..{'...'.join(map('.'.join, outputs))}..",
        "outputs": [{"id": name, "property": part} for name, part in outputs],
        "inputs": [{"id": "address", "property": "data", "value": opened}],
        "changedPropIds": ["address.data"],
    }


def reply_in(body):
    """Return {"answer": ...} or {"problem": ...} from the body of the response."""
    (store,) = json.loads(body)["response"].values()
    return store["data"]


def ask(client, name, question):
    return reply_in(client.post(ADDRESS, json=call(name, question)).data)


def asks(name):
    """Return a test of whether a browser's request, or the one behind a response, is a question."""

    def matches(message):
        request = getattr(message, "request", message)
        return ADDRESS in request.url and f'"question":"{name}"' in (request.post_data or "")

    return matches
