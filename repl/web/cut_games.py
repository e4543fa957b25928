"""When an edit of the rules cuts a game short, its autosave notes where the whole game is, so that it can come back."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ...interpreter import SaveError
from ...interpreter.game.saves import read_document
from ...interpreter.playtest.bots.players import bot_named
from ...interpreter.session import Opening, Session


def note_cut(session: Session, whole: Path | None, is_cut: bool) -> None:
    """Call after each reload. `whole` is the autosave of the whole game, or `None` if it has been noted already."""
    notes = dict(session.preferences.table)
    earlier = notes.pop("cut", {})
    if is_cut:
        notes["cut"] = {"from": str(whole) if whole else earlier["from"], "moves": _moves_by_people(session)}
    session.preferences.table = notes


def uncut_game(session: Session) -> Opening | None:
    """The whole game, if this one was cut from it and no person has moved or undone since."""
    cut = session.preferences.table.get("cut")
    if isinstance(cut, dict) and cut.get("moves") == _moves_by_people(session):
        with suppress(SaveError):
            opening = Opening.saved(read_document(Path(str(cut.get("from")))), "the autosave", bot_named)
            opening.preferences = session.preferences
            return opening
    return None


def _moves_by_people(session: Session) -> str:
    """A checksum, since an undo and another move would leave their number the same."""
    return sha256(
        json.dumps([step.get("choice") for step in session.save_steps() if not step.get("automatic")]).encode()
    ).hexdigest()
