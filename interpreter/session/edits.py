"""Statements that a person types to change the position."""

from random import Random

from ...grammar.parser import expand_semicolons
from ..game.errors import SecretError
from ..game.history import Edit
from ..game.trying_edits import try_edit
from ..runtime.secrets import Unseen
from .sight import HIDDEN, Sight


def checked_edit(sight: Sight, text: str, random: Random) -> Edit:
    """Parses and checks typed statements. Raises if they have a mistake, or read something hidden from the reader."""
    block = expand_semicolons(text)
    if sight.reader is None:
        sight.engine.compile_statements(sight.state, block, guarded=False)
    else:
        try:
            # The trial uses another seed, so that a refused edit reveals nothing about the coming dice.
            try_edit(sight.engine, sight.state, block, sight.reader, random.getrandbits(64))
        except Unseen:
            raise SecretError(HIDDEN) from None
    return Edit(block)
