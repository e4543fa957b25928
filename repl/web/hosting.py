"""Puts a game on a table, and serves it until the program is stopped."""

import asyncio
import secrets
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from ...interpreter import SetupError
from ...interpreter.session import Opening
from ..origin import Origin
from .address import Address
from .bots import give_hints, play_bots
from .connections import LimitedProtocol
from .drawing import Pages
from .feed import Feed
from .guards import LARGEST_FORM, Gate
from .links import Links
from .reloading import follow_edits, follow_pictures
from .routes import Routes
from .table import Table


class Hosting:
    """Once this is made, the game is set up and saved, and its links work as soon as `serve` is called."""

    def __init__(
        self,
        opening: Opening,
        origin: Origin | None,
        replaces: Path | None = None,
        *,
        host: str = "127.0.0.1",
        port: int | None = None,
        public_url: str | None = None,
        author: bool = False,
        seeded: bool = False,
    ) -> None:
        """A game that is `seeded` has the rolls and draws of its seed, as it would at the prompt."""
        if opening.scenario is not None:
            raise SetupError("this save is of a scenario, which only `bones play` can step through")
        if author and origin is None:
            raise SetupError("--author needs the rulebook as well as the save: bones serve RULES --load SAVE --author")
        preferences, kept = opening.preferences, opening.preferences.table
        if port is None and type(kept.get("port")) is int and kept["port"] in range(65536):
            port = kept["port"]
        self._author, self._address = author, Address(host, port, public_url)
        self._links = Links.noted_in(kept, opening.players)
        if not (kept or seeded):
            preferences.luck_key = secrets.token_hex(32)
        preferences.author = preferences.real_dice = preferences.real_draws = False
        preferences.table = kept | self._links.as_notes() | {"port": self._address.port, "base": self._address.base}
        self.table = Table(opening, origin, replaces, author)
        self.table.changed()
        self._pages = pages = Pages(self.table)
        gate = Gate(self._links, self.table.people, self._address.host_names, self._address.public_origin)
        self._feed = Feed(self.table, pages)
        self._server = _server_for(Routes(self.table, pages, self._feed, gate).application())
        self.cautions = self._cautions(str(kept.get("base", self._address.base)))

    def _cautions(self, earlier_base: str) -> list[str]:
        address, found = self._address, []
        if not self.table.session.preferences.luck_key:
            found.append("This game has a --seed, so anyone who knows or guesses it can predict the rolls and draws.")
        if not address.base.startswith("https:") and (address.public_origin or not address.is_private):
            found.append("These links are not encrypted, so use them only on a network that you trust.")
        if earlier_base != address.base:
            found.append(f"The links used to begin {earlier_base}. Give the same flags as before to keep them.")
        return found

    def _url(self, *seats: int) -> str:
        return f"{self._address.base}/t/{self._links.key(seats)}/"

    @property
    def seat_urls(self) -> list[str | None]:
        """A bot's seat has none."""
        return [self._url(seat) if seat in self.table.people else None for seat in range(self.table.session.players)]

    @property
    def watch_url(self) -> str:
        return self._url()

    @property
    def all_seats_url(self) -> str | None:
        return self._url(*self.table.people) if len(self.table.people) > 1 else None

    @property
    def save(self) -> Path:
        return self.table.autosave.path

    def serve(self, pace: float) -> None:
        """Returns after `stop`, and raises `KeyboardInterrupt` after Ctrl-C. A bot's move takes `pace` seconds."""
        with self._address.listener:
            asyncio.run(self._serve(pace))

    async def _serve(self, pace: float) -> None:
        table = self.table
        chores = [self._feed.run(), play_bots(table, pace), give_hints(table)]
        chores += (
            [follow_edits(table, table.origin), follow_pictures(table, self._pages)]
            if self._author and table.origin
            else []
        )
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(chore) for chore in chores]
            await self._server.serve([self._address.listener])
            for task in tasks:
                task.cancel()

    def stop(self) -> None:
        """Another thread may call this."""
        self._server.should_exit = True


def _server_for(application: Starlette) -> uvicorn.Server:
    config = uvicorn.Config(
        application,
        http=LimitedProtocol,
        ws="websockets-sansio",
        ws_max_size=LARGEST_FORM,
        ws_per_message_deflate=False,  # it would compress each update afresh for every spectator
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,  # it would hold the links
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)
