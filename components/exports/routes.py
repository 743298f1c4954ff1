"""Downloads, and what the Export dialog (assets/js/exports.js) says about them."""

from collections.abc import Mapping
from dataclasses import asdict
from io import BytesIO

from flask import Flask, Response, jsonify, send_file

from engine.inputs import InputError, quoted
from engine.runs.exports import PlayedSpec, Record, command_line, read_record

from ..playback.naming import title_of
from ..playback.own_runs import GONE, own_entry, private_routes
from ..playback.scenes import Scene
from ..server.context import service, visitor
from .files import DATA_FILES, Format, file_stem
from .report import extent, last_charts, summary_of, write_report


def add_export_routes(server: Flask, scenes: Mapping[str, Scene]) -> None:
    routes = private_routes("exports")
    report = Format(
        "Report (HTML)",
        "Plots, numbers and data in one page that works offline",
        lambda record, name: write_report(record, name, scenes[record.spec.kind]),
    )
    formats = {kind: {"report.html": report} | files for kind, files in DATA_FILES.items()}

    @routes.get("/<key>")
    def describe_run(key: str) -> Response:
        spec, status = service().spec(key), service().status(key)
        if not isinstance(spec, PlayedSpec) or status is None:
            raise InputError(GONE)
        if status.dropped:
            service().watch(key, visitor(), visitor())
        history, entry = service().numbers(key, status.frames), own_entry(key)
        reached, saved = history[-1]["round"] if history else 0, entry and entry.name
        name = saved or title_of(spec)
        return jsonify(
            name=name,
            saved=bool(saved),
            stem=file_stem(name),
            summary=summary_of(spec, name),
            reached=reached,
            finished=reached == spec.rounds,
            busy=status.dropped or status.state in ("queued", "running"),
            extent=extent(reached, spec.rounds) if reached else "No round has been computed yet.",
            command=command_line(spec),
            files=[(ending, form.label, form.hint) for ending, form in formats[spec.kind].items()],
        )

    @routes.get("/<key>/charts")
    def send_charts(key: str) -> Response:
        record = _record(key)
        views = last_charts(record, scenes[record.spec.kind]).values()
        return jsonify(round=record.reached, charts=[asdict(one) for view in views for one in view])

    @routes.get("/<key>/<ending>")
    def send_export(key: str, ending: str) -> Response:
        record, entry = _record(key), own_entry(key)
        if (form := formats[record.spec.kind].get(ending)) is None:
            raise InputError(f"This run cannot be exported as {quoted(ending)}.")
        name = (entry and entry.name) or title_of(record.spec)
        part = "" if record.finished else f"-unfinished-{record.reached}"
        return send_file(
            BytesIO(form.write(record, name)),
            as_attachment=True,
            download_name=f"{file_stem(name)}{part}-{ending}",
        )

    server.register_blueprint(routes)


def _record(key: str) -> Record:
    if (record := read_record(service(), key)) is None:
        raise InputError("There is nothing to export yet: no round of this run is stored.")
    return record
