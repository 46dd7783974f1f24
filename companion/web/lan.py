"""The server's door to the home network, which is shut until someone opens it."""

import threading
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from companion.errors import InputError
from companion.language import tr
from companion.web import network
from companion.web.listeners import LOOPBACK, Listener, free_ports, listen


class Entrance(NamedTuple):
    """Where phones come in. Neither URL ends in a slash."""

    address: str
    url: str
    secure_url: str


class Lan:
    """Serves what `own` serves, on one address alone: HTTP on its port, and HTTPS on the next.

    The certificate is kept in `data_dir`. `entrance` is None while it is shut.
    """

    def __init__(self, own: Listener, data_dir: Path) -> None:
        self.entrance: Entrance | None = None
        self._own, self._data_dir = own, data_dir
        self._listeners: list[Listener] = []
        self._roams = False
        self._lock = threading.RLock()

    def addresses(self) -> list[str]:
        """Those that it could be opened on just now, the likeliest first."""
        return network.lan_addresses() or [LOOPBACK]

    def open(self, wanted: str | None = None, *, on_any_network: bool = False) -> Entrance:
        """On the address wanted, else the one in use, else the likeliest. Raises InputError."""
        # Its library takes 8 MB, which a table with no phones is spared.
        from companion.web.certificate import ensure_certificate

        with self._lock:
            self._roams |= on_any_network
            addresses, entrance = self.addresses(), self.entrance
            choices = [wanted, entrance.address if entrance else None]
            address = next((each for each in choices if each and each in addresses), addresses[0])
            if entrance and entrance.address == address:
                return entrance
            certificate = ensure_certificate(self._data_dir, addresses)
            self.shut()
            own = self._own
            plain = own if address == LOOPBACK else self._listen(address, own.port)
            secure = self._listen(address, plain.port + 1, certificate)
            self.entrance = Entrance(address, plain.url, secure.url)
            return self.entrance

    def checked(self, wanted: str | None = None) -> Entrance | None:
        """The way in just now, or None if it is shut. Raises InputError.

        Opened for any network, it follows the computer, or moves to the address wanted. Opened for
        one, it stays there, and is no way in while the computer is elsewhere.
        """
        with self._lock:
            if self.entrance is None:
                return None
            if self._roams:
                return self.open(wanted)
            return self.entrance if self.entrance.address in self.addresses() else None

    def shut(self) -> None:
        with self._lock:
            self.entrance = None
            while self._listeners:
                self._listeners.pop().stop()

    def _listen(self, address: str, port: int, certificate: Path | None = None) -> Listener:
        ours = [port] if port == self._own.port else []
        listener = listen(address, chain(ours, free_ports(port), [0]), certificate)
        if listener is None:
            self.shut()
            raise InputError(
                tr("This computer would not let phones in at {address}.", address=address)
            )
        self._listeners.append(listener)
        listener.answer_with(self._own.wsgi_app)
        return listener
