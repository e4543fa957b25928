"""Keeps each open page up to date over a WebSocket.

A page is sent only the parts that differ from what it has, so it cannot count moves that it may not see. Nothing is
queued: a slow page skips to the present.
"""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from .drawing import Pages
from .links import Visitor
from .table import Table

_LONGEST_SECRET_WAIT = 0.5
"""A bot that is asked in secret has this many seconds to answer before pages show that the game is waiting."""


class Feed:
    def __init__(self, table: Table, pages: Pages) -> None:
        self._table, self._pages = table, pages
        self._followers: set[asyncio.Event] = set()
        self.connections = Counter[int]()
        """How many pages are open for each reader."""

    async def run(self) -> None:
        changed = asyncio.Event()
        self._table.listeners.append(changed.set)
        while True:
            await changed.wait()
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_SECRET_WAIT):
                    while self._bot_is_asked_secretly():
                        changed.clear()
                        await changed.wait()
            changed.clear()
            self._wake_followers()

    def _bot_is_asked_secretly(self) -> bool:
        session = self._table.session
        return session.asking_secretly and all(seat in session.preferences.bots for seat in session.waiting)

    def _wake_followers(self) -> None:
        for follower in self._followers:
            follower.set()

    async def serve(self, socket: WebSocket, visitor: Visitor) -> None:
        """Returns when the page has gone. Commands come by POST, so anything that it sends here ends it too."""
        due = asyncio.Event()
        self._followers.add(due)
        self.connections.update(visitor.readers)
        try:
            await socket.accept()
            self._wake_followers() if visitor.seats else due.set()
            async with asyncio.TaskGroup() as tasks:
                sending = tasks.create_task(self._send(socket, visitor, due))
                message = await socket.receive()
                sending.cancel()
            if message["type"] == "websocket.receive":
                with suppress(WebSocketDisconnect, RuntimeError):
                    await socket.close(1003, "Commands are sent by POST.")
        finally:
            self._followers.discard(due)
            self.connections.subtract(visitor.readers)
            if visitor.seats:
                self._wake_followers()

    async def _send(self, socket: WebSocket, visitor: Visitor, due: asyncio.Event) -> None:
        sent: Mapping[tuple[int, str], str] = {}
        sent_present = None
        with suppress(WebSocketDisconnect, RuntimeError):  # uvicorn raises the second if the socket is closing
            while await due.wait():
                due.clear()
                present = [seat for seat in self._table.people if self.connections[seat]]
                parts = {
                    (reader, name): html
                    for reader in visitor.readers
                    for name, html in self._pages.parts(reader).items()
                }
                news = [[*key, html] for key, html in parts.items() if sent.get(key) != html]
                if news or present != sent_present:
                    sent, sent_present = parts, present
                    await socket.send_json({"parts": news, "present": present})
