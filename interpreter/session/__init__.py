"""A game being played by people and bots, with no input or output.

An `Opening` is a new or saved game. A `Session` takes commands and returns updates, and its `Viewpoint` for each reader
answers questions, with a `View` above all. What they return is plain data, from `records`.

    session = Session(Opening.new(load("pig"), preferences=Preferences(bots={1: "random"})), bot_named)
    session.play_on()
    while decision := session.seen_by(0).view().decision:
        session.choose(0, decision.choices[0].index)
        session.play_on()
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
