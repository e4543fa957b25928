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
    """Raises if the statements are badly written, or if they read something that the reader cannot see."""
    block = expand_semicolons(text)
    code = sight.engine.typed(sight.state, block, statements=True, guarded=sight.reader is not None)
    if sight.reader is not None:
        # It is tried with other luck, so that an edit which fails tells nothing of the dice to come.
        trial = sight.state.clone()
        trial.watcher = Watcher()  # a `say` is worked out only if someone listens
        trial.viewer, trial.luck = sight.reader, random.getrandbits(64)
        try:
            run(trial, edit_frame(trial, code))
        except Unseen:
            raise SecretError(HIDDEN) from None
    return Edit(block)
