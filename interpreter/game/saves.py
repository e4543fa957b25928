"""Writes and reads saves: JSON files that hold the rules, the options and every step. `resuming` plays one again."""

import json
import os
import tempfile
from pathlib import Path

from ..loading import Rulebook
from ..loading.packing import pack
from .engine import Engine
from .errors import SaveError
from .history import Past, Redeal, Start, blank, origin, steps_of
from .records import Record, digest, digest_is_due, encode_act, record
from .replay import take

FORMAT = 2
LARGEST = 100_000_000


def document(engine: Engine, past: Past, notes: Record) -> Record:
    """The save of a game with this history."""
    links, steps = steps_of(past), []
    state = blank(engine, origin(links))
    for number, link in enumerate(links, 1):
        if isinstance(link.act, Redeal):
            entry, state = encode_act(state, link.act), take(engine, state, link)
        else:
            entry = record(engine, state, link.step).entry
        steps.append(entry | {"digest": digest(state)} if digest_is_due(state, number) or link is past else entry)
    return heading(engine.rulebook, origin(links)) | {"steps": steps, "luck": f"{state.luck:x}", "notes": notes}


def title_of(rulebook: Rulebook) -> str:
    return " + ".join(header.title for header in (rulebook.header, *rulebook.variants))


def heading(rulebook: Rulebook, start: Start) -> Record:
    """The part of a save that stays the same throughout a game."""
    return {
        "rulebones_save": FORMAT,
        "title": title_of(rulebook),
        "players": start.players,
        "options": start.options,
        "seed": start.seed,
        "scenario": start.scenario,
        "rules": pack(rulebook.bundle),
    }


def write_atomically(path: Path, text: str) -> None:
    """If writing fails or is interrupted, the file stays as it was."""
    scratch = None
    if len(text) > LARGEST:
        raise SaveError(f"{path}: this save would pass the limit of {LARGEST // 1_000_000} MB")
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise SaveError(f"{path}: cannot save here: it is not a file")
        handle, scratch = tempfile.mkstemp(dir=target.parent, prefix=".saving-")
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(scratch, target)
        scratch = None
    except OSError as error:
        raise SaveError(f"{path}: cannot save here: {error.strerror or error}") from None
    except ValueError as error:  # the path is not a valid one
        raise SaveError(f"{path}: cannot save here: {error}") from None
    finally:
        if scratch is not None:
            Path(scratch).unlink(missing_ok=True)


def read_document(path: Path) -> Record:
    try:
        if not path.is_file():
            raise SaveError(f"{path}: there is no such file")
        if path.stat().st_size > LARGEST:
            raise SaveError(f"{path}: this passes the limit of {LARGEST // 1_000_000} MB for a save")
        found, changes = _first_part(path.read_bytes())
    except OSError as error:
        raise SaveError(f"{path}: cannot be read: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise SaveError(f"{path}:{error.lineno}:{error.colno}: this is damaged, or is not a save") from None
    except (ValueError, RecursionError):
        raise SaveError(f"{path}: this is damaged, or is not a save") from None
    except MemoryError:
        raise SaveError(f"{path}: this passes the limit of the memory that there is") from None
    if not isinstance(found, dict) or type(found.get("rulebones_save")) is not int:
        raise SaveError(f"{path}: this is not a Rulebones save")
    if found["rulebones_save"] > FORMAT:
        raise SaveError(
            f"{path}: this save is from a newer Rulebones (format {found['rulebones_save']}). Upgrade to open it."
        )
    return _with_changes(found, changes)


def _first_part(data: bytes) -> tuple[object, list[str]]:
    """A save, and the whole lines that a journal has added after it."""
    text = data.decode(json.detect_encoding(data), errors="surrogateescape")
    found, end = json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip()))
    return found, [line for line in text[end:].split("\n")[:-1] if line.strip()]


def _with_changes(saved: Record, changes: list[str]) -> Record:
    """Applies a journal's lines to its first one."""
    for line in changes:
        try:
            change = json.loads(line)
            if not 0 <= change["keep"] <= len(saved["steps"]):
                raise ValueError
            saved["steps"][change["keep"] :] = list(change["steps"])
            saved["notes"] = change.get("notes", saved.get("notes", {}))
        except (LookupError, TypeError, ValueError, RecursionError):
            # A step that cannot be read makes the game open just before it, and say so.
            return saved | {"steps": [*saved["steps"], None]} if isinstance(saved.get("steps"), list) else saved
    return saved


def is_shallow(value: object, depth: int) -> bool:
    """Whether JSON data nests less deeply than this. Deeper data might be read, and then fail to be written again."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > 0 and all(is_shallow(each, depth - 1) for each in inner)
