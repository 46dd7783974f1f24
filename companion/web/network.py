"""This machine's addresses on the home network."""

import math
import re
import socket
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import psutil

from companion.clock import now

RELIST_AFTER_S = 3.0
"""Listing takes Windows a good part of a second. A change of Wi-Fi takes longer than this."""

_VIRTUAL_NAME = re.compile(
    r"^(br-|bridge\d|cni|docker|ipsec|lxd|podman|ppp|tap|tun|utun|vboxnet|veth|virbr|vmnet|wg|zt)"
    r"|hamachi|lynx|tailscale|tunnel|virtualbox|vmware|vpn|warp|wireguard|zerotier",
    re.IGNORECASE,
)
# How the hardware addresses of VirtualBox, VMware, Hyper-V, Parallels, Cisco's VPN and TAP begin.
_VIRTUAL_MAKERS = ("0a0027", "005056", "00155d", "001c42", "00059a", "00ff")
_WIRELESS_NAME = re.compile(r"^(wl|wi-?fi|en0$)", re.IGNORECASE)
_CARRIERS_AND_MESH_VPNS = IPv4Network("100.64.0.0/10")


class _Adapter(NamedTuple):
    name: str
    address: IPv4Address
    netmask: str | None
    hardware: str


class _Listing(NamedTuple):
    at: float
    addresses: tuple[str, ...]


_listing = _Listing(-math.inf, ())


def lan_addresses() -> list[str]:
    """IPv4 addresses that a phone might reach just now, the likeliest first."""
    global _listing
    if now() - _listing.at >= RELIST_AFTER_S:
        addresses = (str(adapter.address) for adapter in sorted(_adapters(), key=_unlikeliness))
        _listing = _Listing(now(), tuple(dict.fromkeys(addresses)))
    return list(_listing.addresses)


def is_lan_address(host: str) -> bool:
    """Lists nothing for an address that is known. A new one may mean that the network changed."""
    return host in _listing.addresses or host in lan_addresses()


def _adapters() -> list[_Adapter]:
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = []
    for name, entries in psutil.net_if_addrs().items():
        hardware = next((entry.address for entry in entries if entry.family == psutil.AF_LINK), "")
        found += [
            _Adapter(name, IPv4Address(entry.address), entry.netmask, re.sub("[:-]", "", hardware))
            for entry in entries
            if name in up and entry.family == socket.AF_INET
        ]
    return [each for each in found if not (each.address.is_loopback or each.address.is_link_local)]


def _unlikeliness(adapter: _Adapter) -> tuple[int, bool, bool]:
    """No one sign is sure: Hyper-V can hold the real address, and a VPN can have any name."""
    name, address, netmask, hardware = adapter
    signs = [
        bool(_VIRTUAL_NAME.search(name)),
        hardware.lower().startswith(_VIRTUAL_MAKERS),
        not hardware.strip("0"),  # A tunnel has no hardware address,
        netmask == "255.255.255.255",  # and often no neighbours.
        address in _CARRIERS_AND_MESH_VPNS,
        address.packed[-1] == 1,  # It is the router of a network of its own.
    ]
    return sum(signs), not _WIRELESS_NAME.match(name), not str(address).startswith("192.168.")
