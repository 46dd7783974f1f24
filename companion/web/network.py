"""This machine's addresses on the home network."""

import socket
from ipaddress import IPv4Address

import psutil


def lan_addresses() -> list[str]:
    """IPv4 addresses that a phone might reach, the likeliest first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    addresses = [
        IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    usable = [str(found) for found in addresses if not (found.is_loopback or found.is_link_local)]
    # Home routers hand out 192.168 or 10. Containers and virtual machines favour 172.
    return sorted(usable, key=lambda text: (not text.startswith("192.168."), text[:3] != "10."))
