"""Which of this machine's addresses a phone in the room can reach."""

import os
import re
import socket
from ipaddress import IPv4Address
from pathlib import Path

import psutil

LINKS = Path("/sys/class/net")
# Bridges of containers and virtual machines, and tunnels, as Linux, macOS and Windows name them.
VIRTUAL_NAMES = re.compile(
    r"^(docker|podman|br-|veth|virbr|lx[cd]br|cni|bridge|tap|u?tun|wg|zt|ppp)"
    r"|vmnet|vbox|virtual|vmware|hyper-v|vpn|tailscale|zerotier|bluetooth",
    re.IGNORECASE,
)
# Windows may call VirtualBox's or VMware's adapter just "Ethernet 2".
VIRTUAL_HARDWARE = ("0a:00:27", "00:50:56:c0")
WIRELESS_NAMES = re.compile(r"^(wl|wi-?fi|wireless|en0$)", re.IGNORECASE)


def own_address() -> str | None:
    """Return the likeliest address on the room's network, or None if all are private to us."""
    links, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        if name not in links or not links[name].isup or _is_virtual(name, entries):
            continue
        for address in (entry.address for entry in entries if entry.family == socket.AF_INET):
            if not (IPv4Address(address).is_loopback or IPv4Address(address).is_link_local):
                # A network in which we are number 1 is most likely of our own making.
                found.append((not WIRELESS_NAMES.match(name), address.endswith(".1"), address))
    return min(found, key=lambda choice: choice[:2])[2] if found else None


def _is_virtual(name: str, entries: list) -> bool:
    hardware = [entry.address for entry in entries if entry.family == psutil.AF_LINK]
    return bool(
        VIRTUAL_NAMES.search(name)
        or any(one.lower().replace("-", ":").startswith(VIRTUAL_HARDWARE) for one in hardware)
        or _leads_to_a_host(name)
    )


def _leads_to_a_host(name: str) -> bool:
    """A container's eth0 is one end of a pair of links, and WSL's is behind Windows' NAT."""
    if name == "eth0" and "WSL_DISTRO_NAME" in os.environ:
        return True
    try:
        return (LINKS / name / "iflink").read_text() != (LINKS / name / "ifindex").read_text()
    except OSError:
        return False
