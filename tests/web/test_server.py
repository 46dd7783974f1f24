import socket
import ssl
import stat
import sys
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

import pytest
from flask import Flask, request

from companion.errors import InputError
from companion.web import server as server_module
from companion.web.certificate import FILE_NAME, ensure_certificate
from companion.web.guards import MAX_UPLOAD_BYTES, install_guards
from companion.web.server import LOOPBACK, Server
from tests.waiting import PATIENCE_S, eventually


def small_app():
    app = Flask(__name__)
    install_guards(app)
    app.add_url_rule("/call", "call", lambda: request.scheme, methods=["POST"])
    app.add_url_rule("/picture", "picture", lambda: bytes(6_000_000))
    return app


@pytest.fixture
def lan(tmp_path, monkeypatch):
    monkeypatch.setattr(server_module, "lan_addresses", list)
    # A stall must outlast the test, or waiting behind it would pass.
    monkeypatch.setattr(server_module, "SILENCE_S", 10 * PATIENCE_S)
    with Server(0, lan=True, data_dir=tmp_path) as server:
        server.start(small_app())
        server.secure_port = urlsplit(server.secure_lan_url).port
        server.trust = ssl.create_default_context(cafile=tmp_path / FILE_NAME)
        yield server


def call(server, scheme, **options):
    if scheme == "https":
        link = HTTPSConnection(
            LOOPBACK, server.secure_port, context=server.trust, timeout=PATIENCE_S
        )
    else:
        link = HTTPConnection(LOOPBACK, server.port, timeout=PATIENCE_S)
    with closing(link):
        link.request("POST", "/call", **options)
        response = link.getresponse()
        return response.status, response.read().decode()


def test_without_lan_it_listens_on_loopback_alone_and_leaves_no_thread():
    before = set(threading.enumerate())
    with Server(0) as server:
        server.start(small_app())
        assert [listener.bind_addr[0] for listener in server._listeners] == [LOOPBACK]
        assert server.lan_url is server.secure_lan_url is None
        assert call(server, "http") == (200, "http")
    eventually(lambda: set(threading.enumerate()) <= before)


def test_a_taken_port_is_refused_if_chosen_and_passed_over_if_not(monkeypatch):
    with Server(0) as first:
        with pytest.raises(InputError, match=f"port {first.port} is taken"):
            Server(first.port)
        monkeypatch.setattr(server_module, "DEFAULT_PORT", first.port)
        with Server(None) as second:
            assert second.port > first.port


def test_stalled_screens_and_half_finished_handshakes_hold_up_no_call(lan, capfd):
    stalls = [
        (lan.port, b""),
        (lan.port, b"GET /pict"),
        (lan.port, b"GET /picture HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        (lan.secure_port, b""),
        (lan.secure_port, b"\x16\x03\x01\x02\x00\x01"),
    ]
    with ExitStack() as screens:
        for port, opening in stalls * 20:
            screens.enter_context(socket.create_connection((LOOPBACK, port))).sendall(opening)
        assert call(lan, "http") == (200, "http")
        assert call(lan, "https") == (200, "https")
    lan.close()
    assert capfd.readouterr().err == ""


def test_a_phone_that_distrusts_the_certificate_does_no_harm(lan, capfd):
    trust, lan.trust = lan.trust, ssl.create_default_context()
    with pytest.raises(ssl.SSLCertVerificationError):
        call(lan, "https")
    lan.trust = trust
    assert call(lan, "https", headers={"Origin": lan.secure_lan_url}) == (200, "https")
    assert capfd.readouterr().err == ""


def test_an_oversized_upload_is_refused_before_it_is_sent(lan):
    status, _ = call(lan, "http", headers={"Content-Length": str(MAX_UPLOAD_BYTES + 1)})
    assert status == 413


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_whoever_sends_it_anyway_is_told_why(lan, scheme, monkeypatch):
    monkeypatch.setattr(server_module, "DISCARD_S", PATIENCE_S)
    status, reason = call(lan, scheme, body=bytes(3 * MAX_UPLOAD_BYTES))
    assert status == 413
    assert "exceeds the maximum" in reason


def test_a_certificate_is_kept_until_the_address_changes_or_it_is_damaged(tmp_path):
    path = ensure_certificate(tmp_path, ["192.168.1.2"])
    first = path.read_bytes()
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert ensure_certificate(tmp_path, ["192.168.1.2"]).read_bytes() == first
    assert ensure_certificate(tmp_path, ["10.0.0.7"]).read_bytes() != first
    path.write_bytes(first[:100])
    ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(
        ensure_certificate(tmp_path, [])
    )
