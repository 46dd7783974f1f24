"""The production server: HTTP on loopback, or HTTP and HTTPS on the home network.

    with Server(port, lan=lan, data_dir=folder) as server:    # binds, so the URLs are known
        server.start(create_app(...))                         # serves from other threads
        print(server.url)
        ...                                                   # the main thread stays free

Stock cheroot shakes hands for TLS on its one accepting thread, and gives every new connection one
of a fixed number of workers. Either lets a stalled screen hold up a call, so both are changed here.
"""

import logging
import socket
import ssl
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self, cast
from wsgiref.types import WSGIApplication

from cheroot import wsgi
from cheroot.server import HTTPConnection
from cheroot.ssl.builtin import BuiltinSSLAdapter

from companion.clock import now
from companion.errors import InputError
from companion.web.certificate import ensure_certificate
from companion.web.guards import MAX_UPLOAD_BYTES
from companion.web.network import lan_addresses

LOOPBACK = "127.0.0.1"
# Not 5000, which macOS holds.
DEFAULT_PORT = 8007
# How many ports are tried where the user has not chosen one.
PORTS_TRIED = 20
# Twenty screens with six stalled connections each still leave workers free.
MAX_WORKERS = 160
# Idle workers kept ready, so that a call never waits for one.
SPARE_WORKERS = 4
# A connection that is silent for this long is closed.
SILENCE_S = 10
# How long a refused upload may go on arriving, so that its sender can read the refusal.
DISCARD_S = 2.0
MAX_HEADER_BYTES = 64_000

log = logging.getLogger(__name__)


class Server:
    """Binds at once, and raises InputError if it cannot.

    With `port` None it takes the default or the next free one; with 0, any. With `lan` it listens
    on every interface, and for HTTPS on the next free port, with a certificate kept in `data_dir`.

    `url` is for this machine's browser. `lan_url` and `secure_lan_url` are for phones, and None
    without `lan`. None of them ends in a slash.
    """

    def __init__(self, port: int | None, *, lan: bool = False, data_dir: Path | None = None):
        self.lan_url: str | None = None
        self.secure_lan_url: str | None = None
        interface = "0.0.0.0" if lan else LOOPBACK
        with ExitStack() as stack:
            plain = _listen(interface, _ports_from(DEFAULT_PORT) if port is None else [port])
            stack.callback(plain.stop)
            self._listeners = [plain]
            self.port = plain.port
            self.url = f"http://{LOOPBACK}:{plain.port}"
            if lan:
                if data_dir is None:
                    raise ValueError("lan needs a data_dir for its certificate")
                addresses = lan_addresses() or [LOOPBACK]
                certificate = ensure_certificate(data_dir, addresses)
                secure = _listen(interface, [*_ports_from(plain.port + 1), 0], certificate)
                stack.callback(secure.stop)
                self._listeners.append(secure)
                self.lan_url = f"http://{addresses[0]}:{plain.port}"
                self.secure_lan_url = f"https://{addresses[0]}:{secure.port}"
            self._stack = stack.pop_all()

    def start(self, app: WSGIApplication) -> None:
        """Begin to answer requests, and return."""
        for listener in self._listeners:
            listener.wsgi_app = app
            threading.Thread(target=listener.serve, name="server", daemon=True).start()

    def close(self) -> None:
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _LazyTls(BuiltinSSLAdapter):
    """Leaves the handshake to the connection's worker."""

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class _Connection(HTTPConnection):
    def communicate(self) -> bool:
        """Do the connection's next piece of work, and say whether to keep it open."""
        if isinstance(self.socket, ssl.SSLSocket) and self.socket.version() is None:
            # A browser drops the handshake as a matter of course until its warning is accepted.
            with suppress(OSError):
                self.socket.do_handshake()
                return True
            return False
        if super().communicate():  # type: ignore[no-untyped-call]
            return True
        self._discard_the_rest()
        return False

    def _discard_the_rest(self) -> None:
        """Closing on an unread upload resets the connection, and its sender never learns why."""
        deadline = now() + DISCARD_S
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)
            self.socket.settimeout(DISCARD_S)
            while self.socket.recv(1 << 20) and now() < deadline:
                pass


class _Listener(wsgi.Server):
    ConnectionClass = _Connection
    max_request_body_size = MAX_UPLOAD_BYTES
    max_request_header_size = MAX_HEADER_BYTES
    keep_alive_conn_limit = MAX_WORKERS
    expiration_interval = 0.1  # Seconds. It is also how long stopping takes.

    def __init__(self, interface: str, port: int) -> None:
        super().__init__(
            (interface, port),
            wsgi_app=None,
            numthreads=2 * SPARE_WORKERS,
            max=MAX_WORKERS,
            request_queue_size=MAX_WORKERS,
            timeout=SILENCE_S,
            shutdown_timeout=1,
        )
        self._growing = threading.Lock()

    @property
    def port(self) -> int:
        return cast(int, self.bind_addr[1])

    def process_conn(self, conn: Any) -> None:
        if conn.last_used is None:
            # New: it waits with the idle connections, at no cost, until it has something to say.
            self.put_conn(conn)
            return
        super().process_conn(conn)
        with self._growing:
            if self.requests.idle - self.requests.qsize < SPARE_WORKERS:
                self.requests.grow(SPARE_WORKERS)

    def error_log(self, msg: str = "", level: int = 20, traceback: bool = False) -> None:
        """Phones drop connections all evening. Flask logs the application's own errors."""
        log.debug(msg, exc_info=traceback)


def _ports_from(first: int) -> range:
    return range(first, min(first + PORTS_TRIED, 65536))


def _listen(interface: str, ports: Sequence[int], certificate: Path | None = None) -> _Listener:
    for port in ports:
        listener = _Listener(interface, port)
        if certificate:
            listener.ssl_adapter = _LazyTls(str(certificate), str(certificate))
        with suppress(OSError):
            listener.prepare()
            return listener
    raise InputError(f"port {ports[0]} is taken or not allowed: choose another with --port")
