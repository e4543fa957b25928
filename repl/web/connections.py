"""Limits the number of connections, and how long one may stay without making a whole request."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS = 700
IDLE_SECONDS = 30.0
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Type: text/plain\r\n\r\n"
    b"The table has too many connections. Try again in a moment.\n"
)


class LimitedProtocol(H11Protocol):
    """uvicorn's own limit lets silent connections stay for ever, and then refuses everyone else."""

    _timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(IDLE_SECONDS, self._drop)
        if len(self.connections) > MOST_CONNECTIONS:
            plain = (each for each in self.connections if isinstance(each, LimitedProtocol))
            min(plain, key=lambda each: each._timer.when())._turn_away()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._timer = self.loop.call_later(IDLE_SECONDS, self._drop)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _turn_away(self) -> None:
        if self.cycle is None:
            self.transport.write(_FULL)
        self._drop()

    def _drop(self) -> None:
        if self in self.connections:  # it is not, once it has become a WebSocket
            self.connections.discard(self)
            self.transport.abort()
