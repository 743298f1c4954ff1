"""What the domain editor asks of the engine. A fault is an ordinary answer, under "problem"."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Flask, request
from pydantic import Json

from engine.domains.point_lists import read_points
from engine.domains.polygon import MOST_VERTICES, Polygon, check_vertex_count
from engine.domains.registry import read_domain
from engine.domains.vertices import read_polygon
from engine.games.files import GameFile
from engine.inputs import Input, InputError, validated

from .advice import misfit, offers

Answer = dict[str, Any]
# The canvas sends plain numbers, so a long list need not go through the reader of typed ones.
Ring = list[tuple[float, float]]


class Question(Input):
    domain: Any
    # The domain is a polygon whose last ring is still being drawn.
    unfinished: bool = False


class Pasted(Input):
    text: str


class Rings(Input):
    kind: str
    exterior: Ring
    holes: list[Ring]


def add_domain_routes(server: Flask) -> None:
    @server.get("/api/domains/presets")
    def send_presets() -> list[Answer]:
        # Building them loads Shapely, which a server that is starting can do without.
        from engine.domains.presets import PRESETS

        return [{"name": name, "domain": plan.model_dump()} for name, plan in PRESETS.items()]

    @server.post("/api/domains/check")
    @_answering
    def check_domain(sent: object) -> Answer:
        question: Question = validated(Question, sent)
        if question.unfinished and _may_yet_close(validated(Rings, question.domain)):
            return {}
        return {"domain": read_domain(question.domain).model_dump()}

    @server.post("/api/domains/vertices")
    @_answering
    def read_vertices(sent: object) -> Answer:
        pasted: Pasted = validated(Pasted, sent)
        return {"domain": read_polygon(pasted.text).model_dump()}

    @server.post("/api/domains/points")
    @_answering
    def read_list(sent: object) -> Answer:
        pasted: Pasted = validated(Pasted, sent)
        return {"domain": read_points(pasted.text).model_dump()}

    @server.post("/api/domains/advice")
    @_answering
    def advise(sent: object) -> Answer:
        game: GameFile = validated(GameFile, sent)
        return {"misfit": misfit(game), "offers": offers(game)}


def _answering(answer: Callable[[object], Answer]) -> Callable[[], Answer]:
    @wraps(answer)
    def view() -> Answer:
        try:
            # Unlike Flask's parser, this one refuses deep nesting before the stack overflows.
            return answer(validated(Json, request.get_data()))
        except InputError as error:
            return {"problem": {"field": error.field, "message": str(error)}}

    return view


def _may_yet_close(drawing: Rings) -> bool:
    """Say if the last ring is sound so far. The edge that would close it now may cross anything."""
    import shapely

    *finished, path = drawing.exterior, *drawing.holes
    check_vertex_count(sum(map(len, finished)) + len(path), MOST_VERTICES)
    if len(path) < 3:
        return False
    line = shapely.LineString(path)
    if not finished:
        return bool(line.is_simple)
    floor: Polygon = validated(Polygon, {"exterior": finished[0], "holes": finished[1:]})
    return bool(line.is_simple and shapely.Polygon(floor.exterior, floor.holes).covers(line))
