"""The downloads of a run."""

from collections.abc import Mapping
from io import BytesIO
from urllib.parse import quote

from flask import Flask, Response, send_file

from engine.inputs import InputError, quoted
from engine.runs.exports import PlayedSpec, Record, read_record
from engine.runs.lists import saved_name

from ..playback.naming import title_of
from ..playback.own_runs import private_routes
from ..playback.scenes import Scene
from ..server.context import service, visitor
from .files import DATA_FILES, file_stem
from .report import write_report

REPORT = "report.html"


def attachment(content: bytes, name: str) -> Response:
    response = send_file(BytesIO(content), as_attachment=True, download_name=name)
    # The page fetches the file, and this is simpler for it to read than Content-Disposition.
    response.headers["X-File-Name"] = quote(name)
    return response


def name_of(key: str, spec: PlayedSpec) -> str:
    return saved_name(service().database, visitor(), key) or title_of(spec)


def stored_record(key: str) -> Record:
    if (record := read_record(service(), key)) is None:
        raise InputError("There is nothing to export yet: no round of this run is stored.")
    return record


def add_export_routes(server: Flask, scenes: Mapping[str, Scene]) -> None:
    routes = private_routes("exports")

    @routes.get("/<key>/<ending>")
    def send_export(key: str, ending: str) -> Response:
        record = stored_record(key)
        name, kind = name_of(key, record.spec), record.spec.kind
        if ending == REPORT:
            content = write_report(record, name, scenes[kind])
        elif ending in DATA_FILES[kind]:
            content = DATA_FILES[kind][ending].write(record, name)
        else:
            raise InputError(f"This run cannot be exported as {quoted(ending)}.")
        part = "" if record.finished else f"-unfinished-{record.reached}"
        return attachment(content, f"{file_stem(name)}{part}-{ending}")

    server.register_blueprint(routes)
