"""Links that name a run which this server holds, for where the whole run would be too long."""

from engine.inputs import InputError
from engine.runs.links import link_fields, read_link
from engine.runs.spec import RunSpec

from ..server.context import service


def short_link(key: str) -> str:
    return f"run={key}"


def read_address(address: str) -> RunSpec:
    """Return the run of a whole link, or of a short one."""
    if (key := link_fields(address).get("run")) is None:
        return read_link(address, service().game)
    if (spec := service().spec(key)) is None:
        raise InputError("It names a run that this server no longer has. Ask for the whole link.")
    return spec
