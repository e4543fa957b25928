"""Where a table listens, and the address that its links begin with."""

import errno
import os
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from ...interpreter import SetupError

USUAL_PORT = 8642


class Address:
    """Listens at once, so that a link works as soon as it is printed."""

    def __init__(self, host: str, port: int | None, public_url: str | None) -> None:
        """With no `port`, it takes the usual one if that is free, and otherwise any."""
        self.public_origin, public_name, public_path = _split(public_url) if public_url is not None else ("", "", "")
        self.listener = _listen(host, port)
        bound, self.port = self.listener.getsockname()[:2]
        self.is_private = ip_address(bound).is_loopback
        name = _own_address(self.listener.family) if ip_address(bound).is_unspecified else host
        local = f"http://{f'[{name}]' if ':' in name else name}:{self.port}"
        self.base = self.public_origin + public_path or local
        computer = socket.gethostname().lower()
        self.host_names = {"localhost", host.lower(), public_name, computer, f"{computer}.local"} - {""}


def _split(url: str) -> tuple[str, str, str]:
    """A public URL's origin, host name and path."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.port == 0:
            raise ValueError
    except ValueError:
        raise SetupError(f"--public-url takes an address such as https://table.example.org, not {url!r}") from None
    return f"{parts.scheme}://{parts.netloc.lower()}", parts.hostname, parts.path.rstrip("/")


def _listen(host: str, port: int | None) -> socket.socket:
    if not host:  # to a socket this means every address, which nobody should get by a slip
        raise SetupError("--host takes an address, such as 127.0.0.1 or 0.0.0.0")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError, ValueError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE and port is None:
            return _listen(host, 0)
        if number == errno.EADDRINUSE:
            raise SetupError(f"port {port} is in use. Stop the other server, or choose another with --port.") from None
        cause = os.strerror(number) if number > 0 else "no such name is known"
        raise SetupError(f"cannot listen on {host!r}, port {USUAL_PORT if port is None else port}: {cause}") from None
    # asyncio would leave Nagle's algorithm on for this socket's connections, which delays each update by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_address(family: socket.AddressFamily) -> str:
    """An address by which others on the network can reach this computer."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = (each for name, addresses in psutil.net_if_addrs().items() if name in running for each in addresses)
    addresses = (ip_address(each.address) for each in found if each.family == family)
    return next((str(each) for each in addresses if not (each.is_loopback or each.is_link_local)), "localhost")
