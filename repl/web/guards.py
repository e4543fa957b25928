"""What a request must pass before it reaches the table: the right site, a real link, and a modest rate and size."""

from collections.abc import Collection
from http import HTTPStatus
from ipaddress import ip_address
from time import monotonic
from urllib.parse import parse_qsl, urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection, Request

from ...interpreter.session import ONLOOKER
from .links import Links, Visitor

LARGEST_FORM = 2048
BURST, RATE = 300, 50
"""The requests that one link may make at once, and then each second. All wrong links together count as one link."""
SPECTATORS_SHARE = 3
"""The spectators share a link, so it may make this many times as many."""


class Allowance:
    """A token bucket."""

    def __init__(self, share: int = 1) -> None:
        self._most, self._rate = BURST * share, RATE * share
        self._left, self._filled = float(self._most), monotonic()

    def spend(self, cost: float) -> None:
        now = monotonic()
        self._left, self._filled = min(self._most, self._left + (now - self._filled) * self._rate), now
        if self._left < cost:
            message = "There have been too many requests. Wait a moment, and try again."
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, message, {"Retry-After": "1"})
        self._left -= cost


class Gate:
    """Allowances go by link and not by address, since behind a tunnel everyone has the same address."""

    def __init__(self, links: Links, people: Collection[int], host_names: Collection[str], public_origin: str) -> None:
        self._links, self._people = links, people
        self._host_names, self._public_origin = host_names, public_origin
        self._allowances = {seat: Allowance() for seat in people} | {ONLOOKER: Allowance(SPECTATORS_SHARE)}
        self._strangers = Allowance()

    def admit(self, request: HTTPConnection, cost: float = 1) -> Visitor:
        """Raises `HTTPException` for a request that may not come in."""
        self._require_own_host(request)
        self._require_own_site(request)
        visitor = self._links.visitor(request.path_params.get("key", ""), self._people)
        if visitor is None:
            self._strangers.spend(1)
            message = "This is not a link to this table. Check that all of it was copied, or ask the host for yours."
            raise HTTPException(HTTPStatus.NOT_FOUND, message)
        self._allowances[visitor.readers[0]].spend(cost)
        return visitor

    def _require_own_host(self, request: HTTPConnection) -> None:
        """Another site can point a name of its own at this computer, but not an IP address."""
        name = ""
        try:
            name = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
            ip_address(name)
        except ValueError:
            if name not in self._host_names:
                message = "The table is not served under this name. The host can allow one with --public-url."
                raise HTTPException(HTTPStatus.BAD_REQUEST, message) from None

    def _require_own_site(self, request: HTTPConnection) -> None:
        """Another site may link to the table, and do nothing else."""
        headers = request.headers
        own = f"http://{headers.get('host')}", f"https://{headers.get('host')}", self._public_origin
        follows_link = request.scope.get("method") == "GET" and headers.get("sec-fetch-mode") == "navigate"
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_link
        if is_foreign or headers.get("origin", own[0]) not in own:
            raise HTTPException(HTTPStatus.FORBIDDEN, "This request came from another site, so it was refused.")


async def read_form(request: Request) -> dict[str, str]:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_FORM:
                raise HTTPException(413, f"A request may have at most {LARGEST_FORM:,} bytes.", {"Connection": "close"})
    except ClientDisconnect:
        raise HTTPException(HTTPStatus.BAD_REQUEST, "The request was cut short.") from None
    return dict(parse_qsl(body.decode(errors="replace")))
