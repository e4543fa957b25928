"""A save that grows a line at a time, so that updating it costs the same however long the game is.

The first line is a whole save. Each later one is `{"keep": n, "steps": […], "notes": {…}}`: the first n steps stay and
these follow. A line counts once its line break is written, so a process may be killed at any moment.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from .errors import SaveError
from .records import Record
from .saves import write_atomically


class Journal:
    def __init__(self, path: Path, heading: Record) -> None:
        self.path = path
        self._heading = heading
        self._steps: list[Record] | None = None
        """The steps in the file, or `None` if the whole file must be written again."""
        self._notes: Record = {}

    def update(self, steps: Sequence[Record], notes: Record, *, durable: bool = False) -> None:
        """Brings the file up to date. With `durable`, it returns only once the data is on the disk.

        Steps are compared by identity, so a step that has changed must be a new object.
        """
        written, self._steps = self._steps, None
        if written is None or not self.path.exists():
            written = list(steps)
            write_atomically(self.path, json.dumps(self._heading | {"steps": written, "notes": notes}) + "\n")
        else:
            keep = min(len(written), len(steps))
            while keep and written[keep - 1] is not steps[keep - 1]:
                keep -= 1
            change = {"keep": keep, "steps": steps[keep:]} | ({"notes": notes} if notes != self._notes else {})
            if keep < max(len(written), len(steps)) or "notes" in change:
                self._append(json.dumps(change) + "\n", durable)
            elif durable:
                self._append("", durable)
            written[keep:] = steps[keep:]
        self._steps, self._notes = written, notes

    def _append(self, line: str, durable: bool) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(line.encode())
                file.flush()
                if durable:
                    os.fsync(file.fileno())
        except OSError as error:
            raise SaveError(f"{self.path}: cannot save here: {error.strerror}") from None
