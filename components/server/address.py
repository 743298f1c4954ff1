"""The address to give to a room."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

import psutil
from flask import request

from .context import settings

# Bridges of containers and virtual machines, and tunnels, which a phone in the room cannot reach.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "tun", "utun", "wg")


@dataclass(frozen=True, slots=True)
class RoomAddress:
    url: str  # of the Play page: it ends in a slash, so a query string can follow
    loopback_only: bool  # nobody else can open it; show `OPEN_TO_THE_ROOM`


OPEN_TO_THE_ROOM = (
    "Only this computer can open this link. To open it to the room, start the server with "
    "regretlab serve --host 0.0.0.0"
)


def _parsed(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return None


def is_local(host: str) -> bool:
    """Whether a host name means "this machine" to whoever reads it.

    >>> [is_local(host) for host in ("localhost", "::1", "0.0.0.0", "10.0.0.7", "lab.example")]
    [True, True, True, False, False]
    """
    address = _parsed(host)
    return address is not None and (address.is_loopback or address.is_unspecified)


def own_address() -> str | None:
    """Return this machine's likeliest address on the room's network, from its interface list."""
    links = psutil.net_if_stats()
    found = [
        (name.lower().startswith(VIRTUAL), ip_address(entry.address).is_link_local, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and not is_local(entry.address)
        if name in links and links[name].isup
    ]
    return min(found, key=lambda choice: choice[:2])[2] if found else None


def room_address() -> RoomAddress:
    """Return the setting, else the request's address, else one of this machine's own."""
    prefix = settings().path_prefix
    if public := settings().public_url:
        parts = urlsplit(public)
        return RoomAddress(f"{public}/" if parts.path else public + prefix, False)
    asked = urlsplit(request.host_url)
    here = f"{asked.scheme}://{asked.netloc}{prefix}"
    if not is_local(asked.hostname or ""):
        return RoomAddress(here, False)
    # gunicorn reports the address that it listens on, which its own --bind may have chosen.
    bound = _parsed(request.environ["SERVER_NAME"]) or _parsed(settings().host)
    if bound is None or bound.is_loopback or (host := own_address()) is None:
        return RoomAddress(here, True)
    port = f":{asked.port}" if asked.port else ""
    return RoomAddress(f"{asked.scheme}://{host}{port}{prefix}", False)
