"""The secret links to a table. Whoever has a seat's link plays that seat, and there are no accounts."""

import re
import secrets
from collections.abc import Collection, Iterable

from attrs import frozen

from ...interpreter.game.records import Record
from ...interpreter.session import ONLOOKER

_TOKEN = re.compile("[0-9a-f]{32}")
_BETWEEN_TOKENS = "-"


@frozen
class Visitor:
    """Someone who has shown a link."""

    seats: tuple[int, ...]
    """A spectator has none."""

    @property
    def readers(self) -> tuple[int, ...]:
        """Whose views it may be sent."""
        return self.seats or (ONLOOKER,)


@frozen
class Links:
    seats: tuple[str, ...]
    """A token for each seat, even a bot's."""
    watch: str

    @classmethod
    def noted_in(cls, notes: Record, players: int) -> "Links":
        """The links that an autosave has kept, or else new ones."""
        tokens = notes.get("tokens")
        is_whole = isinstance(tokens, list) and len(tokens) == players + 1
        if not (tokens and is_whole and all(isinstance(each, str) and _TOKEN.fullmatch(each) for each in tokens)):
            tokens = [secrets.token_hex(16) for _ in range(players + 1)]
        return cls(tuple(tokens[:-1]), tokens[-1])

    def as_notes(self) -> Record:
        return {"tokens": [*self.seats, self.watch]}

    def key(self, seats: Iterable[int] = ()) -> str:
        """The secret part of the link to these seats, or with none of the spectators' link."""
        return _BETWEEN_TOKENS.join(self.seats[seat] for seat in seats) or self.watch

    def visitor(self, key: str, people: Collection[int]) -> Visitor | None:
        """Who has this key, or `None` unless each of its tokens is the spectators' or a person's."""
        known = {self.watch: ONLOOKER} | {self.seats[seat]: seat for seat in people}
        readers = set()
        for token in key.split(_BETWEEN_TOKENS):
            if not _TOKEN.fullmatch(token):
                return None
            matches = [reader for each, reader in known.items() if secrets.compare_digest(each, token)]
            if not matches:
                return None
            readers.update(matches)
        return Visitor(tuple(sorted(readers - {ONLOOKER})))
