"""`bones check`: reports a rulebook's errors and warnings, once or whenever a file is saved."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from ....grammar.diagnostics import Diagnostic, RulebookError, harmless
from ....interpreter import SetupError
from ....interpreter.authoring.deck_summaries import DeckSummary, summarise_decks
from ....interpreter.authoring.diagnosis import diagnose
from ....interpreter.loading import UnreadableRulebook, files_to_watch, load_rulebook
from ..arguments import FAILED, AsJson, Players, RulesName, SetOptions, Variants, parse_settings, print_json
from ..json_records import diagnostic_record
from ..reports.decks import deck_lines, deck_record

Watch = Annotated[bool, typer.Option("--watch", help="Check again whenever one of the files is saved.")]
_POLL_SECONDS = 0.25


def command(
    name: RulesName,
    variants: Variants = None,
    settings: SetOptions = None,
    players: Players = None,
    as_json: AsJson = False,
    watch: Watch = False,
) -> None:
    """Report every error and warning in the rules, and count each deck's cards."""
    stack, options = variants or [], parse_settings(settings)
    if watch:
        _watch(lambda: _check_again(name, stack, options, players, as_json), lambda: files_to_watch(name, stack))
    found, decks = _diagnose(name, stack, options, players)
    if as_json:
        print_json(_report(found, decks))
    else:
        print(_text(name, found, decks))
    raise typer.Exit(FAILED if _errors(found) else 0)


def _diagnose(
    name: str, stack: Sequence[str], options: Mapping[str, str], players: int | None
) -> tuple[list[Diagnostic], list[DeckSummary]]:
    try:
        found, rules = diagnose(load_rulebook(name, stack), options, players)
    except UnreadableRulebook:
        raise
    except RulebookError as error:
        return list(error.diagnostics), []
    return found, summarise_decks(rules) if rules else []


def _errors(found: Sequence[Diagnostic]) -> int:
    return sum(diagnostic.severity == "error" for diagnostic in found)


def _report(found: Sequence[Diagnostic], decks: Sequence[DeckSummary]) -> dict[str, object]:
    errors = _errors(found)
    diagnostics = [diagnostic_record(diagnostic) for diagnostic in found]
    summary = {"ok": not errors, "errors": errors, "warnings": len(found) - errors}
    return {**summary, "diagnostics": diagnostics, "decks": [deck_record(deck) for deck in decks]}


def _text(name: str, found: Sequence[Diagnostic], decks: Sequence[DeckSummary]) -> str:
    counts = {"error": _errors(found), "warning": len(found) - _errors(found)}
    summary = " and ".join(f"{count} {word}{'s' * (count > 1)}" for word, count in counts.items() if count)
    lines = [line for deck in decks for line in deck_lines(deck)]
    lines.append(harmless(f"Checked {name}: {summary or 'no mistakes found'}."))
    return "\n\n".join([*map(str, found), "\n".join(lines)])


def _check_again(
    name: str, stack: Sequence[str], options: Mapping[str, str], players: int | None, as_json: bool
) -> None:
    """One check under --watch. A missing file or option does not end it, since the next edit may fix that."""
    if sys.stdout.isatty() and not as_json:
        from ...terminal.drawing.screen import Screen  # rich is slow to import, and only watching needs it

        Screen().clear(scrollback=False)
    try:
        found, decks = _diagnose(name, stack, options, players)
    except (UnreadableRulebook, SetupError) as error:
        print(harmless(str(error)), file=sys.stderr)
    else:
        print(json.dumps(_report(found, decks)) if as_json else _text(name, found, decks), flush=True)
    print("Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)


def _watch(check: Callable[[], None], files: Callable[[], Iterable[Path]]) -> None:
    while True:
        # Taken before checking, so that a file saved during the check is not missed.
        stamps = {path: _stamp(path) for path in files()}
        check()
        while all(_stamp(path) == stamp for path, stamp in stamps.items()):
            time.sleep(_POLL_SECONDS)


def _stamp(path: Path) -> tuple[int, ...]:
    """A value that changes whenever the file is written, replaced or deleted."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino
