"""Plays the bots' seats and works out hints, in another process so that no page waits for them."""

import asyncio
import json
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from time import monotonic

from ...interpreter import RuleError
from ...interpreter.session.replica import ReplicaRecord
from .notices import Notice
from .table import Table

_PATIENCE = 1.0
"""The seconds between checks that a bot's answer is still wanted. An undo or a reload may have made it useless."""
_LONGEST_ANSWER = 1 << 24


class BotFailed(Exception):
    """A strategy has a mistake in it, or the process was killed."""


class BotProcess:
    """Runs `thinker.py`, which starts when it is first needed."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._process: Process | None = None
        self._record = ReplicaRecord()

    async def decide(self, seat: int) -> int | None:
        """The bot's choice for the seat's present decision, or `None` if that decision has gone meanwhile."""
        table, ticket = self._table, self._table.ticket(seat)
        task = pickle.dumps(table.session.bot_task(seat, self._record))
        if self._process is None:
            command = sys.executable, "-P", "-m", f"{__package__}.thinker"
            self._process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, limit=_LONGEST_ANSWER
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(pickle.dumps(task))  # wrapped, so that reading it need not load the rules
        line = None
        while line is None and table.ticket(seat) == ticket:
            with suppress(TimeoutError):
                line = await asyncio.wait_for(self._process.stdout.readline(), _PATIENCE)
        answer = json.loads(line) if line else "The bots' process has stopped."
        if not isinstance(answer, int):
            await self.stop()
        if table.ticket(seat) != ticket:
            return None
        if not isinstance(answer, int):
            raise BotFailed(answer)
        return answer

    async def stop(self) -> None:
        process, self._process, self._record = self._process, None, ReplicaRecord()
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


async def play_bots(table: Table, pace: float) -> None:
    """Makes every choice that needs no person, for as long as the table is served."""
    session_changed, process = asyncio.Event(), BotProcess(table)
    table.listeners.append(session_changed.set)
    try:
        while True:
            session_changed.clear()
            if (seat := _automatic_seat(table)) is None:
                await session_changed.wait()
            else:
                await _play(table, process, seat, pace)
    finally:
        await process.stop()


def _automatic_seat(table: Table) -> int | None:
    session, preferences = table.session, table.session.preferences
    for seat in () if session.held else session.waiting:
        with suppress(RuleError):  # a mistake in a label, which the seat's page will show
            if seat in preferences.bots or (preferences.skip_forced and len(session.seen_by(seat).labels()) == 1):
                return seat
    return None


async def _play(table: Table, process: BotProcess, seat: int, pace: float) -> None:
    session, ticket = table.session, table.ticket(seat)
    # A pause lets people follow a bot's open move. Before any other, it would only show that the bot was asked.
    is_open = seat in session.preferences.bots and not session.asking_secretly and not session.asking_together
    due = monotonic() + pace * is_open
    try:
        index = await process.decide(seat) if seat in session.preferences.bots else 0
    except BotFailed as error:
        table.stall(str(error))
        return
    await asyncio.sleep(due - monotonic())
    if index is not None and table.ticket(seat) == ticket:
        table.choose_automatically(seat, index)


async def give_hints(table: Table) -> None:
    """Hints have a process of their own, so that a long search for one does not hold up the bots."""
    asked, process = asyncio.Event(), BotProcess(table)
    table.listeners.append(asked.set)
    try:
        while True:
            asked.clear()
            if (seat := next((seat for seat, hint in table.hints.items() if hint is None), None)) is None:
                await asked.wait()
                continue
            try:
                if (index := await process.decide(seat)) is not None:
                    table.hints[seat] = index
            except BotFailed as error:
                del table.hints[seat]
                table.tell(Notice(table.failure(str(error)), quoted=True))
            table.changed()
    finally:
        await process.stop()
