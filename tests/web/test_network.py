"""Adapters as psutil lists them on each system. No socket is opened."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from companion.web import network

HOME, REAL = "255.255.255.0", "3c:22:fb:10:20:30"
MACHINES = {
    "Windows, with VirtualBox, WSL and a VPN": [
        ("Ethernet 3", "192.168.56.1", HOME, "0A-00-27-00-00-0B"),
        ("vEthernet (WSL)", "192.168.80.1", "255.255.240.0", "00-15-5D-01-02-03"),
        ("Ethernet 2", "192.168.200.14", HOME, "00-05-9A-3C-7A-00"),
        ("Work", "192.168.7.2", "255.255.255.255", None),
        ("WLAN", "10.0.0.23", HOME, REAL),
    ],
    "Windows, with Hyper-V holding the real address": [
        ("vEthernet (Default Switch)", "192.168.16.1", "255.255.240.0", "00-15-5D-01-02-03"),
        ("Tailscale", "100.101.3.4", "255.255.255.255", None),
        ("vEthernet (External)", "10.0.0.23", HOME, REAL),
    ],
    "macOS, with a VPN and a virtual machine": [
        ("utun4", "192.168.255.6", None, None),
        ("bridge100", "192.168.64.1", HOME, "3e:22:fb:01:00:64"),
        ("en0", "172.20.10.2", "255.255.255.240", REAL),
    ],
    "Linux, with Docker and libvirt": [
        ("virbr0", "192.168.122.1", HOME, "52:54:00:aa:bb:cc"),
        ("docker0", "172.17.0.1", "255.255.0.0", "02:42:aa:bb:cc:dd"),
        ("tun0", "10.8.0.6", HOME, None),
        ("enp3s0", "10.0.0.23", HOME, REAL),
    ],
}


@pytest.fixture
def machine(monkeypatch):
    machine = SimpleNamespace(adapters=[], listings=0, time=0.0)

    def entries(address, netmask, hardware):
        link = [SimpleNamespace(family=psutil.AF_LINK, address=hardware)] if hardware else []
        return [SimpleNamespace(family=socket.AF_INET, address=address, netmask=netmask), *link]

    def addresses():
        machine.listings += 1
        return {name: entries(*rest) for name, *rest in machine.adapters}

    def stats():
        return {name: SimpleNamespace(isup=name != "down") for name, *_ in machine.adapters}

    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    monkeypatch.setattr(psutil, "net_if_stats", stats)
    monkeypatch.setattr(network, "now", lambda: machine.time)
    monkeypatch.setattr(network, "_listing", network._Listing(-100, ()))
    return machine


@pytest.mark.parametrize("name", MACHINES)
def test_the_home_network_comes_first_and_the_others_stay_on_offer(machine, name):
    useless = [("lo", "127.0.0.1", None, None), ("down", "192.168.1.9", HOME, REAL)]
    machine.adapters = [*useless, *MACHINES[name]]
    addresses = [address for _, address, *_ in MACHINES[name]]
    assert network.lan_addresses()[0] == addresses[-1]
    assert sorted(network.lan_addresses()) == sorted(addresses)


def test_addresses_are_listed_once_and_again_when_the_network_changes(machine):
    machine.adapters = [("Wi-Fi", "192.168.1.2", HOME, REAL)]
    for machine.time in range(100):
        assert network.is_lan_address("192.168.1.2")
    assert machine.listings == 1

    machine.adapters = [("Wi-Fi", "192.168.0.7", HOME, REAL)]
    assert network.is_lan_address("192.168.0.7")
    assert not any(network.is_lan_address(f"stranger{number}") for number in range(100))
    assert machine.listings == 2
