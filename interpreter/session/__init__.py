"""A game being played by people and bots, with no input or output. docs/sessions.md shows how to use it.

An `Opening` is a new or saved game, ready to play. A `Session` takes commands and returns updates. Its `Viewpoint` for
each reader gives that reader's `View` and answers their questions. All of them return plain data, defined in `records`.

The modules share these terms:

- A **reader** is whom something is shown to: a seat, a spectator (`ONLOOKER`), or an author who sees everything.
- **Viewers** are the seats that may know something, as a bit mask.
- A **step** is the set-up, a choice or an edit, with all that the rules then do up to the next decision.
- The **story** is the narration of the game, and **news** is the part of it that a reader has not been given yet.
- The **holder** is the seat whose person has the controls, such as a shared screen. Updates are written for the holder.
- Play is **paused** when the debugger stops inside a step, and **held** when bots must wait between two steps.
"""

from .errors import NoSuchChoice, NotNow, Refused
from .narration import ONLOOKER, Reader
from .opening import Opening, Preferences
from .records.encoding import as_data
from .records.updates import CardRequest, HandOverRequest, OutcomeRequest, PauseRequest, RollRequest, Update
from .records.views import View
from .seats import Bot, BotFinder
from .session import Session
from .viewpoint import Viewpoint

__all__ = [
    "ONLOOKER",
    "Bot",
    "BotFinder",
    "CardRequest",
    "HandOverRequest",
    "NoSuchChoice",
    "NotNow",
    "Opening",
    "OutcomeRequest",
    "PauseRequest",
    "Preferences",
    "Reader",
    "Refused",
    "RollRequest",
    "Session",
    "Update",
    "View",
    "Viewpoint",
    "as_data",
]
