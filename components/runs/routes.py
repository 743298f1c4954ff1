"""What the Runs page asks for. Each route acts on the list of whoever asks, and no other."""

from collections.abc import Mapping
from typing import Annotated

from flask import Flask, Response, jsonify, request
from pydantic import Field

from engine.inputs import Input, InputError, validated
from engine.runs.exports import PlayedSpec
from engine.runs.lists import LONGEST_NAME, saved_key
from engine.runs.sources import read_run_file
from engine.runs.spec import PlaySpec

from ..playback.naming import title_of
from ..playback.own_runs import GONE, own_entry, own_runs, private_routes
from ..playback.scenes import Scene
from ..report.tables import write_csv
from ..server.context import service, visitor
from . import overlay
from .listing import listing
from .repeats import Repeater


class Naming(Input):
    key: Annotated[str, Field(max_length=100)]
    name: str


class Keys(Input):
    keys: Annotated[list[str], Field(max_length=10_000)]


def _sent_keys() -> set[str]:
    sent: Keys = validated(Keys, request.get_json())
    return set(sent.keys)


def add_run_routes(server: Flask, scenes: Mapping[str, Scene]) -> None:
    paths = {kind: scene.path for kind, scene in scenes.items()}
    routes = private_routes("runs")

    @routes.get("")
    def list_runs() -> Response:
        return jsonify(listing(paths))

    @routes.post("/save")
    def save_run() -> Response:
        """The run on screen may be in no list yet, as the first run of a visit is not."""
        sent: Naming = validated(Naming, request.get_json())
        if own_entry(sent.key):
            service().save(visitor(), sent.key, sent.name)
        elif isinstance(spec := service().spec(sent.key), PlayedSpec):
            service().import_run(visitor(), spec, sent.name)
        else:
            raise InputError(GONE)
        return jsonify({})

    @routes.post("/delete")
    def delete_runs() -> Response:
        """Saved runs go one at a time, so that a stale page cannot clear one away unasked."""
        keys = _sent_keys()
        for entry in service().runs(visitor()):
            if entry.key in keys and (not entry.saved or request.args.get("saved") == entry.key):
                service().delete(visitor(), entry.key)
        return jsonify({})

    @routes.post("/import")
    def import_run() -> Response:
        spec = read_run_file(request.files["file"].read(), request.files["file"].filename or "")
        spec = PlaySpec(game=spec.game) if not isinstance(spec, PlayedSpec) else spec
        scenes[spec.kind].prepare(spec)
        if key := saved_key(service().database, visitor(), spec):
            return jsonify(key=key, new=False)
        name = request.form.get("name", "").strip()[:LONGEST_NAME] or title_of(spec)
        return jsonify(key=service().import_run(visitor(), spec, name), new=True)

    @routes.post("/overlay")
    def draw_overlay() -> Response:
        choice: overlay.Choice = validated(overlay.Choice, request.get_json())
        return jsonify(overlay.as_json(overlay.gather(choice)))

    @routes.post("/overlay.csv")
    def tabulate_overlay() -> Response:
        choice: overlay.Choice = validated(overlay.Choice, request.get_json())
        table = overlay.as_table(overlay.gather(choice), choice.measure)
        return Response(write_csv(table), mimetype="text/csv")

    @routes.post("/seeds")
    def read_seeds() -> Response:
        """Read a number of seeds as it was typed."""
        return jsonify(validated(overlay.SeedCount, request.get_json()))

    @routes.post("/stop-seeds")
    def stop_seeds() -> Response:
        keys = _sent_keys()
        for spec in [spec for entry, spec in own_runs() if entry.key in keys][
            : overlay.MOST_CHOSEN
        ]:
            Repeater(service(), visitor()).stop(spec)
        return jsonify({})

    server.register_blueprint(routes)
