"""With `--author`, reloads the rules into the running game whenever one of their files is saved."""

import asyncio
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from ...grammar.spreadsheets import SUFFIXES
from ...interpreter import RulebookError, RuleError, Rules, SaveError, SetupError
from ..origin import Origin
from ..text.warnings import new_warnings
from .drawing import Pages
from .notices import Notice, tell_host
from .stamps import Stamp, stamp
from .table import Table

_INTERVAL = 0.2
_SUFFIXES = (".rules", *SUFFIXES)

Snapshot = dict[str, Stamp]


async def follow_edits(table: Table, origin: Origin) -> None:
    """It watches whole folders, since the file that mends an error may be one that the rules did not have before."""
    origin = evolve(origin, options={})  # the game keeps the options that it has
    folders = {Path(name).parent for name in (origin.name, *origin.variants) if os.path.isabs(name)}
    loaded: Snapshot | None = None
    latest = _snapshot(folders)
    while True:
        await asyncio.sleep(_INTERVAL)
        before, latest = latest, _snapshot(folders)
        if latest == before and latest != loaded:  # an editor may save in several writes
            loaded = latest
            try:
                rules = await asyncio.to_thread(origin.load_for_play)
                folders |= {path.parent for path in rules.rulebook.paths.values()}
                _put_in_play(table, rules)
            except (RulebookError, RuleError, SaveError, SetupError) as error:
                folders |= _folders_blamed(error)
                if table.rules_error != str(error):
                    table.rules_error, table.notices = str(error), []
                    tell_host(table.rules_error)
                    table.changed()


async def follow_pictures(table: Table, pages: Pages) -> None:
    while True:
        await asyncio.sleep(_INTERVAL)
        if pages.gallery.is_stale():
            pages.reload_pictures()
            table.changed()


def _put_in_play(table: Table, rules: Rules) -> None:
    old = table.session.rules
    was, now = old.rulebook.bundle, rules.rulebook.bundle
    if (now.files, now.decks) != (was.files, was.decks):
        table.reload(rules)
        for warning in new_warnings(old.warnings, rules.warnings):
            table.tell(Notice(warning, quoted=True))
    table.rules_error = ""
    table.changed()


def _folders_blamed(error: Exception) -> set[Path]:
    found = error.diagnostics if isinstance(error, RulebookError) else ()
    return {Path(each.span.source.name).parent for each in found}


def _snapshot(folders: Iterable[Path]) -> Snapshot:
    found = {}
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.lower().endswith(_SUFFIXES):
                    found[entry.path] = stamp(Path(entry.path))
    return found
