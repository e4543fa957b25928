"""Saves: JSON that holds the rules, the options and every step, and is opened by playing those steps again."""

import json
import os
import tempfile
import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve

from ...grammar.diagnostics import RulebookError
from ..loading.packing import pack, unpack
from ..loading.rulebook import EDITION
from ..runtime.errors import RuleError
from ..runtime.state import State
from ..runtime.watcher import Watcher
from .errors import IllegalChoice, SaveError, SetupError
from .game import Game
from .history import Act, Edit, Past, Pending, Redeal, Reseed, Start, blank, origin, split, steps_of
from .records import Diverged, Record, digest, digest_is_due, encode_act, find_move, follow, record
from .replay import take
from .rules import Rules, from_bundle, from_rulebook

FORMAT = 2
LARGEST = 100_000_000
_DEEPEST_VALUE = 100


class SaveWarning(UserWarning):
    """A save opened, but not at its last step."""


def save(game: Game, path: str | PathLike[str]) -> None:
    write_atomically(Path(path), json.dumps(document(game)) + "\n")


def resume(path: str | PathLike[str], *, check: bool = False, watcher: Watcher | None = None) -> Game:
    """The saved game. If its steps stop fitting, it opens at the last good one, with a `SaveWarning`."""
    game, problem = open_document(read_document(Path(path)), str(path), check=check, watcher=watcher)
    if problem:
        warnings.warn(problem, SaveWarning, stacklevel=2)
    return game


def document(game: Game) -> Record:
    links = steps_of(game.past) or []
    engine, steps = game.rules.engine, []
    state = blank(engine, origin(links))
    for number, link in enumerate(links, 1):
        entry, state = entry_for(game.rules, state, link)
        steps.append(entry | {"digest": digest(state)} if digest_is_due(state, number) or link is game.past else entry)
    return heading(game.rules, game.start) | {"steps": steps, "luck": f"{state.luck:x}", "notes": game.notes}


def entry_for(rules: Rules, state: State, link: Past) -> tuple[Record, State]:
    """A link's record, from the state before it, and the state after it."""
    act = split(link[1])[0]
    if isinstance(act, Redeal):
        return encode_act(state, act), take(rules.engine, state, link)
    return record(rules.engine, state, link[1])[0], state


def heading(rules: Rules, start: Start) -> Record:
    return {
        "rulebones_save": FORMAT,
        "title": rules.title,
        "players": start.players,
        "options": start.options,
        "seed": start.seed,
        "scenario": start.scenario,
        "rules": pack(rules.rulebook.bundle),
    }


def write_atomically(path: Path, text: str) -> None:
    """The file is either as it was or whole."""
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
    except (OSError, ValueError) as error:
        raise SaveError(f"{path}: cannot save here: {getattr(error, 'strerror', None) or error}") from None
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


def _first_part(data: bytes) -> tuple[Any, list[str]]:
    """A save, and the whole lines that a journal has added after it."""
    text = data.decode(json.detect_encoding(data), errors="surrogateescape")
    found, end = json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip()))
    return found, [line for line in text[end:].split("\n")[:-1] if line.strip()]


def _with_changes(saved: Record, changes: list[str]) -> Record:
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


def open_document(
    saved: Record, name: str, *, check: bool = False, watcher: Watcher | None = None, rules: Rules | None = None
) -> tuple[Game, str]:
    """The game, by its own rules or by others, and why it stops short if it does."""
    try:
        own_rules, edition = rules is None, _edition(saved, name)
        rules = _in_edition(rules, edition) if rules else _own_rules(saved)
        start = Start(saved["players"], rules.options, saved["seed"] + 0, saved["scenario"])
        steps, luck, notes = list(saved["steps"]), int(saved.get("luck", "-1"), 16), dict(saved.get("notes", {}))
        if not isinstance(start.seed, int) or not (
            start.scenario is None or start.scenario in rules.compiled.scenarios
        ):
            raise ValueError
        state = rules.initial_state(start.players).clone()
    except (RulebookError, SetupError) as error:
        raise SaveError(f"{name}: the rules in this save do not load:\n{error}") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise SaveError(f"{name}: this save is damaged: a part of it is missing or of the wrong sort") from None
    state.checking, state.watcher = check, watcher
    past, state, problem = _play(rules, start, state, steps, own_rules)
    if past is None:
        raise SaveError(f"{name}: this save cannot be opened: {problem or 'it has no steps'}")
    game = Game(rules, start, state, past, notes)
    if problem:
        game.state = rules.replayer.state_at(past, check)
        game.state.watcher = watcher
        return game, f"{name}: opened at step {len(steps_of(past) or [])} of {len(steps)}, since after that {problem}"
    if own_rules and 0 <= luck < 2**64 and luck != state.luck:
        game.act(Reseed(luck))
    return game, ""


def _own_rules(saved: Record) -> Rules:
    if saved["rulebones_save"] < FORMAT:
        from .migration import to_format_2  # only old saves need it

        saved = to_format_2(saved)
    return from_bundle(unpack(saved["rules"]), saved["options"])


def _in_edition(rules: Rules, edition: int) -> Rules:
    """A game keeps the meaning of the language that it began with, even when it goes on by other rules."""
    rulebook = rules.rulebook
    if rulebook.bundle.edition == edition:
        return rules
    rulebook = evolve(rulebook, bundle=evolve(rulebook.bundle, edition=edition))
    return from_rulebook(rulebook, {name: rules.options[name] for name in rules.pinned})


def _edition(saved: Record, name: str) -> int:
    edition = saved["rules"]["edition"] if saved["rulebones_save"] > 1 else 1
    if type(edition) is not int or edition < 1:
        raise ValueError
    if edition > EDITION:
        raise SaveError(f"{name}: this save is from a newer Rulebones (edition {edition}). Upgrade to open it.")
    return edition


def _play(rules: Rules, start: Start, state: State, steps: Iterable[Any], digests: bool) -> tuple[Any, State, str]:
    past: Any = None
    for entry in steps:
        try:
            act = start if past is None else _act(state, entry)
            if isinstance(act, Redeal):
                watcher, link = state.watcher, (past, act)
                state = take(rules.engine, state, link)
                state.watcher = watcher
            else:
                link = (past, follow(rules.engine, state, act, entry))  # type: ignore[assignment]
            if digests and "digest" in entry and entry["digest"] != digest(state):
                raise Diverged("the game is not as it was when it was saved")
        except Diverged as error:
            return past, state, str(error)
        except (RuleError, RulebookError, IllegalChoice) as error:
            return past, state, f"the rules fail:\n{error}"
        except (AttributeError, LookupError, TypeError, ValueError):
            return past, state, "a step is damaged"
        past = link
    return past, state, ""


def _act(state: State, entry: Record) -> Act:
    if "luck" in entry:
        return Reseed(int(entry["luck"], 16) % 2**64)
    if "redeal" in entry:
        seat, seed = map(int, entry["redeal"])
        return Redeal(range(len(state.players)).index(seat), seed)
    if state.frame is None:
        raise Diverged("the game is already over")
    if "pending" in entry:
        choice, chance = entry["pending"]["choice"], entry["pending"]["chance"]
        if not (isinstance(choice, dict) and isinstance(chance, list) and is_shallow([choice, chance], _DEEPEST_VALUE)):
            raise ValueError
        return Pending(choice, tuple(chance))
    return Edit(str(entry["edit"])) if "edit" in entry else find_move(state, entry["choice"])


def is_shallow(value: object, depth: int) -> bool:
    """Whether JSON data nests less deeply than this. Deeper data might be read, and then fail to be written again."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > 0 and all(is_shallow(each, depth - 1) for each in inner)
