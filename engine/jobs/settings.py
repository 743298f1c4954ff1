"""Everything an operator can set, each as a REGRETLAB_* variable."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote, urlsplit

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from ..inputs import InputError, Number, quoted, read_count

PREFIX = "REGRETLAB_"
MEGABYTE = 10**6

Count = Annotated[int, BeforeValidator(read_count)]
Limit = Annotated[Count, Field(ge=1)]
Amount = Annotated[Number, Field(gt=0)]
LogLevel = Annotated[
    Literal["debug", "info", "warning", "error"], BeforeValidator(lambda word: str(word).lower())
]


class Settings(BaseSettings):
    """Arguments win over the environment. A bad value raises `InputError` naming its variable."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: Annotated[Count, Field(ge=1, le=65535)] = 8050
    data_dir: Path = Field(default_factory=lambda: user_data_path("regretlab", appauthor=False))
    broker_url: str | None = None
    # Processes that compute, and processes that answer requests.
    workers: Limit = min(os.cpu_count() or 1, 4)
    web_workers: Limit = 2
    log_level: LogLevel = "info"

    # The address that others reach the server at, without a slash at the end.
    public_url: str | None = None
    # With a slash at each end, as Dash wants it. The path of `public_url` unless set.
    path_prefix: str = ""
    # How many reverse proxies stand in front, whose X-Forwarded-* headers are believed.
    proxies: Annotated[Count, Field(ge=0)] = 0

    max_rounds: Limit = 10**9
    max_mesh: Limit = 50_000
    max_request_mb: Amount = 8
    max_game_mb: Amount = 128
    max_queue: Limit = 1000
    max_active_runs: Limit = 100
    max_listed_runs: Limit = 200
    max_saved_runs: Limit = 100
    max_saved_mb: Amount = 4000
    max_unsaved_mb: Amount = 1000
    min_free_mb: Amount = 100
    max_slice_seconds: Amount = 120
    max_slice_mb: Amount = 2000

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as failure:
            fault = failure.errors()[0]
            name = str(fault["loc"][0])
            cause = str(fault.get("ctx", {}).get("error", f"{fault['msg']}."))
            raise InputError(f"{variable(name)}: {cause}", name) from None

    @field_validator("port", mode="before")
    @classmethod
    def _not_a_service_link(cls, port: object) -> object:
        # Kubernetes sets REGRETLAB_PORT=tcp://… in every pod beside a Service of that name.
        return cls.model_fields["port"].default if str(port).startswith("tcp://") else port

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @field_validator("broker_url")
    @classmethod
    def _redis_address(cls, url: str | None) -> str | None:
        # The address is not repeated in the message, since it may hold a password.
        if url is not None and urlsplit(url).scheme not in ("redis", "rediss"):
            raise InputError("Give a Redis address, such as redis://localhost:6379/0.")
        return url

    @field_validator("public_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
            raise InputError(f"{quoted(url)} is not an address such as https://example.edu/lab.")
        return url and url.rstrip("/")

    @field_validator("path_prefix")
    @classmethod
    def _between_slashes(cls, prefix: str, known: ValidationInfo) -> str:
        path = (prefix or urlsplit(known.data.get("public_url") or "").path).strip("/")
        if not re.fullmatch(r"([\w.~/@+=,:-]|%[0-9A-Fa-f]{2})*", path) or "//" in unquote(path):
            raise InputError(f"{quoted(prefix or path)} is not a path such as /lab.")
        # Escapes stay as they were typed, since a cookie's path must match the browser's spelling.
        return f"/{quote(path, safe='/@+=,:%')}/" if path else "/"

    def environment(self) -> dict[str, str]:
        """Return the variables from which another process builds the same settings."""
        values = self.model_dump()
        return {variable(name): "" if v is None else str(v) for name, v in values.items()}


def variable(name: str) -> str:
    """Return the environment variable of a setting.

    >>> variable("max_rounds")
    'REGRETLAB_MAX_ROUNDS'
    """
    return PREFIX + name.upper()
