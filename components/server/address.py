"""The address to give to a room, which the lecturer may correct in their own browser."""

import re
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from flask import Response, after_this_request, request

from engine.inputs import InputError, quoted

from .context import settings
from .interfaces import own_address

# Next week's room has another network.
CORRECTION_SECONDS = 12 * 3600
LONGEST_ADDRESS = 300

OPEN_TO_THE_ROOM = (
    "Only this computer can open this link. To open it to the room, start the server with: "
    "regretlab serve --host 0.0.0.0"
)
UNKNOWN_ADDRESS = (
    "Only this computer can open this link. Find the computer's address in its network settings, "
    "and type it under “Address in the room”. In Docker, publish the port with: -p 8050:8050"
)

_HOST = re.compile(r"\[[0-9a-f:.]+\]|[a-z0-9_]([a-z0-9_.-]*[a-z0-9])?")


@dataclass(frozen=True, slots=True)
class RoomAddress:
    url: str  # of the Play page: it ends in a slash, so a query string can follow
    advice: str = ""  # what to do, if nobody else can open it


def _parsed(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address("127.0.0.1" if f".{host}".endswith(".localhost") else host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_local(host: str) -> bool:
    """Whether a host name means "this machine" to whoever reads it.

    >>> [is_local(host) for host in ("localhost", "::1", "0.0.0.0", "10.0.0.7", "lab.example")]
    [True, True, True, False, False]
    """
    address = _parsed(host)
    return address is not None and (address.is_loopback or address.is_unspecified)


def room_address() -> RoomAddress:
    """Return this browser's correction, else the server's best knowledge."""
    with suppress(InputError):
        return _corrected(request.cookies.get(_cookie(), ""))
    return _found_address()


def _corrected(typed: str) -> RoomAddress:
    """No address opens a port that listens on loopback alone. Another port may be a tunnel's."""
    url = read_address(typed)
    same_port = urlsplit(url).port == urlsplit(request.host_url).port
    closed = same_port and _found_address().advice == OPEN_TO_THE_ROOM
    return RoomAddress(url, OPEN_TO_THE_ROOM if closed else "")


def _found_address() -> RoomAddress:
    prefix = settings().path_prefix
    if public := settings().public_url:
        parts = urlsplit(public)
        advice = UNKNOWN_ADDRESS if is_local(parts.hostname or "") else ""
        return RoomAddress(f"{public}/" if parts.path else public + prefix, advice)
    asked = urlsplit(request.host_url)
    here = f"{asked.scheme}://{asked.netloc}{prefix}"
    if not is_local(asked.hostname or ""):
        return RoomAddress(here)
    # gunicorn reports the address that it listens on, which its own --bind may have chosen.
    bound = _parsed(request.environ["SERVER_NAME"]) or _parsed(settings().host)
    if bound is not None and bound.is_loopback:
        return RoomAddress(here, OPEN_TO_THE_ROOM)
    # A request to localhost from elsewhere, or to another port, was forwarded to us, as by Docker.
    port = str(asked.port or (443 if request.is_secure else 80))
    direct = is_local(request.remote_addr or "") and port == request.environ["SERVER_PORT"]
    if not direct or (host := own_address()) is None:
        return RoomAddress(here, UNKNOWN_ADDRESS)
    if bound is not None and bound.version == 4 and not bound.is_unspecified:
        host = str(bound)
    return RoomAddress(f"{asked.scheme}://{host}{_asked_port()}{prefix}")


def _asked_port() -> str:
    port = urlsplit(request.host_url).port
    return f":{port}" if port else ""


def read_address(typed: str) -> str:
    """Return the Play page's address at a host. A bare host keeps this page's port."""
    text = typed.strip()
    mistake = InputError(f"{quoted(text)} is not an address such as 192.168.1.20.", "address")
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise mistake from None
    host = f"[{name}]" if ":" in name else name
    numeric = not name.strip("0123456789.") or ":" in name
    if (
        len(text) > LONGEST_ADDRESS
        or parts.scheme not in ("", "http", "https")
        or parts.username is not None
        or not _HOST.fullmatch(host)
        or (numeric and _parsed(name) is None)
    ):
        raise mistake
    if is_local(name):
        raise InputError(
            f"On a phone, {name} means the phone itself. Give this computer's address in the room.",
            "address",
        )
    ending = f":{port}" if port else "" if parts.scheme else _asked_port()
    # The server answers under its own prefix alone, whatever page a pasted link was to.
    return f"{parts.scheme or request.scheme}://{host}{ending}{settings().path_prefix}"


def _cookie() -> str:
    # Cookies ignore the port, and two servers on one computer have different addresses.
    return f"regretlab-room{_asked_port().replace(':', '-')}"


def correct_address(typed: str) -> RoomAddress:
    """Keep a typed address in the asking browser, so that nobody can redirect another's links.

    Typing nothing goes back to the server's own knowledge.
    """
    found = _found_address()
    room = _corrected(typed) if typed.strip() else found
    lifetime = 0 if room == found else CORRECTION_SECONDS

    @after_this_request
    def remember(response: Response) -> Response:
        path = settings().path_prefix.rstrip("/") or "/"
        response.set_cookie(_cookie(), room.url, lifetime, path=path, httponly=True, samesite="Lax")
        return response

    return room
