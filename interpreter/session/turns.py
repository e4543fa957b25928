"""Recognises the phases that are a player's turn, for `next` and `auto turn`."""

from ..runtime.model import Routine


def is_turn(routine: Routine) -> bool:
    return routine.sort == "phase" and "turn" in routine.name.split("_")
