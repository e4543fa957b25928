"""Statements that a person types to change the position."""

from random import Random

from ...grammar.parser import expand_semicolons
from ..game.errors import SecretError
from ..game.history import Edit, edit_frame
from ..runtime.loop import run
from ..runtime.model import Watcher
from ..runtime.secrets import Unseen
from .sight import HIDDEN, Sight


def checked_edit(sight: Sight, text: str, random: Random) -> Edit:
    """Parses and checks typed statements. Raises if they have a mistake, or read something hidden from the reader."""
    block = expand_semicolons(text)
    code = sight.engine.compile_statements(sight.state, block, guarded=sight.reader is not None)
    if sight.reader is not None:
        # The trial uses another seed, so that a refused edit reveals nothing about the coming dice.
        trial = sight.state.clone()
        trial.watcher = Watcher()  # a `say` is evaluated only if there is a watcher
        trial.viewer, trial.luck = sight.reader, random.getrandbits(64)
        try:
            run(trial, edit_frame(trial, code))
        except Unseen:
            raise SecretError(HIDDEN) from None
    return Edit(block)
