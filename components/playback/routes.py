"""Frames over plain HTTP. Each is painted and compressed once, however many people watch."""

import gzip
import json
from collections.abc import Mapping
from dataclasses import fields

from flask import Flask, Response, abort, request

from ..charts.theme import Chart
from ..server.context import cached, service, visitor
from .scenes import Moment, Scene

_UNKNOWN = {
    "state": "failed",
    "frames": 0,
    "error": "This server no longer has the run. Press Run to compute it again.",
}


def add_frame_routes(server: Flask, scenes: Mapping[str, Scene]) -> None:

    @server.get("/api/frames/<key>/<int:index>")
    def send_frame(key: str, index: int) -> Response:
        """Answer with the charts, or 204 if they are not ready. The job's state is a header."""
        service().watch(key, request.args.get("viewer", ""), visitor())
        status = service().status(key)
        view = request.args.get("view", "")
        body = None
        if status and index < status.frames:
            body = cached(f"frame/{key}/{index}/{view}", lambda: _paint(scenes, key, index, view))
        response = _compressed(body) if body else Response(status=204)
        job = status and {"state": status.state, "frames": status.frames, "error": status.error}
        response.headers["Run-Status"] = json.dumps(job or _UNKNOWN)
        response.cache_control.no_store = True
        return response

    @server.post("/api/release/<key>")
    def release_run(key: str) -> Response:
        sent = request.get_json()
        if not isinstance(sent, dict) or not isinstance(sent.get("viewer"), str):
            abort(400, "Send the viewer's token.")
        service().release(key, sent["viewer"])
        return Response(status=204)


def moment_of(key: str, index: int) -> Moment | None:
    """Return a stored run at one frame, or None if that frame is not there."""
    spec, first, frame = service().spec(key), service().frame(key, 0), service().frame(key, index)
    history = service().numbers(key, index + 1)
    if spec is None or first is None or frame is None or len(history) <= index:
        return None
    return Moment(spec, first, frame, history)


def encode(charts: list[Chart]) -> bytes:
    data = [{part.name: getattr(chart, part.name) for part in fields(chart)} for chart in charts]
    return gzip.compress(json.dumps(data, separators=(",", ":"), allow_nan=False).encode(), 4)


def _paint(scenes: Mapping[str, Scene], key: str, index: int, name: str) -> bytes | None:
    moment = moment_of(key, index)
    if moment is None:
        return None
    scene = scenes.get(moment.spec.kind)
    views = {view.name: view for view in scene.views} if scene else {}
    if name not in views:
        abort(404, "This run has no such view.")
    return encode(views[name].charts(moment))


def _compressed(body: bytes) -> Response:
    if "gzip" not in request.accept_encodings:
        return Response(gzip.decompress(body), mimetype="application/json")
    return Response(body, mimetype="application/json", headers={"Content-Encoding": "gzip"})
